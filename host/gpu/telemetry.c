#include "gpu/telemetry.h"

#include "gpu/buffer.h"
#include "gpu/launch.h"
#include "result/statistics.h"

enum {
    HOLD_CYCLES = 400000
};

static bool find_card(Gpu *gpu) {
    NvFailure ignored;
    char address[32] = "";
    if (!gpu->card_sought && nv_stack_load(gpu->nv, COMPONENT_NVML, &ignored) &&
        gpu->nv->nvml.nvmlInit_v2() == NVML_SUCCESS &&
        gpu->nv->driver.cuDeviceGetPCIBusId(address, sizeof address - 1, gpu->device) == CUDA_SUCCESS &&
        gpu->nv->nvml.nvmlDeviceGetHandleByPciBusId_v2(address, &gpu->card) != NVML_SUCCESS)
        gpu->card = NULL;
    gpu->card_sought = true;
    return gpu->card != NULL;
}

static void keep_highest(unsigned *highest, nvmlReturn_t (*read)(nvmlDevice_t, unsigned *),
                         nvmlDevice_t card) {
    unsigned value = 0;
    if (read && read(card, &value) == NVML_SUCCESS)
        *highest = MAX_OF(*highest, value);
}

static void sample_throttling(const Nvml *nvml, nvmlDevice_t card, Conditions *conditions) {
    // NVML renamed these bits. Its general "hardware slowdown", 0x08, is left out: it also shows at clock
    // changes.
    enum {
        POWER_CAP = 0x04,
        THERMAL_CAP = 0x20,
        THERMAL_BRAKE = 0x40,
        POWER_BRAKE = 0x80
    };
    unsigned long long reasons = 0;
    if (!nvml->nvmlDeviceGetCurrentClocksThrottleReasons ||
        nvml->nvmlDeviceGetCurrentClocksThrottleReasons(card, &reasons) != NVML_SUCCESS)
        return;
    conditions->power_capped |= (reasons & POWER_CAP) != 0;
    conditions->thermally_capped |= (reasons & THERMAL_CAP) != 0;
    conditions->braked |= (reasons & (THERMAL_BRAKE | POWER_BRAKE)) != 0;
}

void telemetry_sample(Gpu *gpu, Conditions *conditions) {
    if (!find_card(gpu))
        return;
    const Nvml *nvml = &gpu->nv->nvml;
    unsigned value = 0;
    keep_highest(&conditions->link_generation, nvml->nvmlDeviceGetCurrPcieLinkGeneration, gpu->card);
    keep_highest(&conditions->link_width, nvml->nvmlDeviceGetCurrPcieLinkWidth, gpu->card);
    if (nvml->nvmlDeviceGetClockInfo &&
        nvml->nvmlDeviceGetClockInfo(gpu->card, NVML_CLOCK_MEM, &value) == NVML_SUCCESS)
        conditions->memory_mhz = MAX_OF(conditions->memory_mhz, value);
    sample_throttling(nvml, gpu->card, conditions);
    // Given no room for the list, it answers with the count.
    value = 0;
    if (nvml->nvmlDeviceGetComputeRunningProcesses_v3 &&
        nvml->nvmlDeviceGetComputeRunningProcesses_v3(gpu->card, &value, NULL) ==
            NVML_ERROR_INSUFFICIENT_SIZE)
        conditions->processes = MAX_OF(conditions->processes, value);
}

size_t telemetry_free_bytes(Gpu *gpu) {
    const Nvml *nvml = &gpu->nv->nvml;
    nvmlMemory_t memory = {0};
    bool is_known = find_card(gpu) && nvml->nvmlDeviceGetMemoryInfo &&
                    nvml->nvmlDeviceGetMemoryInfo(gpu->card, &memory) == NVML_SUCCESS && memory.total > 0;
    return is_known ? (size_t)memory.free : SIZE_MAX;
}

static size_t stamps_size(const Gpu *gpu) {
    return (size_t)gpu->sm_count * sizeof(ClockStamp);
}

bool sm_clock_open(Gpu *gpu, SmClock *clock) {
    clock->read_back = buffer_pageable(gpu, 2 * stamps_size(gpu));
    return clock->read_back && launch_find(gpu, "clock", "clock_stamp", &clock->kernel) &&
           buffer_on_device(gpu, 2 * stamps_size(gpu), &clock->stamps);
}

static bool stamp(Gpu *gpu, const SmClock *clock, size_t offset, u64 hold_cycles) {
    ClockStampArguments arguments = {clock->stamps + offset, hold_cycles};
    return launch(gpu, clock->kernel, (Grid){(unsigned)gpu->sm_count, 1}, &arguments, gpu->stream);
}

bool sm_clock_start(Gpu *gpu, const SmClock *clock) {
    return buffer_poison(gpu, clock->stamps, 2 * stamps_size(gpu)) && stamp(gpu, clock, 0, HOLD_CYCLES);
}

bool sm_clock_stop(Gpu *gpu, const SmClock *clock) {
    return stamp(gpu, clock, stamps_size(gpu), 0);
}

bool sm_clock_read(Gpu *gpu, const SmClock *clock, double *mhz) {
    enum {
        MOST_PAIRS = 16
    };
    if (!buffer_download(gpu, clock->read_back, clock->stamps, 2 * stamps_size(gpu)))
        return false;
    const ClockStamp *before = clock->read_back, *after = before + gpu->sm_count;
    double rates[MOST_PAIRS];
    size_t count = 0;
    for (int i = 0; i < gpu->sm_count; i++)
        for (int j = 0; j < gpu->sm_count && count < MOST_PAIRS; j++)
            if (before[i].sm == after[j].sm && after[j].nanoseconds > before[i].nanoseconds &&
                after[j].cycles > before[i].cycles)
                rates[count++] = 1e3 * (double)(after[j].cycles - before[i].cycles) /
                                 (double)(after[j].nanoseconds - before[i].nanoseconds);
    *mhz = count ? statistics_median(rates, count) : 0;
    return true;
}
