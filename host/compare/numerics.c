// Whether numerical results changed: their digests, and their errors against the reference.
#include "base/json.h"
#include "compare/comparison.h"

#include <math.h>

// A later one outranks an earlier one.
typedef enum {
    BITS_UNPAIRED,
    BITS_IDENTICAL,
    BITS_OTHER_SEED,
    BITS_CHANGED,
    BITS_VARY,
    BITS_UNVERIFIED,
    BITS_STILL_WRONG,
    BITS_WRONG,
    BITS_COUNT,
} Bits;

static const char *const BITS_NAMES[BITS_COUNT] = {"",     "identical",  "other_seed",  "changed",
                                                   "vary", "unverified", "still_wrong", "wrong"};

static const Digest *digest_of(const NumericsRecord *record, double seed) {
    LIST_EACH (const Digest, digest, &record->digests)
        if (digest->seed == seed)
            return digest;
    return NULL;
}

// Above zero when the error is beyond its tolerance, and NaN when either is unknown.
static double excess(double error, double tolerance) {
    return error - tolerance;
}

static void add_error(NumericsRecord *record, double error, double tolerance) {
    double own = excess(error, tolerance), worst = excess(record->error, record->tolerance);
    // A known failure outranks an unknown error, and that outranks a success.
    if (record->digests.count == 0 || own > worst || (isnan(worst) ? own > 0 : isnan(own) && worst <= 0)) {
        record->error = error;
        record->tolerance = tolerance;
    }
}

void gather_numerics(Gathered *gathered, Subject *subject, const char *id, const json_t *numerics) {
    Arena *arena = &gathered->arena;
    size_t index = 0;
    const json_t *item = NULL;
    json_array_foreach (numerics, index, item) {
        const char *text = json_get_text(item, "digest");
        if (!*text)
            continue;
        Topic topic = {.id = id, .name = json_get_text(item, "name"), .unit = ""};
        NumericsRecord *record = record_for(gathered, subject, KIND_NUMERICS, topic, sizeof *record);
        add_error(record, json_get_number(item, "error"), json_get_number(item, "tolerance"));
        double seed = json_number_value(json_object_get(item, "seed"));
        const Digest *known = digest_of(record, seed);
        record->varies |= json_get_flag(item, "varies") || (known && !text_equal(known->digest, text));
        if (!known)
            *LIST_ADD(arena, &record->digests) =
                (Digest){arena_copy(arena, text), arena_copy(arena, json_get_text(item, "algorithm")), seed};
    }
}

static bool is_wrong(const NumericsRecord *record) {
    return record && excess(record->error, record->tolerance) > 0;
}

// One card's numerical result on one side.
typedef struct {
    Bits bits;
    const NumericsRecord *record;
    const Digest *digest; // the one that tells most
    bool other_algorithm;
} Reckoning;

static Reckoning reckon(const NumericsRecord *before, const NumericsRecord *now) {
    Reckoning found = {before ? BITS_OTHER_SEED : BITS_UNPAIRED, now, now->digests.items, false};
    LIST_EACH (const Digest, digest, &now->digests) {
        const Digest *partner = before ? digest_of(before, digest->seed) : NULL;
        if (!partner || found.bits == BITS_CHANGED)
            continue;
        found.bits = text_equal(partner->digest, digest->digest) ? BITS_IDENTICAL : BITS_CHANGED;
        found.digest = digest;
        found.other_algorithm = !text_equal(partner->algorithm, digest->algorithm);
    }
    if (before && (before->varies || now->varies))
        found.bits = BITS_VARY;
    if (found.bits >= BITS_CHANGED && isnan(excess(now->error, now->tolerance)))
        found.bits = BITS_UNVERIFIED;
    return found;
}

// The most telling of the cards.
static Reckoning reckon_side(const Comparison *comparison, const Row *row, size_t side) {
    Reckoning worst = {0};
    LIST_EACH (const Match, match, &comparison->matches) {
        const NumericsRecord *now = row_record(row, match, side);
        const NumericsRecord *before = row_before(row, match, side);
        if (!now)
            continue;
        Reckoning own = reckon(before, now);
        bool any_counts = comparison->options->any_failure_counts;
        if (is_wrong(now) && (side > 0 || any_counts))
            own.bits = is_wrong(before) && !any_counts ? BITS_STILL_WRONG : BITS_WRONG;
        if (!worst.record || own.bits > worst.bits)
            worst = own;
    }
    return worst;
}

static json_t *cell_of(const Reckoning *found) {
    if (!found->record)
        return json_null();
    json_t *cell = json_object();
    json_set_text(cell, "digest", found->digest->digest);
    json_set_text(cell, "algorithm", found->digest->algorithm);
    json_set_number(cell, "seed", found->digest->seed, 1);
    // jansson takes no NaN, so what is unknown stays absent.
    json_object_set_new(cell, "error", json_real(found->record->error));
    json_object_set_new(cell, "tolerance", json_real(found->record->tolerance));
    json_set_text(cell, "outcome", BITS_NAMES[found->bits]);
    if (found->other_algorithm)
        json_object_set_new(cell, "other_algorithm", json_true());
    return cell;
}

typedef struct {
    Strings titles[BITS_COUNT], other_algorithm;
} Tally;

static void report_side(Comparison *comparison, size_t side, const Tally *tally) {
    const Strings *titles = tally->titles;
    comparison_report_list(comparison, "compare.numerics.wrong", STATUS_FAIL, side,
                           message_of("compare.wrong"), &titles[BITS_WRONG]);
    comparison_report_list(comparison, "compare.numerics.still_wrong", STATUS_WARN, side,
                           message_of("compare.still_wrong"), &titles[BITS_STILL_WRONG]);
    comparison_report_list(comparison, "compare.numerics.unverified", STATUS_WARN, side,
                           message_of("compare.unverified"), &titles[BITS_UNVERIFIED]);
    if (titles[BITS_IDENTICAL].count + titles[BITS_CHANGED].count + titles[BITS_VARY].count == 0)
        return;
    comparison_report(
        comparison, "compare.numerics", STATUS_PASS, side,
        message_with("compare.numerics_pass", "identical=%zu changed=%s vary=%s algorithm=%s other_seed=%s",
                     titles[BITS_IDENTICAL].count, short_list(comparison, &titles[BITS_CHANGED]),
                     short_list(comparison, &titles[BITS_VARY]),
                     short_list(comparison, &tally->other_algorithm),
                     short_list(comparison, &titles[BITS_OTHER_SEED])));
}

void compare_numerics(Comparison *comparison) {
    Arena *arena = &comparison->arena;
    json_t *list = comparison_list(comparison, "numerics");
    Tally *tallies = arena_alloc(arena, comparison->count * sizeof *tallies);
    Rows rows = rows_of(comparison, KIND_NUMERICS);
    LIST_EACH (const Row, row, &rows) {
        json_t *cells = json_array();
        for (size_t side = 0; side < comparison->count; side++) {
            Reckoning found = reckon_side(comparison, row, side);
            json_array_append_new(cells, cell_of(&found));
            strings_add(arena, &tallies[side].titles[found.bits], row_title(comparison, row));
            if (found.other_algorithm)
                strings_add(arena, &tallies[side].other_algorithm, row_title(comparison, row));
        }
        json_t *json = row_to_json(comparison, row);
        json_object_set_new(json, "cells", cells);
        json_array_append_new(list, json);
    }
    for (size_t side = 0; side < comparison->count; side++)
        report_side(comparison, side, &tallies[side]);
}
