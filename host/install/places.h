// Where things are installed, and what a folder's place says about it.
#pragma once

#include "install/inventory.h"

// What a list of patterns, as in Layout, matches under the machine's root.
Strings places_under_root(Arena *arena, const Machine *machine, const char *const *patterns);
// Further folders that may hold the driver's libraries.
Strings places_driver_folders(Arena *arena, const Machine *machine);
// The usual homes of toolkits and of cuDNN, those that Windows' registry names, and the user's conda
// environments.
Strings places_installs(Arena *arena, const Machine *machine, const Environment *environment);
// /usr/local/cuda: the toolkit that the administrator made the default.
const char *places_default_toolkit(Arena *arena, const Machine *machine);

// The library folders that an install has, each once.
Strings places_library_folders(Arena *arena, const Machine *machine, const char *prefix);
// The folder in an install that has `header`. NULL when none has.
const char *places_include_folder(Arena *arena, const Machine *machine, const char *prefix,
                                  const char *header);
// The library folders of NVIDIA's wheels, and of PyTorch's, which may bundle the same libraries.
Strings places_wheel_folders(Arena *arena, const Machine *machine, const char *site_packages);

// Where an install's nvcc is, or would be.
const char *places_nvcc(Arena *arena, const Machine *machine, const char *prefix);
// Of a folder that NVIDIA's installers for Windows call v12.8 or 12.8. Unknown for any other name.
Version places_version_in_name(const char *folder);

// Of the install at `prefix`, which has no links in it.
OriginKind places_origin_of_prefix(Arena *arena, const Machine *machine, const char *prefix);
// Of the files in a library folder.
Origin places_origin(Arena *arena, const Machine *machine, const char *folder);
// The install that a folder such as targets/x86_64-linux stands for; any other folder gives itself.
const char *places_above_target(Arena *arena, const char *folder);
PackageManager places_package_manager(Arena *arena, const Machine *machine);
