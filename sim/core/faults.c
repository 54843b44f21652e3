#include "core/faults.h"

#include "core/machine.h"
#include "core/violation.h"

#include <stdlib.h>
#include <string.h>

static const char *const names[] = {
#define FAULT(enumerator, name, description) name,
#include "faults.def"
#undef FAULT
};

static unsigned faulty_gpus[SIM_COUNT_OF(names)]; // a bit for each

// `suffix` is empty, or "@N". Gives 0 for anything else.
static unsigned read_gpus(const char *suffix, size_t length) {
    if (length == 0)
        return ~0U;
    bool is_number = length > 1 && strspn(suffix + 1, "0123456789") == length - 1;
    long gpu = strtol(suffix + 1, NULL, 10);
    return is_number && gpu < sim_profile()->gpu_count ? 1U << gpu : 0;
}

static void read_fault(const char *entry, size_t length) {
    size_t name_length = strcspn(entry, "@,");
    unsigned gpus = read_gpus(entry + name_length, length - name_length);
    for (size_t i = 0; gpus && i < SIM_COUNT_OF(names); i++) {
        if (strlen(names[i]) == name_length && strncmp(entry, names[i], name_length) == 0) {
            faulty_gpus[i] |= gpus;
            return;
        }
    }
    sim_violation("GPUVET_SIM_FAULTS names no such fault or GPU: %.*s", (int)length, entry);
}

static unsigned gpus_with(SimFault fault) {
    static bool is_read;
    if (!is_read) {
        is_read = true;
        for (const char *entry = getenv("GPUVET_SIM_FAULTS"); entry && *entry;) {
            size_t length = strcspn(entry, ",");
            read_fault(entry, length);
            entry += length + (entry[length] == ',');
        }
    }
    return faulty_gpus[fault];
}

bool sim_fault(SimFault fault, int gpu) {
    return gpus_with(fault) >> gpu & 1;
}

bool sim_fault_anywhere(SimFault fault) {
    return gpus_with(fault) != 0;
}
