// The table of figures, the list of cards, and the entries that sum them up.
#include "base/json.h"
#include "compare/change.h"
#include "result/statistics.h"

#include <math.h>

static const char *const OUTCOME_NAMES[OUTCOME_COUNT] = {"inconclusive", "same", "faster", "slower"};

enum {
    MOST_LISTED = 10,   // of one card's slower figures
    MOST_REPEATS = 100, // that `bench --repeat` takes
};

// One card on one side.
typedef struct {
    Moments gain; // in speed, over its figures
    size_t outcomes[OUTCOME_COUNT];
    json_t *worst; // its slower figures, the slowest first
} CardTally;

typedef LIST_OF(double) Numbers;

// One side.
typedef struct {
    const double *typical;
    CardTally *cards; // by match
    Moments gain;
    Strings titles[OUTCOME_COUNT], doubtful, suspect, lost, left_out;
    Numbers runs_wanted, runs_for_doubtful;
    size_t settled;  // changes, of single cards too
    unsigned causes; // of those that are faster or slower
    bool is_assumed;
} Tally;

typedef struct {
    Comparison *comparison;
    Standard standard;
    Tally *tallies; // by side
} Speeds;

static double gain_of(const Row *row, const Change *change) {
    return (change->to - change->from) * (lower_is_better(row->topic) ? -1 : 1);
}

// A wild interval is kept within what JSON can hold.
static void set_share(json_t *object, const char *key, double share) {
    json_set_number(object, key, fmin(share, 1e9), 1e-6);
}

static void describe_change(json_t *json, const Change *change) {
    json_object_set_new(json, "value", json_real(exp(change->to)));
    json_object_set_new(json, "from", json_real(exp(change->from)));
    set_share(json, "change", change->judgement.change);
    set_share(json, "low", change->judgement.low);
    set_share(json, "high", change->judgement.high);
    json_set_text(json, "outcome", OUTCOME_NAMES[change->judgement.outcome]);
    json_object_set_new(json, "assumed", json_boolean(change->margin.is_assumed));
}

static void list_slower(Comparison *comparison, CardTally *card, const Row *row, const Change *change) {
    card->worst = card->worst ? card->worst : json_array();
    size_t at = 0;
    while (fabs(json_get_number(json_array_get(card->worst, at), "change")) >= fabs(change->judgement.change))
        at++;
    if (at == MOST_LISTED)
        return;
    json_t *figure = row_to_json(comparison, row);
    describe_change(figure, change);
    json_object_set_new(figure, "causes", causes_to_json(change->causes));
    json_array_insert_new(card->worst, at, figure);
    json_array_remove(card->worst, MOST_LISTED);
}

static void count_change(Tally *tally, const Change *change) {
    tally->settled += change->judgement.outcome != OUTCOME_INCONCLUSIVE;
    tally->causes |= change->judgement.outcome >= OUTCOME_FASTER ? change->causes : 0;
}

// Gives the number of cards that are slower.
static size_t count_cards(Comparison *comparison, Tally *tally, const Row *row, const Changes *changes) {
    size_t slower = 0;
    LIST_EACH (const Change, change, &changes->each) {
        CardTally *card = &tally->cards[change->match];
        moments_add(&card->gain, gain_of(row, change));
        card->outcomes[change->judgement.outcome]++;
        count_change(tally, change);
        if (change->judgement.outcome == OUTCOME_SLOWER) {
            list_slower(comparison, card, row, change);
            slower++;
        }
    }
    return slower;
}

static json_t *changed_cell(Speeds *speeds, const Row *row, size_t side, const Changes *changes) {
    Arena *arena = &speeds->comparison->arena;
    Tally *tally = &speeds->tallies[side];
    const Change *change = &changes->overall;
    const Judgement *judgement = &change->judgement;
    const char *title =
        arena_format(arena, "%s %+.1f%%", row_title(speeds->comparison, row), 100 * judgement->change);
    bool is_large = fabs(judgement->change) >= speeds->standard.threshold;
    json_t *cell = json_pack("{s:I, s:I, s:I}", "against", (json_int_t)change->base, "cards",
                             (json_int_t)changes->each.count, "slower_cards",
                             (json_int_t)count_cards(speeds->comparison, tally, row, changes));
    describe_change(cell, change);
    json_object_set_new(cell, "causes", causes_to_json(is_large ? change->causes : 0));
    moments_add(&tally->gain, gain_of(row, change));
    strings_add(arena, &tally->titles[judgement->outcome], title);
    count_change(tally, change);
    if (looks_much_slower(row, changes))
        strings_add(arena, &tally->suspect, title);
    tally->is_assumed |= change->margin.is_assumed;
    if (judgement->outcome != OUTCOME_INCONCLUSIVE)
        return cell;
    size_t runs =
        runs_to_settle(&speeds->standard, change->to - change->from, change->variance, change->runs);
    json_object_set_new(cell, "repeats", json_integer((json_int_t)runs));
    *LIST_ADD(arena, &tally->runs_wanted) = (double)runs;
    if (is_large && gain_of(row, change) < 0) {
        strings_add(arena, &tally->doubtful, title);
        *LIST_ADD(arena, &tally->runs_for_doubtful) = (double)runs;
    }
    return cell;
}

