// Which checks changed their status, and which go on failing.
#include "base/json.h"
#include "compare/comparison.h"

typedef enum {
    SHIFT_NONE,
    SHIFT_FAILS,
    SHIFT_STILL_FAILS,
    SHIFT_WARNS,
    SHIFT_SKIPPED,
    SHIFT_MISSING,
    SHIFT_LEFT_OUT, // by the side's command or selection
    SHIFT_HARMLESS, // it got better, came new, or is a finding that is gone
    SHIFT_COUNT,
} Shift;

// What the entries of one side are made from.
typedef struct {
    Strings ids[SHIFT_COUNT];
    size_t unchanged;
} Tally;

// Of the earlier sides the first on which it worked, or else the first on which it ran, or was listed.
static const CheckRecord *earlier_record(const Row *row, const Match *match, size_t side) {
    static const int ranks[STATUS_COUNT] = {[STATUS_FAIL] = 1, [STATUS_WARN] = 2, [STATUS_PASS] = 2};
    const CheckRecord *best = NULL;
    for (size_t i = 0; i < side; i++) {
        const CheckRecord *record = row_record(row, match, i);
        if (record && (!best || ranks[record->status] > ranks[best->status]))
            best = record;
    }
    return best;
}

// A check that failed now and then has got worse when it always does, or in half of the runs more.
static bool fails_more_often(const CheckRecord *before, const CheckRecord *now) {
    double was = (double)before->failures / (double)before->runs,
           is = (double)now->failures / (double)now->runs;
    return (before->failures < before->runs && now->failures == now->runs) || is - was >= 0.5;
}

static Shift shift_of(const Comparison *comparison, const Row *row, const Match *match, size_t side) {
    const CheckRecord *now = row_record(row, match, side), *before = earlier_record(row, match, side);
    Status was = before ? before->status : STATUS_SKIP, is = now ? now->status : STATUS_SKIP;
    if (is == STATUS_FAIL && comparison->options->any_failure_counts)
        return SHIFT_FAILS;
    // A card without a partner is reported once, not for each of its checks.
    if (side == 0 || !match->on[side] || (is < STATUS_WARN && !has_earlier_side(match, side)))
        return SHIFT_NONE;
    if (is == STATUS_FAIL)
        return was == STATUS_FAIL && !fails_more_often(before, now) ? SHIFT_STILL_FAILS : SHIFT_FAILS;
    if (is == was)
        return SHIFT_NONE;
    if (is == STATUS_WARN && was != STATUS_FAIL)
        return SHIFT_WARNS;
    if (is == STATUS_SKIP && now)
        return SHIFT_SKIPPED;
    if (is != STATUS_SKIP || was != STATUS_PASS)
        return SHIFT_HARMLESS;
    return was_asked_for(row, match, side) ? SHIFT_MISSING : SHIFT_LEFT_OUT;
}

// Matches with the same statuses share a line. `lines` has the row's lines so far, by their statuses.
static void add_to_table(Comparison *comparison, json_t *lines, const Row *row, const Match *match) {
    json_t *statuses = json_array();
    Text pattern = {0};
    for (size_t side = 0; side < comparison->count; side++) {
        const CheckRecord *record = row_record(row, match, side);
        json_array_append_new(statuses, json_text(record ? status_name(record->status) : NULL));
        text_add(&pattern, record ? status_name(record->status) : "-");
    }
    json_t *line = json_object_get(lines, text_string(&pattern));
    if (!line) {
        line = json_pack("{s:s, s:O, s:[]}", "id", row->topic->id, "statuses", statuses, "places");
        json_object_set_new(lines, text_string(&pattern), line);
        json_array_append(json_object_get(comparison->json, "statuses"), line);
    }
    const char *place = match_place(comparison, match);
    if (*place)
        json_array_append_new(json_object_get(line, "places"), json_text(place));
    json_decref(statuses);
    text_free(&pattern);
}

