// What reading one shared library or DLL tells.
#pragma once

#include "install/index.h"
#include "install/library_name.h"
#include "install/places.h"

// The files in `folder` that have the versioned name of one of NVIDIA's libraries, and the driver's.
Strings library_files_in(Arena *arena, const PlatformRules *platform, const char *folder);

// Reads each file once, under however many names.
typedef struct {
    Arena *arena;
    Machine machine;
    Index by_path, by_real_path, origins;
} LibraryReader;

// NULL when nothing has that name.
const Library *library_read(LibraryReader *reader, const char *path);
// A symbol that `importer` takes from the library `name`, and that its copy `provider` lacks. NULL when there
// is none.
const char *library_unmet_import(const LibraryReader *reader, const Library *importer, const char *name,
                                 const Library *provider);
