#include "install/surroundings.h"

#include "os/file.h"
#include "os/hardware.h"

#include <string.h>

// "" when the file cannot be read.
static const char *first_line(Arena *arena, const char *folder, const char *name) {
    const char *content = os_file_read(arena, arena_format(arena, "%s/%s", folder, name), 4096, NULL, NULL);
    return content ? arena_copy_n(arena, content, strcspn(content, "\n")) : "";
}

static void read_power(Arena *arena, const char *root, Surroundings *surroundings) {
    const char *folder = arena_format(arena, "%s/sys/class/power_supply", root);
    bool discharging = false, plugged_in = false;
    Strings names;
    os_folder_list(arena, folder, &names, NULL);
    LIST_EACH (const char *, name, &names) {
        const char *supply = arena_format(arena, "%s/%s", folder, *name);
        // A wireless mouse has a battery too, and some desktops list a bay that holds none.
        if (text_equal(first_line(arena, supply, "scope"), "Device") ||
            text_equal(first_line(arena, supply, "present"), "0"))
            continue;
        bool is_battery = text_equal(first_line(arena, supply, "type"), "Battery");
        surroundings->has_battery |= is_battery;
        discharging |= is_battery && text_equal(first_line(arena, supply, "status"), "Discharging");
        plugged_in |= !is_battery && text_equal(first_line(arena, supply, "online"), "1");
    }
    surroundings->on_battery = discharging && !plugged_in;
}

static Surroundings read_from_files(Arena *arena, const char *root) {
    Surroundings surroundings = {0};
    read_power(arena, root, &surroundings);
    const char *processors =
        os_file_read(arena, arena_format(arena, "%s/proc/cpuinfo", root), 8 * MIB, NULL, NULL);
    surroundings.is_virtual =
        text_contains(processors, " hypervisor") || *first_line(arena, root, "sys/hypervisor/type");
    return surroundings;
}

// The processor's own flag does not tell, since Windows runs on a hypervisor on real machines too.
static bool is_virtual_model(const char *model) {
    static const char *const marks[] = {"Virtual",    "VMware",         "QEMU",  "KVM",      "Xen",
                                        "Amazon EC2", "Compute Engine", "Cloud", "OpenStack"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (text_contains(model, marks[i]))
            return true;
    return false;
}

Surroundings surroundings_read(const char *root) {
    Arena arena = {0};
    OsChassis chassis;
    Surroundings surroundings =
        !*root && os_chassis(&arena, &chassis)
            ? (Surroundings){chassis.has_battery, chassis.on_battery, is_virtual_model(chassis.model)}
            : read_from_files(&arena, root);
    arena_free(&arena);
    return surroundings;
}

const char *surroundings_local_cpus(Arena *arena, const char *root, const char *pci_address) {
    const char *device = arena_format(arena, "%s/sys/bus/pci/devices/%s", root, pci_address);
    const char *node = first_line(arena, device, "numa_node"),
               *cpus = first_line(arena, device, "local_cpulist");
    return *node && *node != '-' && *cpus ? cpus : NULL;
}