// The figure where there is nothing to hold it against. Cards that have a partner come first, so that the
// first side's column agrees with the changes beside it.
static json_t *lone_cell(const Comparison *comparison, const Row *row, size_t side) {
    Moments all = {0}, paired = {0};
    LIST_EACH (const Match, match, &comparison->matches) {
        const FigureRecord *record = row_record(row, match, side);
        bool has_partner = false;
        for (size_t later = side + 1; later < comparison->count; later++)
            has_partner |= row_record(row, match, later) != NULL;
        if (record)
            moments_add(has_partner ? &paired : &all, record->runs.mean);
    }
    const Moments *used = paired.count ? &paired : &all;
    return used->count ? json_pack("{s:o*}", "value", json_real(exp(used->mean))) : json_null();
}

// Lists a figure that a check has lost though it still passes. Any other loss shows as a change of status.
static void note_loss(Comparison *comparison, Tally *tally, const Row *row, size_t side) {
    size_t number = 0;
    Topic check = {.key = arena_format(&comparison->arena, "%s\n\n", row->topic->id)};
    if (side < row->first || !topic_number(comparison->sides[side].gathered, KIND_CHECK, &check, &number))
        return;
    Strings *list = NULL;
    LIST_EACH (const Match, match, &comparison->matches) {
        const CheckRecord *record = record_at(match->on[side], KIND_CHECK, number);
        if (record && (record->status == STATUS_PASS || record->status == STATUS_WARN) &&
            row_before(row, match, side) && !row_record(row, match, side) && list != &tally->lost)
            list = was_asked_for(row, match, side) ? &tally->lost : &tally->left_out;
    }
    if (list)
        strings_add(&comparison->arena, list, row_title(comparison, row));
}

static json_t *compare_row(Speeds *speeds, const Row *row) {
    Comparison *comparison = speeds->comparison;
    json_t *json = row_to_json(comparison, row), *cells = json_array();
    for (size_t side = 0; side < comparison->count; side++) {
        Arena scratch = {0};
        Tally *tally = &speeds->tallies[side];
        Changes changes = side > row->first
                              ? changes_of(comparison, &scratch, &speeds->standard, row, side, tally->typical)
                              : (Changes){0};
        json_array_append_new(cells, changes.each.count ? changed_cell(speeds, row, side, &changes)
                                                        : lone_cell(comparison, row, side));
        note_loss(comparison, tally, row, side);
        arena_free(&scratch);
    }
    json_object_set_new(json, "lower_is_better", json_boolean(lower_is_better(row->topic)));
    json_object_set_new(json, "cells", cells);
    return json;
}

static void set_sum(json_t *json, const Moments *gain, const size_t outcomes[OUTCOME_COUNT]) {
    set_share(json, "speed_change", expm1(gain->mean));
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        json_object_set_new(json, OUTCOME_NAMES[outcome], json_integer((json_int_t)outcomes[outcome]));
}

// Gives the places of those that are slower.
static Strings list_cards(Comparison *comparison, size_t side, const Tally *tally) {
    Strings slower = {0};
    for (size_t i = 0; i < comparison->matches.count; i++) {
        const CardTally *card = &tally->cards[i];
        const Match *match = &comparison->matches.items[i];
        if (card->gain.count == 0)
            continue;
        json_t *json = subject_to_json(match->on[side]);
        json_object_set_new(json, "side", json_integer((json_int_t)side));
        set_sum(json, &card->gain, card->outcomes);
        json_object_set_new(json, "slowest", card->worst ? card->worst : json_array());
        json_array_append_new(json_object_get(comparison->json, "cards"), json);
        if (card->worst && (comparison->cards > 1 || comparison->machines > 1))
            strings_add(&comparison->arena, &slower,
                        *match_place(comparison, match) ? match_place(comparison, match)
                                                        : match->on[side]->host);
    }
    return slower;
}

