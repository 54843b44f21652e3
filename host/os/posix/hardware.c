#include "os/hardware.h"

bool os_display_devices(Arena *arena, OsDisplayDevices *devices) {
    (void)arena;
    *devices = (OsDisplayDevices){0};
    return false;
}

bool os_chassis(Arena *arena, OsChassis *chassis) {
    (void)arena;
    *chassis = (OsChassis){.model = ""};
    return false;
}
