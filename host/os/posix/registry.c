#include "os/registry.h"

OsRegistryKey os_registry_read(Arena *arena, const char *path) {
    (void)arena;
    (void)path;
    return (OsRegistryKey){0};
}
