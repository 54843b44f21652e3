// What the files that read frameworks share.
#pragma once

#include "install/survey.h"

// Where a framework looks for NVIDIA's wheels, beside where its own library's RPATH leads.
typedef enum {
    WHEELS_NEVER,
    WHEELS_FIRST, // it loads them by their paths before anything else
    WHEELS_LAST,  // when the loader finds nothing
    WHEELS_OR_ANY_TOOLKIT,
} WheelSearch;

// One framework while it is being read.
typedef struct {
    Survey *survey;
    Arena *arena;
    const Python *python;
    const Distribution *package; // whose metadata names NVIDIA's wheels
    Framework *framework;
    const char *conda_record; // the start of its file in conda-meta; NULL when it is not conda's
    const Library *requester; // its library that needs or opens NVIDIA's; NULL when there is none
    Strings opens;            // the libraries that it opens at run time: "cublas"
    WheelSearch wheels;
    bool borrows_from_torch; // it is used with PyTorch imported, and so gets what that has loaded
} Reading;

static inline bool reads_windows(const Reading *reading) {
    return reading->survey->machine.platform->is_windows;
}

// frameworks_builds.c: each sets the framework's build, and the reading's last four members.
void read_torch(Reading *reading);
void read_tensorflow(Reading *reading);
void read_jax(Reading *reading);
void read_onnxruntime(Reading *reading);
void read_ctranslate2(Reading *reading);
void read_cupy(Reading *reading);

// frameworks_loads.c: sets `loads` and `found_cudnn`.
void find_framework_loads(const Reading *reading);

// frameworks_windows.c
// The folders that come before System32 and PATH when `requester`, which may be NULL, asks for a DLL.
Strings framework_own_folders(const Reading *reading, const Library *requester);
// These set `cpp_runtime` and, for PyTorch, `rival_cudnn`.
void check_cpp_runtime(const Reading *reading);
void find_rival_cudnn(const Reading *reading);

// frameworks_extension.c
void find_stranded_modules(Survey *survey);

// frameworks_wheels.c
void find_clashes(Survey *survey);
// The fields of a package's METADATA with this label, such as "Requires-Dist".
Strings metadata_fields(Arena *arena, const Distribution *package, const char *label);
// The first package that requires `name` whatever its extras, and is not of its family. NULL if none does.
const char *package_that_needs(Arena *arena, const Python *python, const char *name);
