// The bandwidth of device memory and of the L2 cache.
#include "gpu/memory.h"
#include "facts/architecture.h"
#include "facts/rates.h"
#include "measure/judge.h"
#include "measure/memory_limits.h"

#include <math.h>

// Healthy cards reach 75 to 96% of the peak. The others' floor is below the one at which the copy fails and
// stops them, so that slow memory is one finding.
static const double COPY_WARN_BELOW = 0.55, COPY_FAIL_BELOW = 0.4, OTHERS_FLOOR = 0.35;
// No link to the host gives more than either, the latter in GB/s.
static const double LINK_SHARE_OF_PEAK = 0.125, FASTEST_LINK = 70;

static bool read_bus(CheckRun *run, const Conditions *conditions, MemoryBus *bus) {
    Gpu *gpu = run->gpu;
    *bus = (MemoryBus){.loaded_mhz = conditions->memory_mhz,
                       .is_laptop = is_laptop_gpu(run),
                       .is_newer_than_tables = !facts_architecture(run->device.capability)};
    return gpu_attribute(gpu, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, &bus->rated_khz) &&
           gpu_attribute(gpu, CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, &bus->bus_bits) &&
           gpu_attribute(gpu, CU_DEVICE_ATTRIBUTE_ECC_ENABLED, &bus->has_ecc) &&
           gpu_attribute(gpu, CU_DEVICE_ATTRIBUTE_INTEGRATED, &bus->is_integrated);
}

// A clock far below its rating explains such a rate, and is judged as the fault that it is.
static bool is_in_system_ram(const CheckRun *run, const MemoryBus *bus, const Rates *rates) {
    double peak = memory_limits(bus).peak;
    if (bus->loaded_mhz)
        peak = fmin(peak, facts_memory_peak(bus->loaded_mhz, bus->bus_bits));
    return run->gpu->is_wddm && rates_median(rates) < fmin(LINK_SHARE_OF_PEAK * peak, FASTEST_LINK);
}

static bool judge(CheckRun *run, MemoryWork work, const Rates *rates, Message message) {
    MemoryBus bus;
    if (!read_bus(run, &rates->conditions, &bus))
        return false;
    if (is_in_system_ram(run, &bus, rates))
        return gpu_give_up(run->gpu, message_with("memory.in_system_ram", "value=%s",
                                                  check_number(run, rates_median(rates))));
    MemoryLimits limits = memory_limits(&bus);
    Figure figure = {
        .name = "bandwidth", .unit = "GB/s", .rates = rates, .peak = limits.peak, .slow_key = "memory.slow"};
    if (work == MEMORY_COPY) {
        figure.warn_below = limits.floor_scale * COPY_WARN_BELOW;
        figure.fail_below = limits.floor_scale * COPY_FAIL_BELOW;
    } else if (work == MEMORY_DRIVER_COPY) {
        figure.warn_below = limits.floor_scale * OTHERS_FLOOR;
        figure.slow_key = "memory.slow_driver";
    } else {
        figure.fail_below = limits.floor_scale * OTHERS_FLOOR;
    }
    message_add(&message, "memory_mhz", bus.loaded_mhz ? arena_format(run->arena, "%u", bus.loaded_mhz) : "");
    message_add(&message, "rated_mhz", arena_format(run->arena, "%d", bus.rated_khz / 1000));
    figure_judge(run, &figure, message);
    run->unjudged |= limits.floor_scale == 0;
    return true;
}

// Adds to the newest metric how it was measured.
static void describe(CheckRun *run, const MemoryStream *stream) {
    json_t *metric = json_array_get(run->metrics, json_array_size(run->metrics) - 1);
    json_object_set_new(metric, "array_bytes",
                        json_integer((json_int_t)(stream->arguments.count * sizeof(Vector))));
    if (stream->variant) {
        json_object_set_new(metric, "variant", json_string(stream->variant));
        json_object_set_new(metric, "blocks", json_integer(stream->grid.blocks));
    }
}

static bool measure(CheckRun *run, MemoryStream *stream, Rates *rates) {
    Operation operation = memory_operation(stream);
    return operation_measure(run->gpu, &operation, rates);
}

static bool run_stream(CheckRun *run, MemoryWork work, Message message) {
    Gpu *gpu = run->gpu;
    size_t bytes = 0;
    MemoryStream stream;
    Rates rates;
    if (!(memory_working_set(gpu, &bytes) && memory_open(gpu, work, bytes, run->job->seed, &stream) &&
          memory_search(gpu, &stream) && measure(run, &stream, &rates) && judge(run, work, &rates, message)))
        return false;
    describe(run, &stream);
    return true;
}

