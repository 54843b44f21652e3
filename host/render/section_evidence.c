// What a shop or a maker would ask for: the verdict on each card, and the errors themselves.
#include "render/section.h"

#include "base/json.h"
#include "render/burn.h"

void section_statement(Sheet *sheet, const Result *result) {
    if (!json_object_get(result->document, "burn") || result->devices.count == 0)
        return;
    sheet_prose(sheet, TONE_STRONG, burn_unfinished_text(sheet->page, result));
    LIST_EACH (const Device, device, &result->devices) {
        CardStatement statement = burn_card_statement(sheet->page, result, device);
        sheet_box(sheet, statement.tone, "", statement.heading);
        sheet_prose(sheet, TONE_PLAIN, statement.verdict);
        sheet_prose(sheet, TONE_PLAIN, statement.last_readings);
        sheet_prose(sheet, TONE_FAINT, statement.card);
        sheet_box_end(sheet);
    }
}

static void add_memory_errors(Table *table, const json_t *errors) {
    static const char *const keys[] = {"address", "expected", "actual"};
    for (size_t i = 0; i < json_array_size(errors); i++) {
        const json_t *error = json_array_get(errors, i);
        table_add(table, CELL_TEXT, json_get_text(error, "fault"));
        for (size_t k = 0; k < COUNT_OF(keys); k++)
            table_add(table, CELL_CODE, json_get_text(error, keys[k]));
    }
}

static void add_steps(Sheet *sheet, Table *table, const json_t *steps) {
    for (size_t i = 0; i < json_array_size(steps); i++) {
        const json_t *step = json_array_get(steps, i);
        table_add(table, CELL_TEXT, number_text(sheet->arena, json_get_number(step, "step")));
        table_add(table, CELL_CODE, json_get_text(step, "seed"));
        table_add(table, CELL_NUMBER, number_text(sheet->arena, json_get_number(step, "errors")));
        table_add(table, CELL_PROSE, finding_say(sheet->arena, step, "summary"));
    }
}

void section_evidence(Sheet *sheet, const Result *result) {
    for (size_t i = 0; i < result->entries.count; i++) {
        const Entry *entry = &result->entries.items[i];
        const json_t *evidence =
            json_object_get(json_array_get(json_object_get(result->document, "checks"), i), "evidence");
        if (json_array_size(evidence) == 0)
            continue;
        Table steps = table_new(sheet->page, message_of("report.step_columns")),
              cells = table_new(sheet->page, message_of("report.memory_error_columns"));
        add_steps(sheet, &steps, evidence);
        for (size_t m = 0; m < json_array_size(entry->metrics); m++)
            add_memory_errors(&cells, json_object_get(json_array_get(entry->metrics, m), "first"));
        sheet_heading(
            sheet, 3,
            sheet_word(sheet, message_with("report.evidence", "id=%s index=%d", entry->id, entry->device)));
        // The memory test's steps would say the same at greater length.
        sheet_table(sheet, cells.cells.count ? &cells : &steps);
    }
}