static void report_finding(Comparison *comparison, const Row *row, size_t side, Shift shift) {
    Strings places = {0};
    const CheckRecord *example = NULL;
    LIST_EACH (const Match, match, &comparison->matches) {
        if (shift_of(comparison, row, match, side) != shift)
            continue;
        example = example ? example : row_record(row, match, side);
        if (*match_place(comparison, match))
            strings_add(&comparison->arena, &places, match_place(comparison, match));
    }
    if (!example)
        return;
    Message message = message_with(shift == SHIFT_WARNS                      ? "compare.warns"
                                   : shift == SHIFT_STILL_FAILS              ? "compare.still_fails"
                                   : comparison->options->any_failure_counts ? "compare.broken"
                                                                             : "compare.fails",
                                   "id=%s side=%s places=%s seen=%s advice=%s", row->topic->id,
                                   comparison->sides[side].label, short_list(comparison, &places),
                                   example->summary, example->fix);
    json_t *source = json_loads(example->message, 0, NULL);
    Message quoted = message_from_json(source);
    message_quote(&message, &quoted);
    json_decref(source);
    const char *id = shift == SHIFT_WARNS         ? "compare.checks.warn"
                     : shift == SHIFT_STILL_FAILS ? "compare.checks.still_fail"
                                                  : "compare.checks.fail";
    comparison_report(comparison, id, shift == SHIFT_FAILS ? STATUS_FAIL : STATUS_WARN, side, message);
}

static void compare_row(Comparison *comparison, const Row *row, Tally *tallies) {
    json_t *lines = json_object();
    unsigned *shifts = arena_alloc(&comparison->arena, comparison->count * sizeof *shifts);
    LIST_EACH (const Match, match, &comparison->matches) {
        bool is_news = false;
        for (size_t side = 0; side < comparison->count; side++) {
            Shift shift = shift_of(comparison, row, match, side);
            const CheckRecord *record = row_record(row, match, side);
            shifts[side] |= 1U << shift;
            is_news |= shift != SHIFT_NONE || (record && record->status == STATUS_FAIL);
            tallies[side].unchanged += shift == SHIFT_NONE && record && record->status != STATUS_SKIP &&
                                       has_earlier_side(match, side);
        }
        if (is_news)
            add_to_table(comparison, lines, row, match);
    }
    json_decref(lines);
    for (size_t side = 0; side < comparison->count; side++) {
        for (Shift shift = SHIFT_FAILS; shift < SHIFT_COUNT; shift++) {
            if (!(shifts[side] & 1U << shift))
                continue;
            strings_add(&comparison->arena, &tallies[side].ids[shift], row->topic->id);
            if (shift <= SHIFT_WARNS)
                report_finding(comparison, row, side, shift);
        }
    }
}

static void report_side(Comparison *comparison, size_t side, const Tally *tally) {
    comparison_report_list(comparison, "compare.checks.skipped", STATUS_SKIP, side,
                           message_of("compare.skipped"), &tally->ids[SHIFT_SKIPPED]);
    comparison_report_list(comparison, "compare.checks.missing", STATUS_SKIP, side,
                           message_of("compare.missing"), &tally->ids[SHIFT_MISSING]);
    comparison_report_list(comparison, "compare.checks.missing", STATUS_WARN, side,
                           message_of("compare.missing"), &tally->ids[SHIFT_LEFT_OUT]);
    size_t troubles = 0;
    for (Shift shift = SHIFT_FAILS; shift < SHIFT_HARMLESS; shift++)
        troubles += tally->ids[shift].count;
    if (tally->unchanged && !troubles)
        comparison_report(comparison, "compare.checks", STATUS_PASS, side,
                          message_with("compare.checks_pass", "count=%zu", tally->unchanged));
}

void compare_statuses(Comparison *comparison) {
    comparison_list(comparison, "statuses");
    Tally *tallies = arena_alloc(&comparison->arena, comparison->count * sizeof *tallies);
    Rows rows = rows_of(comparison, KIND_CHECK);
    LIST_EACH (const Row, row, &rows)
        compare_row(comparison, row, tallies);
    for (size_t side = 1; side < comparison->count; side++)
        report_side(comparison, side, &tallies[side]);
}