static bool run_copy(CheckRun *run) {
    return run_stream(run, MEMORY_COPY, message_of("memory.copy_pass"));
}

static bool run_read(CheckRun *run) {
    return run_stream(run, MEMORY_READ, message_of("memory.one_way_pass"));
}

static bool run_write(CheckRun *run) {
    return run_stream(run, MEMORY_WRITE, message_of("memory.one_way_pass"));
}

static bool run_triad(CheckRun *run) {
    return run_stream(run, MEMORY_TRIAD, message_of("memory.triad_pass"));
}

static bool run_driver_copy(CheckRun *run) {
    return run_stream(run, MEMORY_DRIVER_COPY, message_of("memory.copy_pass"));
}

// The largest power of two, times the grain, that is no more than `bytes`.
static size_t round_size(size_t bytes) {
    size_t size = MEMORY_GRAIN;
    while (2 * size <= bytes)
        size *= 2;
    return size;
}

// A quarter fits even where the cache is split in two, and each half keeps its own copy of a line.
static size_t size_in_cache(const Gpu *gpu) {
    return MAX_OF((size_t)gpu->l2_bytes / 4 / MEMORY_GRAIN, 1) * MEMORY_GRAIN;
}

static bool run_l2(CheckRun *run) {
    size_t traffic = 0, size = size_in_cache(run->gpu);
    MemoryStream stream;
    Rates rates;
    if (!(memory_working_set(run->gpu, &traffic) &&
          memory_open(run->gpu, MEMORY_READ_PAST_L1, size, run->job->seed, &stream)))
        return false;
    memory_narrow(&stream, size, traffic);
    if (!(memory_search(run->gpu, &stream) && measure(run, &stream, &rates)))
        return false;
    figure_judge(run, &(Figure){.name = "bandwidth", .unit = "GB/s", .rates = &rates},
                 message_with("memory.l2_pass", "size=%s", size_name(run->arena, size)));
    describe(run, &stream);
    return true;
}

static bool run_sweep(CheckRun *run) {
    size_t bytes = 0, smallest = round_size((size_t)run->gpu->l2_bytes / 8);
    MemoryStream stream;
    if (!(memory_working_set(run->gpu, &bytes) &&
          memory_open(run->gpu, MEMORY_READ_PAST_L1, round_size(bytes), run->job->seed, &stream)))
        return false;
    size_t largest = round_size(bytes);
    double first = 0, last = 0;
    run->gpu->effort = &EFFORT_BRIEF;
    for (size_t size = smallest; size <= largest; size *= 2) {
        Rates rates;
        memory_narrow(&stream, size, largest);
        if (!(memory_choose_resident(run->gpu, &stream) && measure(run, &stream, &rates)))
            return false;
        figure_record(run, &(Figure){.name = size_name(run->arena, size), .unit = "GB/s", .rates = &rates});
        last = rates_median(&rates);
        first = size == smallest ? last : first;
    }
    return check_pass(run, message_with("memory.sweep_pass", "first=%s smallest=%s last=%s largest=%s",
                                        check_number(run, first), size_name(run->arena, smallest),
                                        check_number(run, last), size_name(run->arena, largest)));
}

#define MEMORY_CHECK(name, follows, what)                                                                    \
    const Check bench_memory_##name = {.id = "bandwidth.device." #name,                                      \
                                       .title = (what),                                                      \
                                       .suite = SUITE_BENCH,                                                 \
                                       .required = true,                                                     \
                                       .after = (follows),                                                   \
                                       .run = run_##name}

MEMORY_CHECK(copy, "kernel.vector_add",
             "GB/s of a copy within the GPU by our kernel, against the memory's peak");
MEMORY_CHECK(read, "bandwidth.device.copy", "GB/s of reading the GPU's memory");
MEMORY_CHECK(write, "bandwidth.device.copy", "GB/s of writing the GPU's memory");
MEMORY_CHECK(triad, "bandwidth.device.copy", "GB/s of a = b + 3c in the GPU's memory");
MEMORY_CHECK(driver_copy, "bandwidth.device.copy", "GB/s of a copy within the GPU by the driver");
MEMORY_CHECK(l2, "bandwidth.device.read", "GB/s of reading the L2 cache");
MEMORY_CHECK(sweep, "bandwidth.device.l2",
             "GB/s of reading, at each size from inside the cache to far beyond it");
