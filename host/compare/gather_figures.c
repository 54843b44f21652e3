// The speeds of one entry: each run's value, how its samples scatter, and under which conditions it ran.
#include "base/json.h"
#include "compare/gathered.h"
#include "result/statistics.h"
#include "result/timeline.h"

#include <math.h>

// For normal noise: a median's variance over a mean's, and the standard over the median absolute deviation.
static const double MEDIAN_PENALTY = 1.57, DEVIATIONS_PER_MAD = 1.4826;

typedef LIST_OF(double) Logarithms;

static void add_logarithm(Arena *arena, Logarithms *logarithms, double value) {
    if (value > 0 && value < HUGE_VAL)
        *LIST_ADD(arena, logarithms) = log(value);
}

static Logarithms logarithms_of(Arena *arena, const json_t *numbers) {
    Logarithms logarithms = {0};
    size_t index = 0;
    const json_t *number = NULL;
    json_array_foreach (numbers, index, number)
        add_logarithm(arena, &logarithms, json_number_value(number));
    return logarithms;
}

// One wild sample does not move a median, so it must not hide a change either.
static double robust_variance(Logarithms samples, double variance) {
    double median = statistics_median(samples.items, samples.count);
    LIST_EACH (double, sample, &samples)
        *sample = fabs(*sample - median);
    double bound = 3 * DEVIATIONS_PER_MAD * statistics_median(samples.items, samples.count);
    return fmin(variance, bound * bound);
}

// What the host's CPU decides moves between processes as far as it does within one, however many samples
// there are.
static bool rests_on_the_host(const Topic *topic) {
    return lower_is_better(topic) || text_contains(topic->id, "pageable") ||
           text_contains(topic->name, "pageable") || text_equal(topic->id, "bandwidth.host.sweep");
}

static void add_scatter(FigureRecord *record, const Topic *topic, Logarithms samples, size_t runs) {
    if (samples.count < 2)
        return;
    Moments moments = {0};
    LIST_EACH (double, sample, &samples)
        moments_add(&moments, *sample);
    double variance = moments_variance(&moments), each = fmax((double)samples.count / (double)runs, 1);
    record->within.sum +=
        rests_on_the_host(topic) ? variance : robust_variance(samples, variance) * MEDIAN_PENALTY / each;
    record->within.count++;
    record->within_freedom += samples.count - 1;
}

static void add_conditions(FigureRecord *record, const json_t *metric) {
    reading_add(&record->sm_mhz, json_get_number(metric, "sm_mhz"));
    reading_add(&record->memory_mhz, json_get_number(metric, "memory_mhz"));
    size_t index = 0;
    const json_t *reason = NULL;
    json_array_foreach (json_object_get(metric, "throttled"), index, reason)
        record->met |= text_equal(json_string_value(reason), "power_cap") ? CAUSE_BIT(CAUSE_POWER_CAP)
                       : text_equal(json_string_value(reason), "thermal_cap")
                           ? CAUSE_BIT(CAUSE_THERMAL_CAP)
                           : CAUSE_BIT(CAUSE_HARDWARE_BRAKE);
    record->met |= json_get_flag(metric, "shared") ? CAUSE_BIT(CAUSE_SHARED) : 0;
    if (!record->size)
        record->size =
            hash_json(hash_json(0, json_object_get(metric, "shape")), json_object_get(metric, "array_bytes"));
    if (!record->algorithm)
        record->algorithm = hash_json(0, json_object_get(metric, "algorithm"));
}

// A burn-in keeps its conditions in the timeline. Only the readings and `met` are filled.
static FigureRecord phase_conditions(const json_t *document, const Entry *entry) {
    // NVML's clock reasons.
    static const struct {
        int bits;
        Cause cause;
    } reasons[] = {{0x4, CAUSE_POWER_CAP}, {0x20, CAUSE_THERMAL_CAP}, {0x40 | 0x80, CAUSE_HARDWARE_BRAKE}};
    FigureRecord phase = {0};
    size_t index = 0;
    const json_t *sample = NULL, *samples = json_object_get(timeline_of(document, entry->device), "samples");
    json_array_foreach (samples, index, sample) {
        if (!text_equal(json_get_text(sample, "phase"), entry->id))
            continue;
        reading_add(&phase.sm_mhz, json_get_number(sample, "sm_mhz"));
        reading_add(&phase.memory_mhz, json_get_number(sample, "memory_mhz"));
        for (size_t i = 0; i < COUNT_OF(reasons); i++)
            phase.met |=
                json_get_int(sample, "reasons", 0) & reasons[i].bits ? CAUSE_BIT(reasons[i].cause) : 0;
    }
    return phase;
}

static Logarithms runs_of(Arena *arena, const json_t *metric, const Logarithms *samples) {
    Logarithms runs = logarithms_of(arena, json_object_get(metric, "runs"));
    if (runs.count == 0 && json_object_get(metric, "value"))
        add_logarithm(arena, &runs, json_get_number(metric, "value"));
    else if (runs.count == 0 && samples->count)
        *LIST_ADD(arena, &runs) = statistics_median(samples->items, samples->count);
    return runs;
}

void gather_figures(Gathered *gathered, Subject *subject, const Entry *entry, const json_t *document) {
    Arena scratch = {0};
    FigureRecord phase = entry->metrics ? phase_conditions(document, entry) : (FigureRecord){0};
    size_t index = 0;
    const json_t *metric = NULL;
    json_array_foreach (entry->metrics, index, metric) {
        Topic topic = {
            .id = entry->id, .name = json_get_text(metric, "name"), .unit = json_get_text(metric, "unit")};
        Logarithms samples = logarithms_of(&scratch, json_object_get(metric, "samples"));
        Logarithms runs = runs_of(&scratch, metric, &samples);
        if (runs.count == 0 || !is_speed(topic.id, topic.unit))
            continue;
        FigureRecord *record = record_for(gathered, subject, KIND_FIGURE, topic, sizeof *record);
        LIST_EACH (double, run, &runs) {
            record->lowest = record->runs.count ? fmin(record->lowest, *run) : *run;
            record->highest = record->runs.count ? fmax(record->highest, *run) : *run;
            moments_add(&record->runs, *run);
        }
        add_scatter(record, &topic, samples, runs.count);
        add_conditions(record, metric);
        reading_add(&record->sm_mhz, reading_mean(phase.sm_mhz));
        reading_add(&record->memory_mhz, reading_mean(phase.memory_mhz));
        record->met |= phase.met;
    }
    arena_free(&scratch);
}
