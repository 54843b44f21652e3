// The order of a run's sections, and those that describe the machine.
#include "render/section.h"

#include "base/component.h"
#include "base/json.h"
#include "render/text.h"

const char *device_title(Sheet *sheet, const Device *device) {
    return sheet_word(sheet, message_with("report.device", "index=%d name=%s", device->index, device->name));
}

static void add_libraries(Sheet *sheet, const Result *result) {
    Table table = table_new(sheet->page, message_of("report.stack_columns"));
    for (Component component = 0; component < COMPONENT_COUNT; component++) {
        const json_t *row =
            json_object_get(json_object_get(result->document, "stack"), component_name(component));
        if (!row || (component >= COMPONENT_NVRTC && !json_is_object(row)))
            continue;
        table_add_toned(&table, CELL_TEXT, TONE_STRONG,
                        page_phrase(sheet->page, "title", component_title(component)));
        if (json_is_object(row))
            table_add(&table, CELL_TEXT, stack_version(sheet->page, component, row));
        else
            table_add_toned(&table, CELL_TEXT, TONE_FAINT, sheet_word(sheet, message_of("view.not_found")));
        table_add(&table, CELL_CODE, stack_path(sheet->page, result, json_get_text(row, "path")));
    }
    sheet_table(sheet, &table);
}

static void section_software(Sheet *sheet, const Result *result) {
    if (json_object_size(json_object_get(result->document, "stack")) == 0)
        return;
    sheet_heading(sheet, 2, sheet_word(sheet, message_of("report.stack")));
    add_libraries(sheet, result);
    Table variables = table_new(sheet->page, message_of("report.variable_columns"));
    json_t *environment = json_object_get(result->document, "environment"), *value = NULL;
    const char *key = NULL;
    Strings names = {0};
    json_object_foreach (environment, key, value)
        strings_add(sheet->arena, &names, key);
    strings_sort(&names);
    LIST_EACH (const char *, name, &names) {
        table_add(&variables, CELL_CODE, *name);
        table_add(&variables, CELL_CODE,
                  arena_format(sheet->arena, "\"%s\"", json_get_text(environment, *name)));
    }
    sheet_table(sheet, &variables);
    Table installs = installs_table(sheet->page, result->document);
    if (installs.cells.count)
        sheet_heading(sheet, 3, sheet_word(sheet, message_of("report.installs")));
    sheet_table(sheet, &installs);
}

static void section_cards(Sheet *sheet, const Result *result) {
    bool in_full =
        sheet->page->style.verbose || text_equal(json_get_text(result->document, "command"), "info");
    if (result->devices.count)
        sheet_heading(sheet, 2, sheet_word(sheet, message_of("report.cards")));
    LIST_EACH (const Device, device, &result->devices) {
        Message facts = device_facts(sheet->page, device);
        message_add(&facts, "no_serial", *json_get_text(device->properties, "serial") ? "" : "yes");
        facts.key = "report.identity";
        sheet_heading(sheet, 3, device_title(sheet, device));
        sheet_facts(sheet, sheet_word(sheet, facts));
        facts.key = "view.device_details";
        if (in_full) {
            sheet_heading(sheet, 3, sheet_word(sheet, message_of("report.properties")));
            sheet_facts(sheet, sheet_word(sheet, facts));
        } else if (sheet->markup == MARKUP_HTML) {
            sheet_fold(sheet, sheet_word(sheet, message_of("report.properties")));
            sheet_facts(sheet, sheet_word(sheet, facts));
            sheet_fold_end(sheet);
        }
    }
}

void sections_of_run(Sheet *sheet, const Result *result) {
    section_statement(sheet, result);
    section_findings(sheet, result);
    section_software(sheet, result);
    section_cards(sheet, result);
    section_speed(sheet, result);
    section_timeline(sheet, result);
    section_evidence(sheet, result);
    section_checks(sheet, result);
}
