// The tables of a comparison's speeds: by figure, by card, and for a spreadsheet.
#include "base/json.h"
#include "render/chart.h"
#include "render/compare.h"

#include <math.h>

// Beyond this many cards, only those that are slower get a row.
enum {
    MOST_CARDS = 16
};

// Four digits, so that a change of 1% shows.
static const char *value_text(Arena *arena, double value) {
    return isnan(value) ? "-"
                        : arena_format(arena, value >= 999.95 && value < 1e15 ? "%.0f" : "%#.4g", value);
}

// As CELL_TEXT the interval can wrap.
static void add_change(Table *table, const json_t *cell, CellKind interval_kind) {
    const char *low = signed_percent(table->arena, json_get_number(cell, "low"));
    table_add(table, CELL_NUMBER, signed_percent(table->arena, json_get_number(cell, "change")));
    table_add(table, interval_kind,
              *low ? arena_format(table->arena, "[%s, %s]", low,
                                  signed_percent(table->arena, json_get_number(cell, "high")))
                   : "");
}

static const char *causes_text(const Compared *compared, const json_t *cell) {
    Strings causes = json_get_strings(compared->arena, cell, "causes");
    LIST_EACH (const char *, cause, &causes)
        *cause = compared_word(compared, *cause);
    return strings_join(compared->arena, &causes, ", ");
}

static const char *count_if_any(Arena *arena, int count) {
    return count > 0 ? arena_format(arena, "%d", count) : "";
}

static const char *notes_of(const Compared *compared, const json_t *cell, size_t side) {
    Arena *arena = compared->arena;
    int against = json_get_int(cell, "against", 0), cards = json_get_int(cell, "cards", 0);
    bool is_alone = json_is_object(cell) && !*json_get_text(cell, "outcome");
    Message message =
        message_with("compare.notes", "repeats=%s causes=%s slower=%s against=%s alone=%s absent=%s",
                     count_if_any(arena, json_get_int(cell, "repeats", 0)), causes_text(compared, cell),
                     count_if_any(arena, cards > 1 ? json_get_int(cell, "slower_cards", 0) : 0),
                     against > 0 ? compared_name(compared, (size_t)against) : "", is_alone ? "yes" : "",
                     json_is_object(cell) ? "" : compared_name(compared, side));
    Strings notes = strings_split(arena, page_word(compared->page, message), '\n');
    return strings_join(arena, &notes, "; ");
}

// Wide enough for every change and most intervals. One wild interval must not flatten the rest.
static double extent_of(const Compared *compared) {
    double threshold = json_get_number(compared->json, "threshold"), largest = 0, widths = 0, count = 0;
    size_t index = 0, side = 0;
    const json_t *row = NULL, *cell = NULL;
    json_array_foreach (compared_list(compared, "figures"), index, row)
        json_array_foreach (json_object_get(row, "cells"), side, cell) {
            double width = json_get_number(cell, "high") - json_get_number(cell, "low");
            largest = fmax(largest, fabs(json_get_number(cell, "change")));
            widths += width > 0 ? log(width) : 0;
            count += width > 0;
        }
    return fmin(fmax(2.5 * threshold, largest + 0.7 * exp(widths / fmax(count, 1))),
                fmax(0.5, 2 * threshold));
}

static void add_drawing(const Compared *compared, Table *table, const json_t *cell, double extent) {
    const char *outcome = json_get_text(cell, "outcome");
    ChartInterval interval = {.value = json_get_number(cell, "change"),
                              .low = json_get_number(cell, "low"),
                              .high = json_get_number(cell, "high"),
                              .threshold = json_get_number(compared->json, "threshold"),
                              .extent = extent};
    Tone tone = text_equal(outcome, "slower")   ? TONE_BAD
                : text_equal(outcome, "faster") ? TONE_GOOD
                : text_equal(outcome, "same")   ? TONE_PLAIN
                                                : TONE_FAINT;
    table_add(table, CELL_FIGURE, chart_interval(compared->sheet, interval, tone));
}

static void add_titles(const Compared *compared, Table *table, Message message) {
    Table more = table_new(compared->page, message);
    LIST_EACH (const char *, title, &more.titles)
        strings_add(compared->arena, &table->titles, *title);
}

static const json_t *cell_of(const json_t *row, size_t side) {
    return json_array_get(json_object_get(row, "cells"), side);
}

static void add_value(Table *table, const json_t *cell, const char *key) {
    table_add(table, CELL_NUMBER, value_text(table->arena, json_get_number(cell, key)));
}

