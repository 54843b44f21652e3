// Shared libraries, opened at run time. They stay loaded for the life of the process.
#pragma once

#include "base/arena.h"
#include "base/error.h"

typedef struct OsLibrary OsLibrary;
typedef void (*OsFunction)(void);

// Call once at start. Windows then leaves the current folder out of its search, for whatever code asks.
// On Linux this thread then keeps its decimal point, though a library should call setlocale.
void os_library_prepare(void);
// `path` is a file, or a bare name for the system's loader to find. The error is the loader's own text.
OsLibrary *os_library_open(const char *path, Error *error);
// NULL when the library does not export it.
OsFunction os_library_function(OsLibrary *library, const char *name);
// The file of every library that this process has loaded, in load order.
Strings os_loaded_libraries(Arena *arena);
