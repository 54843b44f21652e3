#include "install/paths.h"
#include "install/places.h"
#include "os/path.h"

static const char *file_name(Arena *arena, const char *name, Version version) {
    return arena_format(arena, "lib%s.so%s%s", name, version_known(version) ? "." : "", version.text);
}

static Strings default_folders(Arena *arena, const Machine *machine) {
    // Each distribution compiles its own list into the loader. Debian's has no lib64, and the others' no
    // folder named for the architecture.
    static const char *const debian[] = {"lib/@-linux-gnu", "usr/lib/@-linux-gnu", "lib", "usr/lib", NULL};
    static const char *const others[] = {"lib64", "usr/lib64", "lib", "usr/lib", NULL};
    bool is_debian =
        is_folder(arena_format(arena, "%s/usr/lib/%s-linux-gnu", machine->root, machine->architecture));
    return places_under_root(arena, machine, is_debian ? debian : others);
}

static const char *prefix_of(Arena *arena, const char *folder) {
    if (text_equal(path_name(folder), "stubs") || text_equal(path_name(folder), "compat") ||
        text_ends_with(folder, "-linux-gnu"))
        folder = path_parent(arena, folder);
    bool is_lib = text_equal(path_name(folder), "lib") || text_equal(path_name(folder), "lib64");
    return is_lib ? places_above_target(arena, path_parent(arena, folder)) : folder;
}

static bool is_system(Arena *arena, const Machine *machine, const char *prefix) {
    return same_place(arena, prefix, machine_path(arena, machine, "/usr")) ||
           same_place(arena, prefix, machine_path(arena, machine, "/"));
}

const PlatformRules platform_linux = {
    .separator = ":",
    .library_path = "LD_LIBRARY_PATH",
    .home = "HOME",
    .nvcc = "nvcc",
    .layout.driver_folders =
        (const char *const[]){"usr/lib/wsl/lib", "usr/lib/@-linux-gnu/nvidia/current",
                              "usr/lib/@-linux-gnu/nvidia", "usr/lib/@-linux-gnu/tegra", "usr/lib64",
                              "usr/local/nvidia/lib*", "run/opengl-driver/lib", NULL},
    .layout.shared_installs =
        (const char *const[]){"usr/local/cuda*", "usr/local/cudnn*", "opt/cuda*", "opt/cudnn*",
                              "opt/nvidia/hpc_sdk/Linux_@/*/cuda/*", NULL},
    .layout.personal_installs = (const char *const[]){"cuda*", "cudnn*", "Downloads/cudnn*", NULL},
    .layout.library_folders =
        (const char *const[]){"lib64", "lib", "targets/@-linux/lib", "lib/@-linux-gnu", NULL},
    .layout.include_folders = (const char *const[]){"include", "targets/@-linux/include",
                                                    "include/@-linux-gnu", "include/cuda", NULL},
    .layout.wheel_folders = (const char *const[]){"torch/lib", "nvidia/*/lib", NULL},
    .file_name = file_name,
    .default_folders = default_folders,
    .prefix_of = prefix_of,
    .is_system = is_system,
};