// For a terminal: a figure is one line, with columns for each side.
static Table figures_across(const Compared *compared) {
    Arena *arena = compared->arena;
    Table table = table_new(compared->page, message_of("compare.figure_columns"));
    for (size_t side = 0; side < compared->sides; side++) {
        strings_add(arena, &table.titles, compared_name(compared, side));
        if (side > 0)
            add_titles(compared, &table, message_of("compare.change_columns"));
    }
    add_titles(compared, &table, message_of("compare.note_column"));
    size_t index = 0;
    const json_t *row = NULL;
    json_array_foreach (compared_list(compared, "figures"), index, row) {
        Strings notes = {0};
        table_add(&table, CELL_CODE, json_get_text(row, "title"));
        table_add(&table, CELL_TEXT, json_get_text(row, "unit"));
        add_value(&table, cell_of(row, 0), "value");
        for (size_t side = 1; side < compared->sides; side++) {
            const json_t *cell = cell_of(row, side);
            add_value(&table, cell, "value");
            add_change(&table, cell, CELL_NUMBER);
            add_outcome(compared, &table, cell);
            const char *note = notes_of(compared, cell, side);
            bool needs_name = compared->sides > 2 && json_is_object(cell);
            if (*note)
                strings_add(arena, &notes,
                            needs_name ? arena_format(arena, "%s: %s", compared_name(compared, side), note)
                                       : note);
        }
        table_add(&table, CELL_PROSE, strings_join(arena, &notes, "; "));
    }
    return table;
}

static bool has_moved(const Compared *compared, const json_t *row) {
    for (size_t side = 1; side < compared->sides; side++) {
        const char *outcome = json_get_text(cell_of(row, side), "outcome");
        if (text_equal(outcome, "slower") || text_equal(outcome, "faster"))
            return true;
    }
    return false;
}

static void add_drawn_rows(const Compared *compared, Table *table, const json_t *row, double extent) {
    // With spaces, at which a long title can wrap.
    Strings title = strings_split(compared->arena, json_get_text(row, "title"), '/');
    strings_add(compared->arena, &title, arena_format(compared->arena, "(%s)", json_get_text(row, "unit")));
    for (size_t side = 1; side < compared->sides; side++) {
        const json_t *cell = cell_of(row, side);
        bool is_compared = json_object_get(cell, "from") != NULL;
        table_add(table, CELL_CODE, strings_join(compared->arena, &title, " "));
        table_add(table, CELL_TEXT, compared->sides > 2 ? compared_name(compared, side) : "");
        add_value(table, is_compared ? cell : cell_of(row, 0), is_compared ? "from" : "value");
        add_value(table, cell, "value");
        add_change(table, cell, CELL_TEXT);
        add_drawing(compared, table, cell, extent);
        add_outcome(compared, table, cell);
        table_add(table, CELL_TEXT, notes_of(compared, cell, side));
    }
}

// For a sheet, whose width is fixed: a row for each later side. Those that moved come first.
static Table figures_down(const Compared *compared) {
    double extent = extent_of(compared);
    Table table =
        table_new(compared->page, message_with("compare.drawn_columns", "extent=%.0f", 100 * extent));
    size_t index = 0;
    const json_t *row = NULL;
    for (int moved = 1; moved >= 0; moved--)
        json_array_foreach (compared_list(compared, "figures"), index, row)
            if (has_moved(compared, row) == moved)
                add_drawn_rows(compared, &table, row, extent);
    return table;
}

Table table_of_figures(const Compared *compared) {
    return compared->sheet ? figures_down(compared) : figures_across(compared);
}

static size_t most_cards(const Compared *compared) {
    int most = 0;
    for (size_t side = 0; side < compared->sides; side++)
        most = MAX_OF(most, json_get_int(json_array_get(compared_list(compared, "sides"), side), "cards", 0));
    return (size_t)most;
}

static void add_side(const Compared *compared, Table *table, const json_t *card) {
    table_add(table, CELL_TEXT,
              compared->sides > 2 ? compared_name(compared, (size_t)json_get_int(card, "side", 0)) : "");
}

