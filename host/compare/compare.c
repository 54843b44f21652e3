#include "compare/compare.h"

#include "base/json.h"
#include "compare/comparison.h"
#include "os/clock.h"
#include "result/verdict.h"

#include <stdint.h>

Rows rows_of(Comparison *comparison, Kind kind) {
    Rows rows = {0};
    for (size_t side = 0; side < comparison->count; side++) {
        LIST_EACH (const Topic, topic, &comparison->sides[side].gathered->topics[kind].list) {
            size_t number = 0, first = 0;
            while (!topic_number(comparison->sides[first].gathered, kind, topic, &number))
                first++;
            if (first < side)
                continue;
            size_t *numbers = arena_alloc(&comparison->arena, comparison->count * sizeof *numbers);
            for (size_t i = 0; i < comparison->count; i++)
                numbers[i] =
                    topic_number(comparison->sides[i].gathered, kind, topic, &number) ? number : SIZE_MAX;
            *LIST_ADD(&comparison->arena, &rows) = (Row){topic, kind, numbers, first};
        }
    }
    return rows;
}

const void *row_record(const Row *row, const Match *match, size_t side) {
    return record_at(match->on[side], row->kind, row->numbers[side]);
}

size_t row_base(const Row *row, const Match *match, size_t side) {
    size_t base = 0;
    while (base < side && !row_record(row, match, base))
        base++;
    return base;
}

const void *row_before(const Row *row, const Match *match, size_t side) {
    size_t base = row_base(row, match, side);
    return base < side ? row_record(row, match, base) : NULL;
}

const char *row_title(Comparison *comparison, const Row *row) {
    const Topic *topic = row->topic;
    bool says_more = *topic->name && !id_within(topic->id, topic->name);
    return says_more ? arena_format(&comparison->arena, "%s/%s", topic->id, topic->name) : topic->id;
}

json_t *row_to_json(Comparison *comparison, const Row *row) {
    json_t *json = json_pack("{s:s, s:s, s:s}", "id", row->topic->id, "name", row->topic->name, "title",
                             row_title(comparison, row));
    json_set_text(json, "unit", row->topic->unit);
    return json;
}

const char *short_list(Comparison *comparison, const Strings *items) {
    Strings named = {.items = items->items, .count = MIN_OF(items->count, (size_t)MOST_NAMED)};
    const char *list = strings_join(&comparison->arena, &named, ", ");
    return named.count == items->count
               ? list
               : arena_format(&comparison->arena, "%s, ... (+%zu)", list, items->count - named.count);
}

json_t *comparison_list(Comparison *comparison, const char *key) {
    json_t *list = json_array();
    json_object_set_new(comparison->json, key, list);
    return list;
}

void comparison_report(Comparison *comparison, const char *id, Status status, size_t side, Message message) {
    message_add(&message, "side", comparison->sides[side].label);
    json_t *entry = entry_new(id, status, NO_DEVICE, &message);
    json_object_set_new(entry, "side", json_integer((json_int_t)side));
    if (status == STATUS_SKIP)
        json_object_set_new(entry, "required", json_true());
    result_apply(comparison->result, EVENT_CHECK, entry, NULL);
}

static void add_items(Comparison *comparison, Message *message, const Strings *items) {
    message_add(message, "count", arena_format(&comparison->arena, "%zu", items->count));
    message_add(message, "list", short_list(comparison, items));
}

void comparison_report_list(Comparison *comparison, const char *id, Status status, size_t side,
                            Message message, const Strings *items) {
    if (items->count == 0)
        return;
    add_items(comparison, &message, items);
    comparison_report(comparison, id, status, side, message);
}

static bool can_compare(const Sides *sides, bool *simulated, Error *error) {
    const char *made_up = NULL, *real = NULL;
    if (sides->count < 2)
        return error_set(error,
                         "compare needs two sides, such as OLD.json NEW.json; see gpuvet compare --help");
    if (sides->count > COMPARE_MOST_SIDES)
        return error_set(error,
                         "%zu sides are more than the %d that fit a table; give the runs of one side as a "
                         "folder, or as OLD... vs NEW...",
                         sides->count, COMPARE_MOST_SIDES);
    LIST_EACH (const Side, side, sides) {
        if (!side->gathered)
            return error_set(error, "%s has no result", side->label);
        made_up = made_up ? made_up : side->gathered->simulated;
        real = real ? real : side->gathered->real;
    }
    *simulated = made_up != NULL;
    return !made_up || !real ||
           error_set(error, "%s is simulated and %s is from a real machine; the two are never compared",
                     made_up, real);
}

