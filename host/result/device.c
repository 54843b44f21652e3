#include "result/device.h"

#include "base/json.h"
#include "result/status.h"

bool device_number(const Device *device, const char *key, double *value) {
    const json_t *number = json_object_get(device->properties, key);
    *value = json_number_value(number);
    return json_is_number(number);
}

bool device_is_wddm(const Device *device) {
    return text_equal(json_get_text(device->properties, "driver_model"), "WDDM");
}

bool device_serves_desktop(const Device *device) {
    return device_is_wddm(device) || json_get_flag(device->properties, "kernel_time_limit");
}

Device device_from_json(json_t *json) {
    return (Device){
        .index = json_get_int(json, "index", NO_DEVICE),
        .name = json_get_text(json, "name"),
        .uuid = json_get_text(json, "uuid"),
        .pci_address = json_get_text(json, "pci_address"),
        .capability = version_parse(json_get_text(json, "capability")),
        .json = json,
        .properties = json_object_get(json, "properties"),
    };
}
