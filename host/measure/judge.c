#include "measure/judge.h"

#include "base/json.h"
#include "result/statistics.h"

#include <math.h>

static const double NOISY = 0.02, IMPOSSIBLE_SHARE = 1.15;

// With a display attached, browsers and the like hold contexts and do nothing with them.
static bool is_shared(const CheckRun *run, const Conditions *conditions) {
    const json_t *properties = run->device.properties;
    return json_get_int(properties, "busy_percent", 0) >= DEVICE_BUSY_PERCENT ||
           (conditions->processes > 1 && !device_serves_desktop(&run->device));
}

// The argument of judge.notes that says why there is no verdict. NULL when there is one.
static const char *exemption(const CheckRun *run, const Conditions *conditions) {
    if (run->job->on_battery)
        return "on_battery";
    if (text_starts_with(run->device.uuid, "MIG-") || text_contains(run->device.name, "MIG ") ||
        text_contains(run->device.name, "GRID ") || json_get_flag(run->device.properties, "vgpu"))
        return "partition";
    if (json_get_flag(run->device.properties, "integrated"))
        return "integrated";
    return is_shared(run, conditions) ? "shared" : NULL;
}

bool speed_is_judged(const CheckRun *run, const Conditions *conditions) {
    return exemption(run, conditions) == NULL;
}

bool is_laptop_gpu(const CheckRun *run) {
    const char *name = run->device.name;
    return run->job->has_battery || text_contains(name, "Laptop") || text_contains(name, "Max-Q") ||
           text_contains(name, "Mobile") || text_contains(name, " MX");
}

const char *size_name(Arena *arena, size_t bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB"};
    size_t unit = 0;
    for (; unit + 1 < COUNT_OF(units) && bytes >= 1024 && bytes % 1024 == 0; unit++)
        bytes /= 1024;
    return arena_format(arena, "%zu%s", bytes, units[unit]);
}

static void set_if_known(json_t *object, const char *key, double value) {
    if (value > 0 && value < HUGE_VAL)
        json_object_set_new(object, key, json_real(value));
}

static double noise_of(const Rates *rates) {
    return rates->count > 1 ? statistics_relative_error(rates->samples, rates->count) : 0;
}

json_t *figure_record(CheckRun *run, const Figure *figure) {
    const Conditions *conditions = &figure->rates->conditions;
    check_metric(run, figure->name, figure->unit, figure->rates);
    json_t *metric = json_array_get(run->metrics, json_array_size(run->metrics) - 1),
           *throttled = json_array();
    set_if_known(metric, "noise", noise_of(figure->rates));
    set_if_known(metric, "peak", figure->peak);
    set_if_known(metric, "share", figure->peak > 0 ? rates_median(figure->rates) / figure->peak : 0);
    set_if_known(metric, "sm_mhz", round(conditions->sm_mhz));
    set_if_known(metric, "memory_mhz", conditions->memory_mhz);
    const bool reasons[] = {conditions->power_capped, conditions->thermally_capped, conditions->braked};
    static const char *const names[] = {"power_cap", "thermal_cap", "hardware_brake"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (reasons[i])
            json_array_append_new(throttled, json_string(names[i]));
    if (json_array_size(throttled))
        json_object_set(metric, "throttled", throttled);
    json_decref(throttled);
    if (is_shared(run, conditions))
        json_object_set_new(metric, "shared", json_true());
    return metric;
}

static void add_number(CheckRun *run, Message *message, const char *name, double value) {
    message_add(message, name, value > 0 ? arena_format(run->arena, "%.0f", value) : "");
}

static void add_notes(CheckRun *run, const Rates *rates, Message *message) {
    const Conditions *conditions = &rates->conditions;
    const char *throttled = conditions->braked             ? "braked"
                            : conditions->thermally_capped ? "thermally_capped"
                            : conditions->power_capped     ? "power_capped"
                                                           : NULL;
    if (throttled)
        message_add(message, throttled, "yes");
    if (exemption(run, conditions))
        message_add(message, exemption(run, conditions), "yes");
    if (noise_of(rates) > NOISY)
        add_number(run, message, "noise", 100 * noise_of(rates));
}

bool figure_judge(CheckRun *run, const Figure *given, Message message) {
    // No card beats its peak by this much, so the peak rests on a wrong reading.
    Figure believed = *given;
    const Figure *figure = &believed;
    if (rates_median(given->rates) > IMPOSSIBLE_SHARE * given->peak)
        believed.peak = 0;
    double value = rates_median(figure->rates), share = figure->peak > 0 ? value / figure->peak : 1;
    figure_record(run, figure);
    message_add(&message, "value", check_number(run, value));
    message_add(&message, "unit", figure->unit);
    message_add(&message, "peak", figure->peak > 0 ? check_number(run, figure->peak) : "");
    // Rounded down, so that a share below a floor never reads as the floor itself.
    message_add(&message, "share",
                figure->peak > 0 ? arena_format(run->arena, "%.0f", floor(100 * share)) : "");
    add_number(run, &message, "sm_mhz", figure->rates->conditions.sm_mhz);
    add_notes(run, figure->rates, &message);
    double highest_floor = fmax(figure->warn_below, figure->fail_below);
    run->unjudged =
        !speed_is_judged(run, &figure->rates->conditions) || (highest_floor > 0 && figure->peak <= 0);
    if (run->unjudged || share >= highest_floor)
        return check_pass(run, message);
    message.key = figure->slow_key;
    return share < figure->fail_below ? check_fail(run, message) : check_warn(run, message);
}
