// This machine and this process.
#pragma once

#include "base/environment.h"
#include "base/error.h"

typedef struct {
    const char *name;         // the host name, or GPUVET_HOST where that is set
    const char *os;           // "Linux" or "Windows"
    const char *release;      // "6.1.0-28-amd64"
    const char *architecture; // "x86_64" or "aarch64"
} OsHost;

OsHost os_host(Arena *arena);
Environment os_environment(Arena *arena);
// The command line as UTF-8, the program's name included.
Strings os_arguments(Arena *arena, int count, char **arguments);
// Each word, or the files that its * and ? match. A Linux shell has done that already; those of Windows do
// not.
Strings os_expand_wildcards(Arena *arena, const Strings *words);
// The file that this process runs.
char *os_own_path(Arena *arena, Error *error);
char *os_current_folder(Arena *arena);
