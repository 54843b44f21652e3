#include "install/platform.h"

#include "base/text.h"
#include "os/path.h"
#include "os/system.h"

const PlatformRules *platform_of(const Environment *environment) {
    return environment_is_windows(environment) ? &platform_windows : &platform_linux;
}

Machine machine_of(Arena *arena, const char *root, const Environment *environment) {
    const PlatformRules *platform = platform_of(environment);
    if (!platform->is_windows)
        return (Machine){root, os_host(arena).architecture, platform, root};
    const char *drive = environment_get(environment, "SystemDrive");
    // Windows on Arm runs this program too, and gives it the DLLs for x86_64.
    return (Machine){root, "x86_64", platform, *root ? root : drive && *drive ? drive : "C:"};
}

const char *machine_path(Arena *arena, const Machine *machine, const char *path) {
    if (!machine->platform->is_windows)
        return arena_format(arena, "%s%s", machine->root, path);
    Strings steps = strings_split(arena, path, '/');
    const char *joined = machine->drive;
    LIST_EACH (const char *, step, &steps)
        joined = path_join(arena, joined, *step);
    return joined;
}
