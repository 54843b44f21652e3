// Path arithmetic. Nothing here touches the disk.
#pragma once

#include "base/arena.h"

#ifdef _WIN32
#define OS_PATH_LIST_SEPARATOR ';'
#define OS_PROGRAM_SUFFIX ".exe"
#define OS_LIBRARY_PATH_VARIABLE "PATH"
#else
#define OS_PATH_LIST_SEPARATOR ':'
#define OS_PROGRAM_SUFFIX ""
#define OS_LIBRARY_PATH_VARIABLE "LD_LIBRARY_PATH"
#endif

// With one separator between them. Those in `name` become the system's own. An empty `folder` gives `name`.
char *path_join(Arena *arena, const char *folder, const char *name);
// What follows the last separator.
const char *path_name(const char *path);
// What precedes the last separator: "." when there is none, and the root for the root.
char *path_parent(Arena *arena, const char *path);
bool path_is_absolute(const char *path);
