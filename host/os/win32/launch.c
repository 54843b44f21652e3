#include "os/win32/launch.h"

#include "base/text.h"
#include "os/path.h"
#include "os/system.h"

#include <stdlib.h>
#include <string.h>

// Backslashes are literal, except in a run that ends at a quote, where each pair stands for one.
static void add_quoted(Text *line, const char *argument) {
    text_add(line, "\"");
    for (const char *at = argument; *at;) {
        size_t run = strspn(at, "\\");
        text_add_n(line, at, run);
        if (at[run] == '"' || at[run] == '\0')
            text_add_n(line, at, run);
        at += run;
        if (*at == '"')
            text_add(line, "\\");
        if (*at)
            text_add_n(line, at++, 1);
    }
    text_add(line, "\"");
}

wchar_t *launch_command_line(Arena *arena, const char *const *arguments) {
    Text line = {0};
    for (size_t i = 0; arguments[i]; i++) {
        text_add(&line, i ? " " : "");
        if (*arguments[i] && !strpbrk(arguments[i], " \t\n\v\""))
            text_add(&line, arguments[i]);
        else
            add_quoted(&line, arguments[i]);
    }
    wchar_t *wide = wide_from_text(arena, text_string(&line));
    text_free(&line);
    return wide;
}

static int compare_entries(const void *a, const void *b) {
    return _stricmp(*(const char *const *)a, *(const char *const *)b);
}

// An entry such as "." would bring the current folder back into the search for DLLs.
static const char *absolute_entries(Arena *arena, const char *path) {
    Strings entries = strings_split(arena, path, OS_PATH_LIST_SEPARATOR), kept = {0};
    LIST_EACH (const char *, entry, &entries)
        if (path_is_absolute(*entry + (**entry == '"')))
            strings_add(arena, &kept, *entry);
    return strings_join(arena, &kept, ";");
}

const wchar_t *launch_folder(Arena *arena, const OsLaunch *launch) {
    if (launch->folder)
        return wide_from_path(arena, launch->folder);
    // A worker keeps ours, for relative paths, and shuts it out of its search. No other program would.
    wchar_t *system = wide_buffer(arena);
    return !launch->is_worker && GetSystemDirectoryW(system, LONGEST_PATH) ? system : NULL;
}

wchar_t *launch_environment(Arena *arena, Environment environment) {
    environment_set(arena, &environment, "PATH",
                    absolute_entries(arena, environment_get(&environment, "PATH")));
    // Windows' own DLLs fail to start without SystemRoot. Setting it also makes the copy that is sorted.
    Environment own = os_environment(arena);
    environment_set(arena, &environment, "SYSTEMROOT", environment_get(&own, "SYSTEMROOT"));
    if (environment.entries.count)
        qsort(environment.entries.items, environment.entries.count, sizeof(const char *), compare_entries);
    Text block = {0};
    LIST_EACH (const char *, entry, &environment.entries)
        text_add_n(&block, *entry, strlen(*entry) + 1);
    text_add_n(&block, "", 1);
    wchar_t *wide = wide_from_bytes(arena, block.data, block.length);
    text_free(&block);
    return wide;
}