// A run that stands on both sides pulls them together, and would hide a change.
static bool are_apart_or_twins(const Side *earlier, const Side *later, Error *error) {
    const char *key = NULL;
    const json_t *name = NULL;
    if (earlier->gathered->identity == later->gathered->identity)
        return true;
    json_object_foreach (later->gathered->fingerprints, key, name)
        if (json_object_get(earlier->gathered->fingerprints, key))
            return error_set(
                error,
                "%s is a run of two sides, %s and %s, which would hide a change; keep it on one of them",
                json_string_value(name), earlier->label, later->label);
    return true;
}

static bool share_no_runs(const Sides *sides, Error *error) {
    LIST_EACH (const Side, later, sides)
        for (const Side *earlier = sides->items; earlier < later; earlier++)
            if (!are_apart_or_twins(earlier, later, error))
                return false;
    return true;
}

bool sides_are_twins(const Comparison *comparison, size_t a, size_t b) {
    return comparison->sides[a].gathered->identity == comparison->sides[b].gathered->identity;
}

static void report_twins(Comparison *comparison) {
    // Installs that broke in the same way may give equal results from runs of their own.
    for (size_t side = 1; !comparison->options->any_failure_counts && side < comparison->count; side++) {
        size_t twin = 0;
        while (!sides_are_twins(comparison, twin, side))
            twin++;
        if (twin < side)
            comparison_report(comparison, "compare.same_results", STATUS_WARN, side,
                              message_with("compare.same_results", "twin=%s", comparison->sides[twin].label));
    }
}

static size_t most_runs(const Subjects *subjects) {
    size_t most = 0;
    LIST_EACH (Subject *, subject, subjects)
        for (size_t i = 0; i < (*subject)->records[KIND_FIGURE].count; i++) {
            const FigureRecord *record = record_at(*subject, KIND_FIGURE, i);
            most = MAX_OF(most, record ? record->runs.count : 0);
        }
    return most;
}

// Under this key --redact finds them, and then replaces them in the entries too.
static json_t *hosts_of(const Gathered *gathered) {
    json_t *hosts = json_array();
    LIST_EACH (Subject *, machine, &gathered->machines)
        json_array_append_new(hosts, json_text((*machine)->host));
    return hosts;
}

static void describe_sides(Comparison *comparison) {
    json_t *list = comparison_list(comparison, "sides");
    for (const Side *side = comparison->sides; side < comparison->sides + comparison->count; side++) {
        const Gathered *gathered = side->gathered;
        size_t runs = MAX_OF(most_runs(&gathered->cards), most_runs(&gathered->machines));
        json_array_append_new(
            list, json_pack("{s:o, s:s, s:I, s:I, s:I, s:o, s:I}", "label", json_text(side->label), "verdict",
                            verdict_name(gathered->verdict), "results", (json_int_t)gathered->results,
                            "duplicates", (json_int_t)gathered->duplicates, "runs", (json_int_t)runs, "hosts",
                            hosts_of(gathered), "cards", (json_int_t)gathered->cards.count));
    }
}

bool compare_sides(const Sides *sides, const CompareOptions *options, Result *result, Error *error) {
    bool simulated = false;
    if (!can_compare(sides, &simulated, error) || !share_no_runs(sides, error))
        return false;
    Comparison comparison = {
        .sides = sides->items, .count = sides->count, .options = options, .result = result};
    comparison.json = json_pack("{s:f, s:f, s:f}", "threshold", options->threshold, "assumed_noise",
                                ASSUMED_NOISE, "false_alarm_rate", FALSE_ALARM_RATE);
    result_apply(result, EVENT_START,
                 json_pack("{s:s, s:b, s:s, s:b}", "command", "compare", "simulated", simulated, "time",
                           os_utc_time(&comparison.arena), "strict", options->strict),
                 NULL);
    match_subjects(&comparison);
    describe_sides(&comparison);
    report_twins(&comparison);
    compare_facts(&comparison);
    compare_subjects(&comparison);
    compare_statuses(&comparison);
    compare_numerics(&comparison);
    compare_speeds(&comparison);
    result_apply(result, EVENT_END, json_pack("{s:o}", "comparison", comparison.json), NULL);
    arena_free(&comparison.arena);
    return true;
}
