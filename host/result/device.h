// One GPU, as the driver and NVML describe it.
#pragma once

#include "base/arena.h"
#include "base/version.h"

#include <jansson.h>

typedef struct {
    int index; // CUDA's number for it in this environment
    const char *name, *uuid;
    const char *pci_address; // "0000:01:00.0", in lower case; "" when unknown
    Version capability;
    json_t *properties; // every reading by its JSON key. What is unknown is absent, never zero
    json_t *json;       // the whole entry
} Device;

typedef LIST_OF(Device) Devices;

// From this "busy_percent" on, another program is at work. A desktop keeps a card a few percent busy.
enum {
    DEVICE_BUSY_PERCENT = 20
};

// False when the device has no such numeric property.
bool device_number(const Device *device, const char *key, double *value);

// Whether Windows manages its memory, and so may move any of it into system RAM. WSL's GPUs are too.
bool device_is_wddm(const Device *device);
// Whether desktop programs hold contexts on it, most of them idle.
bool device_serves_desktop(const Device *device);

// A view of one entry of a result's "devices". It lives as long as `json` does.
Device device_from_json(json_t *json);
