#include "render/fleet.h"

#include "base/json.h"
#include "render/chart.h"
#include "render/section.h"

static void add_titled(Sheet *sheet, Message title, const Table *table) {
    if (table->cells.count)
        sheet_heading(sheet, 2, sheet_word(sheet, title));
    sheet_table(sheet, table);
}

static Table table_of_nodes(Sheet *sheet, const Result *result) {
    FleetRows rows = fleet_rows(sheet->page, result, !sheet->page->style.verbose);
    Table table = table_new(sheet->page, message_of("fleet.columns"));
    LIST_EACH (const FleetRow, row, &rows) {
        table_add_toned(&table, CELL_BADGE, row->tone, row->cells[FLEET_STATE]);
        for (FleetColumn column = FLEET_NODES; column < FLEET_COLUMNS; column++)
            table_add(&table, column == FLEET_NODES || column == FLEET_FINDINGS ? CELL_CODE : CELL_TEXT,
                      row->cells[column]);
    }
    return table;
}

static const char *figure_name(Sheet *sheet, const json_t *figure) {
    const char *id = json_get_text(figure, "id"), *metric = json_get_text(figure, "metric");
    return text_starts_with(id, metric) ? id : arena_format(sheet->arena, "%s %s", id, metric);
}

static void add_number(Table *table, const json_t *object, const char *key) {
    table_add(table, CELL_NUMBER, number_text(table->arena, json_get_number(object, key)));
}

static void add_share(Sheet *sheet, Table *table, double share, Tone tone) {
    table_add(table, CELL_FIGURE, chart_bar(sheet, share, tone));
    table_add(table, CELL_NUMBER, share >= 0 ? arena_format(sheet->arena, "%.0f%%", 100 * share) : "");
}

static Table table_of_laggards(Sheet *sheet, const Result *result) {
    const json_t *laggards = fleet_list(result, "laggards");
    Table table = table_new(sheet->page, message_of("fleet.laggard_columns"));
    for (size_t i = 0; i < json_array_size(laggards); i++) {
        const json_t *entry = json_array_get(laggards, i), *card = json_object_get(entry, "card");
        // The summary's first line has the figures, which the row has too.
        Strings lines = strings_split(sheet->arena, finding_say(sheet->arena, entry, "summary"), '\n');
        Strings causes = {.items = lines.count ? lines.items + 1 : NULL,
                          .count = lines.count - (lines.count > 0)};
        table_add(&table, CELL_CODE, json_string_value(json_array_get(json_object_get(entry, "nodes"), 0)));
        table_add(&table, CELL_TEXT, arena_format(sheet->arena, "%d", json_get_int(card, "index", 0)));
        table_add(&table, CELL_CODE, figure_name(sheet, card));
        add_share(sheet, &table, json_get_number(card, "value") / json_get_number(card, "median"),
                  TONE_DOUBTFUL);
        table_add(&table, CELL_PROSE, strings_join(sheet->arena, &causes, "\n"));
    }
    return table;
}

static void add_model(Sheet *sheet, const json_t *model) {
    const json_t *figures = json_object_get(model, "figures");
    Table table = table_new(sheet->page, message_of("fleet.figure_columns"));
    for (size_t i = 0; i < json_array_size(figures); i++) {
        const json_t *figure = json_array_get(figures, i);
        double lowest = json_get_number(figure, "lowest");
        table_add(&table, CELL_CODE, figure_name(sheet, figure));
        table_add(&table, CELL_TEXT, json_get_text(figure, "unit"));
        add_number(&table, figure, "median");
        add_number(&table, figure, "highest");
        add_number(&table, figure, "lowest");
        add_number(&table, figure, "floor");
        add_share(sheet, &table, lowest / json_get_number(figure, "median"),
                  lowest < json_get_number(figure, "floor") ? TONE_DOUBTFUL : TONE_GOOD);
    }
    add_titled(sheet,
               message_with("fleet.model", "name=%s count=%d", json_get_text(model, "name"),
                            json_get_int(model, "cards", 0)),
               &table);
}

static Table table_of_refused(Sheet *sheet, const Result *result) {
    const json_t *refused = fleet_list(result, "refused");
    Table table = table_new(sheet->page, message_of("fleet.refused_columns"));
    for (size_t i = 0; i < json_array_size(refused); i++) {
        table_add(&table, CELL_CODE, json_get_text(json_array_get(refused, i), "path"));
        table_add(&table, CELL_PROSE, json_get_text(json_array_get(refused, i), "error"));
    }
    return table;
}

// The entries that neither the findings nor the table of nodes has shown in full.
static Table table_of_notes(Sheet *sheet, const Result *result) {
    Table table = table_new(sheet->page, message_of("fleet.note_columns"));
    LIST_EACH (const Entry, entry, &result->entries) {
        if (entry->status >= STATUS_WARN || (entry->required && *entry->fix))
            continue;
        table_add_status(&table, entry->status);
        table_add(&table, CELL_CODE, entry->id);
        table_add(&table, CELL_PROSE, entry_say(sheet->arena, entry).summary);
    }
    return table;
}

void fleet_sections(Sheet *sheet, const Result *result) {
    Table nodes = table_of_nodes(sheet, result), laggards = table_of_laggards(sheet, result),
          refused = table_of_refused(sheet, result), notes = table_of_notes(sheet, result);
    add_titled(sheet, message_of("fleet.nodes_heading"), &nodes);
    section_findings(sheet, result);
    add_titled(sheet, message_of("fleet.laggards_heading"), &laggards);
    const json_t *models = fleet_list(result, "models");
    for (size_t i = 0; i < json_array_size(models); i++)
        add_model(sheet, json_array_get(models, i));
    add_titled(sheet, message_of("fleet.refused_heading"), &refused);
    add_titled(sheet, message_of("fleet.notes_heading"), &notes);
}
