#include "os/path.h"

#include <string.h>

#ifdef _WIN32
static const char separators[] = "\\/";
#else
static const char separators[] = "/";
#endif

static bool is_separator(char character) {
    return character && strchr(separators, character);
}

char *path_join(Arena *arena, const char *folder, const char *name) {
    size_t length = strlen(folder);
    if (length == 0)
        return arena_copy(arena, name);
    while (length && is_separator(folder[length - 1]))
        length--;
    char *path =
        arena_format(arena, "%.*s%c%s", (int)length, folder, separators[0], name + strspn(name, separators));
    for (char *at = path + length; *at; at++)
        if (is_separator(*at))
            *at = separators[0];
    return path;
}

const char *path_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && !is_separator(name[-1]))
        name--;
    return name;
}

char *path_parent(Arena *arena, const char *path) {
    size_t length = (size_t)(path_name(path) - path);
    if (length == 0)
        return arena_copy(arena, ".");
    while (length > 1 && is_separator(path[length - 1]))
        length--;
#ifdef _WIN32
    // C: alone is that drive's current folder.
    if (length == 2 && path[1] == ':')
        length++;
#endif
    return arena_copy_n(arena, path, length);
}

bool path_is_absolute(const char *path) {
#ifdef _WIN32
    if (path[0] && path[1] == ':')
        path += 2;
#endif
    return is_separator(path[0]);
}
