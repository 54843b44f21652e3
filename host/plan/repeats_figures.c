#include "plan/repeats_figures.h"

#include "base/json.h"
#include "result/statistics.h"

#include <math.h>

typedef LIST_OF(double) Numbers;

static double headline(const json_t *entry) {
    return json_get_number(json_array_get(json_object_get(entry, "metrics"), 0), "value");
}

json_t *figures_middle(const JsonList *entries) {
    LIST_EACH (json_t *, entry, entries) {
        size_t below = 0, above = 0;
        LIST_EACH (json_t *, other, entries) {
            below += headline(*other) < headline(*entry);
            above += headline(*other) > headline(*entry);
        }
        if (MAX_OF(below, above) <= entries->count / 2)
            return *entry;
    }
    return entries->items[0];
}

// The items of the entries' list `key` that have the name of `item`.
static JsonList namesakes(Arena *arena, const JsonList *entries, const char *key, const json_t *item) {
    JsonList found = {0};
    LIST_EACH (json_t *, entry, entries) {
        size_t index = 0;
        json_t *other = NULL;
        json_array_foreach (json_object_get(*entry, key), index, other)
            if (text_equal(json_get_text(other, "name"), json_get_text(item, "name")))
                *LIST_ADD(arena, &found) = other;
    }
    return found;
}

// Those that are known.
static Numbers numbers_of(Arena *arena, const JsonList *items, const char *key) {
    Numbers numbers = {0};
    LIST_EACH (json_t *, item, items)
        if (!isnan(json_get_number(*item, key)))
            *LIST_ADD(arena, &numbers) = json_get_number(*item, key);
    return numbers;
}

static void revise(json_t *metric, const char *key, double value) {
    if (json_object_get(metric, key) && isfinite(value))
        json_object_set_new(metric, key, json_real(value));
}

// Whatever held back any run counts for all.
static void pool_conditions(Arena *arena, json_t *metric, const JsonList *runs) {
    static const char *const readings[] = {"peak", "sm_mhz", "memory_mhz"};
    for (size_t i = 0; i < COUNT_OF(readings); i++) {
        Numbers values = numbers_of(arena, runs, readings[i]);
        if (values.count)
            revise(metric, readings[i], statistics_median(values.items, values.count));
    }
    Strings throttled = {0};
    LIST_EACH (json_t *, run, runs) {
        Strings reasons = json_get_strings(arena, *run, "throttled");
        LIST_EACH (const char *, reason, &reasons)
            strings_add_once(arena, &throttled, *reason);
        if (json_get_flag(*run, "shared"))
            json_object_set_new(metric, "shared", json_true());
    }
    if (throttled.count)
        json_object_set_new(metric, "throttled", json_from_strings(&throttled));
}

static void pool_metric(Arena *arena, json_t *metric, const JsonList *runs) {
    json_t *all = json_array(), *medians = json_array(), *sample = NULL;
    LIST_EACH (json_t *, run, runs) {
        json_array_extend(all, json_object_get(*run, "samples"));
        json_array_append(medians, json_object_get(*run, "value"));
    }
    Numbers samples = {0}, values = numbers_of(arena, runs, "value");
    size_t index = 0;
    json_array_foreach (all, index, sample)
        *LIST_ADD(arena, &samples) = json_number_value(sample);
    double value = statistics_median(samples.items, samples.count);
    json_object_update_new(metric,
                           json_pack("{s:f, s:o, s:o}", "value", value, "samples", all, "runs", medians));
    pool_conditions(arena, metric, runs);
    revise(metric, "share", value / json_get_number(metric, "peak"));
    // The samples of one run are not independent, so only the runs' own spread gives the error.
    if (values.count > 1)
        revise(metric, "noise", statistics_relative_error(values.items, values.count));
}

static void pool_numerical(Arena *arena, json_t *item, const JsonList *runs) {
    Numbers errors = numbers_of(arena, runs, "error");
    LIST_EACH (const double, error, &errors)
        revise(item, "error", fmax(*error, json_get_number(item, "error")));
    LIST_EACH (json_t *, run, runs)
        if (!text_equal(json_get_text(*run, "digest"), json_get_text(item, "digest")))
            json_object_set_new(item, "varies", json_true());
}

void figures_pool(json_t *folded, const JsonList *entries) {
    static const struct {
        const char *key;
        void (*pool)(Arena *arena, json_t *item, const JsonList *runs);
    } lists[] = {{"metrics", pool_metric}, {"numerics", pool_numerical}};
    Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        size_t index = 0;
        json_t *item = NULL;
        json_array_foreach (json_object_get(folded, lists[i].key), index, item) {
            JsonList runs = namesakes(&arena, entries, lists[i].key, item);
            lists[i].pool(&arena, item, &runs);
        }
    }
    arena_free(&arena);
}
