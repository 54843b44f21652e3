#include "render/section.h"

#include "base/json.h"
#include "render/text.h"

static const char *name_of(Sheet *sheet, const Entry *entry) {
    return entry->device == NO_DEVICE
               ? entry->id
               : sheet_word(sheet, message_with("view.on_gpu", "id=%s index=%d", entry->id, entry->device));
}

static bool asks_for_action(const Result *result, const Entry *entry) {
    return entry->status >= STATUS_WARN ||
           (entry->status == STATUS_SKIP && *entry->fix && result->verdict != VERDICT_PASS &&
            holds_up_the_verdict(result, entry));
}

static void add_finding(Sheet *sheet, const Entry *entry, const Entry *previous) {
    Entry said = entry_say(sheet->arena, entry);
    sheet_box(sheet, tone_of_status(entry->status), status_name(entry->status), name_of(sheet, entry));
    sheet_prose(sheet, TONE_PLAIN, said.summary);
    if (*entry->fix && previous && text_equal(entry->fix, previous->fix)) {
        sheet_prose(sheet, TONE_FAINT, sheet_word(sheet, message_of("report.same_fix")));
    } else if (*entry->fix) {
        sheet_prose(sheet, TONE_STRONG, sheet_word(sheet, message_of("report.fix")));
        sheet_prose(sheet, TONE_PLAIN, said.fix);
    }
    sheet_box_end(sheet);
}

void section_findings(Sheet *sheet, const Result *result) {
    static const Status order[] = {STATUS_FAIL, STATUS_WARN, STATUS_SKIP};
    const Entry *previous = NULL;
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        LIST_EACH (const Entry, entry, &result->entries) {
            if (entry->status != order[i] || !asks_for_action(result, entry))
                continue;
            if (!previous)
                sheet_heading(sheet, 2, sheet_word(sheet, message_of("report.findings")));
            add_finding(sheet, entry, previous);
            previous = entry;
        }
    }
}

static const char *gpu_of(Sheet *sheet, const Result *result, const Entry *entry) {
    bool goes_without_saying = result->devices.count == 1 && result->devices.items[0].index == entry->device;
    return entry->device == NO_DEVICE || goes_without_saying
               ? ""
               : arena_format(sheet->arena, "%d", entry->device);
}

static Table table_of_checks(Sheet *sheet, const Result *result, bool skipped) {
    Table table =
        table_new(sheet->page, message_of(skipped ? "report.untested_columns" : "report.check_columns"));
    LIST_EACH (const Entry, entry, &result->entries) {
        if ((entry->status == STATUS_SKIP) != skipped)
            continue;
        table_add_status(&table, entry->status);
        table_add(&table, CELL_CODE, entry->id);
        table_add(&table, CELL_TEXT, gpu_of(sheet, result, entry));
        if (skipped)
            table_add(&table, CELL_TEXT,
                      sheet_word(sheet, message_of(entry->required ? "view.yes" : "view.no")));
        table_add(&table, CELL_PROSE, entry_say(sheet->arena, entry).summary);
    }
    return table;
}

static const char *selected(Sheet *sheet, const Result *result, const char *key) {
    Strings terms = json_get_strings(sheet->arena, json_object_get(result->document, "selection"), key);
    return strings_join(sheet->arena, &terms, ", ");
}

void section_checks(Sheet *sheet, const Result *result) {
    Table tested = table_of_checks(sheet, result, false), untested = table_of_checks(sheet, result, true);
    const char *limits =
        sheet_word(sheet, message_with("report.limits", "only=%s skip=%s burn=%s",
                                       selected(sheet, result, "only"), selected(sheet, result, "skip"),
                                       json_object_get(result->document, "burn") ? "yes" : ""));
    if (tested.cells.count)
        sheet_heading(sheet, 2, sheet_word(sheet, message_of("report.tested")));
    sheet_table(sheet, &tested);
    if (untested.cells.count || *limits)
        sheet_heading(sheet, 2, sheet_word(sheet, message_of("report.untested")));
    sheet_table(sheet, &untested);
    sheet_prose(sheet, TONE_PLAIN, limits);
}