Table table_of_cards(const Compared *compared) {
    static const char *const outcomes[] = {"slower", "faster", "same", "inconclusive"};
    Table table = table_new(compared->page, message_of("compare.card_columns"));
    size_t index = 0, cards = most_cards(compared);
    const json_t *card = NULL;
    json_array_foreach (cards > 1 ? compared_list(compared, "cards") : NULL, index, card) {
        if (cards > MOST_CARDS && !compared->page->style.verbose && json_get_int(card, "slower", 0) == 0)
            continue;
        add_side(compared, &table, card);
        add_card(&table, card);
        table_add(&table, CELL_NUMBER,
                  signed_percent(compared->arena, json_get_number(card, "speed_change")));
        for (size_t i = 0; i < COUNT_OF(outcomes); i++) {
            double count = json_get_number(card, outcomes[i]);
            table_add_toned(&table, CELL_NUMBER, i == 0 && count > 0 ? TONE_BAD : TONE_PLAIN,
                            number_text(compared->arena, count));
        }
    }
    return table;
}

Table table_of_slower_cards(const Compared *compared) {
    Table table = table_new(compared->page, message_of("compare.slower_columns"));
    size_t index = 0, at = 0, cards = most_cards(compared);
    const json_t *card = NULL, *figure = NULL;
    json_array_foreach (cards > 1 ? compared_list(compared, "cards") : NULL, index, card)
        json_array_foreach (json_object_get(card, "slowest"), at, figure) {
            if (at > 0 && cards > MOST_CARDS && !compared->page->style.verbose)
                break;
            add_side(compared, &table, card);
            table_add(&table, CELL_TEXT, card_place(compared->arena, card));
            table_add(&table, CELL_CODE, json_get_text(figure, "title"));
            table_add(&table, CELL_TEXT, json_get_text(figure, "unit"));
            add_value(&table, figure, "from");
            add_value(&table, figure, "value");
            add_change(&table, figure, CELL_NUMBER);
            table_add(&table, CELL_PROSE, causes_text(compared, figure));
        }
    return table;
}

typedef struct {
    const char *kind;
    size_t side;
    const json_t *card, *figure, *cell; // each may be NULL
    const Entry *entry;                 // so may this
} Line;

static void add_line(const Compared *compared, Table *table, Line line) {
    static const char *const numbers[] = {"from", "value", "change", "low", "high", "repeats"};
    Arena *arena = compared->arena;
    Strings causes = json_get_strings(arena, line.cell, "causes");
    Entry said = line.entry ? entry_say(arena, line.entry) : (Entry){0};
    table_add(table, CELL_TEXT, line.kind);
    table_add(table, CELL_TEXT,
              json_get_text(json_array_get(compared_list(compared, "sides"), line.side), "label"));
    table_add(table, CELL_TEXT, json_get_text(line.card, "host"));
    table_add(table, CELL_TEXT, json_get_text(line.card, "uuid"));
    table_add(table, CELL_TEXT, line.entry ? said.id : json_get_text(line.figure, "id"));
    table_add(table, CELL_TEXT, json_get_text(line.figure, "name"));
    table_add(table, CELL_TEXT, json_get_text(line.figure, "unit"));
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        table_add(table, CELL_NUMBER, csv_number(arena, json_get_number(line.cell, numbers[i])));
    table_add(table, CELL_TEXT, line.entry ? status_name(said.status) : json_get_text(line.cell, "outcome"));
    table_add(table, CELL_TEXT, strings_join(arena, &causes, " "));
    table_add(table, CELL_PROSE, said.summary);
    table_add(table, CELL_PROSE, said.fix);
}

Table csv_of_comparison(Page *page, const Result *result) {
    static const char titles[] =
        "row,side,host,uuid,id,metric,unit,from,value,change,low,high,repeats,outcome,causes,summary,fix";
    Compared compared = compared_of(page, NULL, result);
    Table table = {.arena = &page->arena, .titles = strings_split(&page->arena, titles, ',')};
    size_t index = 0, at = 0;
    const json_t *row = NULL, *cell = NULL;
    json_array_foreach (compared_list(&compared, "figures"), index, row)
        json_array_foreach (json_object_get(row, "cells"), at, cell)
            if (json_is_object(cell))
                add_line(&compared, &table, (Line){"figure", at, .figure = row, .cell = cell});
    json_array_foreach (most_cards(&compared) > 1 ? compared_list(&compared, "cards") : NULL, index, row)
        json_array_foreach (json_object_get(row, "slowest"), at, cell)
            add_line(&compared, &table,
                     (Line){"card", (size_t)json_get_int(row, "side", 0), row, cell, cell, NULL});
    json_array_foreach (json_object_get(result->document, "checks"), index, row)
        add_line(
            &compared, &table,
            (Line){"check", (size_t)json_get_int(row, "side", 0), .entry = &result->entries.items[index]});
    return table;
}
