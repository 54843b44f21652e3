// The tables of a comparison, but for those of its speeds.
#include "base/component.h"
#include "base/json.h"
#include "compare/compare.h"
#include "render/compare.h"
#include "render/text.h"
#include "result/verdict.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

enum {
    LONGEST_NAME = 20, // of a side, in a column's title
    MOST_VALUES = 4,   // in one cell
    DIGEST_SHOWN = 8,
};

Compared compared_of(Page *page, Sheet *sheet, const Result *result) {
    const json_t *json = json_object_get(result->document, "comparison");
    size_t sides = MIN_OF(json_array_size(json_object_get(json, "sides")), (size_t)COMPARE_MOST_SIDES);
    return (Compared){page, &page->arena, sheet, json, sides};
}

const json_t *compared_list(const Compared *compared, const char *key) {
    return json_object_get(compared->json, key);
}

static const char *label_of(const Compared *compared, size_t side) {
    return json_get_text(json_array_get(compared_list(compared, "sides"), side), "label");
}

static bool labels_fit(const Compared *compared) {
    for (size_t side = 0; side < compared->sides; side++)
        if (strlen(label_of(compared, side)) > LONGEST_NAME ||
            (side && text_equal(label_of(compared, side), label_of(compared, side - 1))))
            return false;
    return true;
}

const char *compared_name(const Compared *compared, size_t side) {
    if (labels_fit(compared))
        return label_of(compared, side);
    return side < 26 ? arena_format(compared->arena, "%c", (int)('A' + side))
                     : arena_format(compared->arena, "%zu", side + 1);
}

const char *compared_word(const Compared *compared, const char *name) {
    Message message = message_of("compare.word");
    message_add(&message, name, "yes");
    const char *word = *name ? page_word(compared->page, message) : "";
    return word && *word ? word : name;
}

void add_outcome(const Compared *compared, Table *table, const json_t *cell) {
    static const struct {
        const char *name;
        Tone tone;
    } tones[] = {{"faster", TONE_GOOD}, {"slower", TONE_BAD},           {"inconclusive", TONE_FAINT},
                 {"wrong", TONE_BAD},   {"still_wrong", TONE_DOUBTFUL}, {"unverified", TONE_DOUBTFUL}};
    const char *outcome = json_get_text(cell, "outcome");
    Tone tone = TONE_PLAIN;
    for (size_t i = 0; i < COUNT_OF(tones); i++)
        tone = text_equal(tones[i].name, outcome) ? tones[i].tone : tone;
    table_add_toned(table, CELL_BADGE, tone, compared_word(compared, outcome));
}

const char *signed_percent(Arena *arena, double share) {
    // Adding zero turns -0.0 into 0.0.
    return isnan(share) ? "" : arena_format(arena, "%+.1f%%", round(1000 * share) / 10 + 0.0);
}

const char *card_place(Arena *arena, const json_t *card) {
    int index = json_get_int(card, "index", NO_DEVICE);
    const char *host = json_get_text(card, "host");
    return index == NO_DEVICE ? host : arena_format(arena, "%s GPU %d", host, index);
}

void add_card(Table *table, const json_t *card) {
    table_add(table, CELL_TEXT, card_place(table->arena, card));
    table_add(table, CELL_TEXT, json_get_text(card, "name"));
    table_add(table, CELL_CODE, json_get_text(card, "uuid"));
}

static const char *joined(const Compared *compared, const json_t *texts) {
    Strings shown = {0};
    size_t count = json_array_size(texts);
    for (size_t i = 0; i < MIN_OF(count, (size_t)MOST_VALUES); i++)
        if (json_is_string(json_array_get(texts, i)))
            strings_add(compared->arena, &shown, json_string_value(json_array_get(texts, i)));
    if (count > MOST_VALUES)
        strings_add(compared->arena, &shown,
                    arena_format(compared->arena, "... (+%zu)", count - MOST_VALUES));
    return strings_join(compared->arena, &shown, ", ");
}

static void add_count(Table *table, const json_t *object, const char *key) {
    table_add(table, CELL_NUMBER, number_text(table->arena, json_get_number(object, key)));
}

Table table_of_sides(const Compared *compared) {
    Table table = table_new(compared->page, message_of("compare.side_columns"));
    bool any_duplicates = false;
    size_t index = 0;
    const json_t *side = NULL;
    json_array_foreach (compared_list(compared, "sides"), index, side)
        any_duplicates |= json_get_int(side, "duplicates", 0) > 0;
    json_array_foreach (compared_list(compared, "sides"), index, side) {
        Verdict verdict = verdict_named(json_get_text(side, "verdict"));
        table_add(&table, CELL_TEXT, labels_fit(compared) ? "" : compared_name(compared, index));
        table_add(&table, CELL_CODE, label_of(compared, index));
        table_add_toned(&table, CELL_BADGE, verdict == VERDICT_COUNT ? TONE_PLAIN : tone_of_verdict(verdict),
                        json_get_text(side, "verdict"));
        add_count(&table, side, "results");
        add_count(&table, any_duplicates ? side : NULL, "duplicates");
        add_count(&table, side, "cards");
        add_count(&table, side, "runs");
        add_count(&table, side, "temperature_c");
        table_add(&table, CELL_NUMBER,
                  signed_percent(compared->arena, json_get_number(side, "speed_change")));
    }
    return table;
}