static Message speed_message(Comparison *comparison, const Tally *tally, const char *key) {
    Arena *arena = &comparison->arena;
    const Numbers *wanted = tally->doubtful.count ? &tally->runs_for_doubtful : &tally->runs_wanted;
    Message message = message_of(key);
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        message_add(&message, OUTCOME_NAMES[outcome],
                    arena_format(arena, "%zu", tally->titles[outcome].count));
    double runs = wanted->count ? ceil(statistics_median(wanted->items, wanted->count)) : 0;
    message_add(&message, "repeats", runs > 0 ? arena_format(arena, "%.0f", runs) : "");
    message_add(&message, "at_once", arena_format(arena, "%.0f", fmin(runs, MOST_REPEATS)));
    message_add(&message, "doubtful", short_list(comparison, &tally->doubtful));
    message_add(&message, "list", short_list(comparison, &tally->titles[OUTCOME_SLOWER]));
    message_add(&message, "assumed", tally->is_assumed ? "yes" : "");
    message_add(&message, "files", comparison->options->any_failure_counts ? "" : "yes");
    message_add(&message, "installs", comparison->options->any_failure_counts ? "yes" : "");
    return message;
}

static void report_causes(Comparison *comparison, size_t side, unsigned causes) {
    // Another algorithm is the software's own doing, and another card has its own entry.
    causes &= ~(CAUSE_BIT(CAUSE_ALGORITHM) | CAUSE_BIT(CAUSE_OTHER_CARD));
    Message message = message_of("compare.conditions");
    for (Cause cause = 0; cause < CAUSE_COUNT; cause++)
        if (causes & CAUSE_BIT(cause))
            message_add(&message, cause_name(cause), "yes");
    if (causes)
        comparison_report(comparison, "compare.conditions", STATUS_WARN, side, message);
}

static void report_side(Comparison *comparison, size_t side, const Tally *tally, bool any_settled) {
    size_t outcomes[OUTCOME_COUNT];
    for (Outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
        outcomes[outcome] = tally->titles[outcome].count;
    json_t *json = json_array_get(json_object_get(comparison->json, "sides"), side);
    if (tally->gain.count) {
        set_sum(json, &tally->gain, outcomes);
        json_object_set_new(json, "doubtful", json_integer((json_int_t)tally->doubtful.count));
    }
    Strings cards = list_cards(comparison, side, tally);
    comparison_report_list(comparison, "compare.speed.cards", STATUS_FAIL, side,
                           message_of("compare.cards_slower"), &cards);
    if (outcomes[OUTCOME_SLOWER])
        comparison_report(comparison, "compare.speed", STATUS_FAIL, side,
                          speed_message(comparison, tally, "compare.slower"));
    else if (tally->settled && !cards.count && !tally->suspect.count)
        comparison_report(comparison, "compare.speed", STATUS_PASS, side,
                          speed_message(comparison, tally, "compare.not_slower"));
    else if (tally->gain.count && !tally->settled)
        comparison_report(comparison, "compare.speed", any_settled ? STATUS_WARN : STATUS_SKIP, side,
                          speed_message(comparison, tally, "compare.inconclusive"));
    comparison_report_list(comparison, "compare.speed.suspect", STATUS_SKIP, side,
                           message_of("compare.suspect"), &tally->suspect);
    report_causes(comparison, side, tally->causes);
    comparison_report_list(comparison, "compare.speed.missing", STATUS_SKIP, side,
                           message_of("compare.figures_lost"), &tally->lost);
    comparison_report_list(comparison, "compare.speed.missing", STATUS_WARN, side,
                           message_of("compare.figures_lost"), &tally->left_out);
}

void compare_speeds(Comparison *comparison) {
    Arena *arena = &comparison->arena;
    Rows rows = rows_of(comparison, KIND_FIGURE);
    Speeds speeds = {.comparison = comparison,
                     .standard.threshold = comparison->options->threshold,
                     .tallies = arena_alloc(arena, comparison->count * sizeof(Tally))};
    for (size_t side = 1; side < comparison->count; side++) {
        speeds.tallies[side].typical = typical_variances(comparison, &rows, side);
        speeds.tallies[side].cards = arena_alloc(arena, comparison->matches.count * sizeof(CardTally));
        LIST_EACH (const Row, row, &rows)
            speeds.standard.tests += tests_of(comparison, row, side);
    }
    json_object_set_new(comparison->json, "tests", json_integer((json_int_t)speeds.standard.tests));
    json_t *figures = comparison_list(comparison, "figures");
    comparison_list(comparison, "cards");
    // The first side with any figure is what the others are held against.
    size_t base = rows.count ? rows.items[0].first : 0;
    base = base + 1 < comparison->count ? base : 0;
    LIST_EACH (const Row, row, &rows)
        json_array_append_new(figures, compare_row(&speeds, row));
    bool any_settled = false;
    for (size_t side = 1; side < comparison->count; side++)
        any_settled |= speeds.tallies[side].settled > 0;
    for (size_t side = base + 1; side < comparison->count; side++) {
        report_side(comparison, side, &speeds.tallies[side], any_settled);
        if (speeds.tallies[side].gain.count == 0)
            comparison_report(comparison, "compare.speed", STATUS_SKIP, side,
                              message_of("compare.nothing_in_common"));
    }
}
