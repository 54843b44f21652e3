// What Windows says of the machine when asked. Linux shows the same as files, so there each call gives false.
#pragma once

#include "base/arena.h"

// A graphics or compute device that is on the PCI bus, or once was.
typedef struct {
    unsigned vendor, id;
    const char *address;     // "0000:01:00.0"; "" when unknown
    const char *description; // as in Device Manager
    const char *service;     // its driver: "nvlddmkm", "BasicDisplay"; "" when it has none
    const char *version;     // that driver's: "32.0.15.6094"; "" when unknown
    bool is_present;
    int problem; // Device Manager's code; 0 when it works
} OsDisplayDevice;

typedef LIST_OF(OsDisplayDevice) OsDisplayDevices;

// False when the system lists no PCI device at all.
bool os_display_devices(Arena *arena, OsDisplayDevices *devices);

typedef struct {
    bool has_battery, on_battery;
    const char *model; // the maker and the product, as the firmware names them
} OsChassis;

bool os_chassis(Arena *arena, OsChassis *chassis);
