#include "os/system.h"

#include "os/file.h"
#include "os/path.h"

#include <string.h>

// Not FindFirstFile's rules, under which *.jso also matches the short name of a.json.
static bool matches(const char *pattern, const char *name) {
    const char *star = NULL, *resume = NULL;
    while (*name) {
        if (*pattern == '*') {
            star = ++pattern;
            resume = name;
        } else if (*pattern == '?' || *pattern == *name) {
            // A question mark takes a whole character.
            for (name++; *pattern == '?' && (*name & 0xC0) == 0x80;)
                name++;
            pattern++;
        } else if (star) {
            pattern = star;
            name = ++resume;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

static bool has_wildcard(const char *path) {
    return strpbrk(path + (text_starts_with(path, "\\\\?") ? 3 : 0), "*?");
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the path
static void add_matches(Arena *arena, const char *pattern, Strings *paths) {
    if (!has_wildcard(pattern)) {
        strings_add(arena, paths, pattern);
        return;
    }
    Strings folders = {0};
    add_matches(arena, path_name(pattern) == pattern ? "" : path_parent(arena, pattern), &folders);
    const char *wanted = arena_lower(arena, path_name(pattern));
    LIST_EACH (const char *, folder, &folders) {
        Strings names = {0};
        os_folder_list(arena, **folder ? *folder : ".", &names, NULL);
        LIST_EACH (const char *, name, &names)
            if ((**name != '.' || *wanted == '.') && matches(wanted, arena_lower(arena, *name)))
                strings_add(arena, paths, path_join(arena, *folder, *name));
    }
}

Strings os_expand_wildcards(Arena *arena, const Strings *words) {
    Strings expanded = {0};
    LIST_EACH (const char *, word, words) {
        size_t before = expanded.count;
        add_matches(arena, *word, &expanded);
        if (expanded.count == before)
            strings_add(arena, &expanded, *word);
    }
    return expanded;
}
