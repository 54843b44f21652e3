#include "os/system.h"

#include "os/file.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

OsHost os_host(Arena *arena) {
    struct utsname names = {0};
    uname(&names);
    const char *given = getenv("GPUVET_HOST");
    return (OsHost){arena_copy(arena, given && *given ? given : names.nodename),
                    arena_copy(arena, names.sysname), arena_copy(arena, names.release),
                    arena_copy(arena, names.machine)};
}

Environment os_environment(Arena *arena) {
    Environment environment = {0};
    for (char **entry = environ; entry && *entry; entry++)
        strings_add(arena, &environment.entries, *entry);
    return environment;
}

Strings os_arguments(Arena *arena, int count, char **arguments) {
    Strings copies = {0};
    for (int i = 0; i < count; i++)
        strings_add(arena, &copies, arguments[i]);
    return copies;
}

Strings os_expand_wildcards(Arena *arena, const Strings *words) {
    (void)arena;
    return *words;
}

char *os_own_path(Arena *arena, Error *error) {
    char *path = os_real_path(arena, "/proc/self/exe");
    if (!path)
        error_set(error, "cannot find gpuvet's own file through /proc/self/exe: is /proc mounted?");
    return path;
}

char *os_current_folder(Arena *arena) {
    char folder[PATH_MAX];
    return arena_copy(arena, getcwd(folder, sizeof folder) ? folder : ".");
}