// The titles of the catalogue's entry, and then one for each side.
static Table table_by_side(const Compared *compared, Message titles) {
    Table table = table_new(compared->page, titles);
    for (size_t side = 0; side < compared->sides; side++)
        strings_add(compared->arena, &table.titles, compared_name(compared, side));
    return table;
}

static const char *fact_title(const Compared *compared, const char *name) {
    Component component = component_named(name);
    return component == COMPONENT_COUNT ? compared_word(compared, name) : component_title(component);
}

Table table_of_stack(const Compared *compared) {
    Table table = table_by_side(compared, message_of("compare.stack_columns"));
    size_t index = 0;
    const json_t *row = NULL;
    json_array_foreach (compared_list(compared, "stack"), index, row) {
        const char *name = json_get_text(row, "name");
        bool changed = json_get_flag(row, "changed");
        bool is_basic = component_named(name) != COMPONENT_COUNT || text_equal(name, "gpu");
        if (!changed && !compared->page->style.verbose && (!is_basic || text_equal(name, "nvml")))
            continue;
        table_add(&table, CELL_TEXT, fact_title(compared, name));
        for (size_t side = 0; side < compared->sides; side++) {
            const char *values = joined(compared, json_array_get(json_object_get(row, "values"), side));
            table_add_toned(&table, CELL_TEXT, changed ? TONE_STRONG : TONE_FAINT, *values ? values : "-");
        }
        table_add_toned(&table, CELL_BADGE, TONE_STRONG, changed ? compared_word(compared, "differs") : "");
    }
    strings_add(compared->arena, &table.titles, "");
    return table;
}

Table table_of_statuses(const Compared *compared) {
    Table table = table_by_side(compared, message_of("compare.status_columns"));
    strings_add(compared->arena, &table.titles, page_word(compared->page, message_of("compare.where")));
    size_t index = 0;
    const json_t *row = NULL;
    json_array_foreach (compared_list(compared, "statuses"), index, row) {
        table_add(&table, CELL_CODE, json_get_text(row, "id"));
        for (size_t side = 0; side < compared->sides; side++) {
            Status status =
                status_named(json_string_value(json_array_get(json_object_get(row, "statuses"), side)));
            table_add_toned(&table, CELL_BADGE, tone_of_status(status),
                            status == STATUS_COUNT ? "-" : status_name(status));
        }
        table_add(&table, CELL_TEXT, joined(compared, json_object_get(row, "places")));
    }
    return table;
}

static void add_exponent(Table *table, const json_t *cell, const char *key) {
    double number = json_get_number(cell, key);
    table_add(table, CELL_NUMBER, isnan(number) ? "" : arena_format(table->arena, "%.1e", number));
}

Table table_of_numerics(const Compared *compared) {
    Table table = table_new(compared->page, message_of("compare.numerics_columns"));
    size_t index = 0, shown = compared->page->style.verbose ? SIZE_MAX : DIGEST_SHOWN;
    const json_t *row = NULL;
    json_array_foreach (compared_list(compared, "numerics"), index, row)
        for (size_t side = 0; side < compared->sides; side++) {
            const json_t *cell = json_array_get(json_object_get(row, "cells"), side);
            const char *digest = json_get_text(cell, "digest");
            table_add(&table, CELL_CODE, json_get_text(row, "title"));
            table_add(&table, CELL_TEXT, compared_name(compared, side));
            table_add(&table, CELL_CODE,
                      *digest ? arena_copy_n(table.arena, digest, MIN_OF(strlen(digest), shown)) : "-");
            add_exponent(&table, cell, "error");
            add_exponent(&table, cell, "tolerance");
            add_outcome(compared, &table, cell);
            table_add_toned(&table, CELL_PROSE,
                            json_get_flag(cell, "other_algorithm") ? TONE_STRONG : TONE_FAINT,
                            json_get_text(cell, "algorithm"));
        }
    return table;
}

Table table_of_unpaired(const Compared *compared) {
    Table table = table_new(compared->page, message_of("compare.unpaired_columns"));
    size_t index = 0, at = 0;
    const json_t *card = NULL, *side = NULL;
    json_array_foreach (compared_list(compared, "unpaired"), index, card) {
        Strings names = {0};
        json_array_foreach (json_object_get(card, "sides"), at, side)
            strings_add(compared->arena, &names, compared_name(compared, (size_t)json_integer_value(side)));
        add_card(&table, card);
        table_add(&table, CELL_TEXT, strings_join(compared->arena, &names, ", "));
    }
    return table;
}
