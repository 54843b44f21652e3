// The order of a comparison's parts, and its verdict in words.
#include "render/compare.h"

#include "base/json.h"
#include "render/columns.h"
#include "render/section.h"
#include "render/text.h"

static const struct {
    const char *heading;
    Table (*table)(const Compared *compared);
} PARTS[] = {
    {"compare.sides_heading", table_of_sides},         {"compare.stack_heading", table_of_stack},
    {"compare.statuses_heading", table_of_statuses},   {"compare.numerics_heading", table_of_numerics},
    {"compare.figures_heading", table_of_figures},     {"compare.cards_heading", table_of_cards},
    {"compare.slower_heading", table_of_slower_cards}, {"compare.unpaired_heading", table_of_unpaired},
};

static const char *percent_of(const Compared *compared, const char *key) {
    return arena_format(compared->arena, "%g", 100 * json_get_number(compared->json, key));
}

// How to read the table of figures.
static const char *method_of(const Compared *compared) {
    bool is_assumed = false, is_overall = false, has_latency = false;
    size_t index = 0, side = 0;
    const json_t *row = NULL, *cell = NULL;
    json_array_foreach (compared_list(compared, "figures"), index, row) {
        has_latency |= json_get_flag(row, "lower_is_better");
        json_array_foreach (json_object_get(row, "cells"), side, cell) {
            is_assumed |= json_get_flag(cell, "assumed");
            is_overall |= json_get_int(cell, "cards", 0) > 1;
        }
    }
    return page_prose(
        compared->page,
        message_with("compare.method", "threshold=%s tests=%d rate=%s noise=%s overall=%s latency=%s",
                     percent_of(compared, "threshold"), json_get_int(compared->json, "tests", 0),
                     percent_of(compared, "false_alarm_rate"),
                     is_assumed ? percent_of(compared, "assumed_noise") : "", is_overall ? "yes" : "",
                     has_latency ? "yes" : ""));
}

static void lay_out(const Compared *compared) {
    Page *page = compared->page;
    for (size_t i = 0; i < COUNT_OF(PARTS); i++) {
        Table table = PARTS[i].table(compared);
        if (table.cells.count == 0)
            continue;
        const char *heading = page_word(page, message_of(PARTS[i].heading));
        bool has_method = PARTS[i].table == table_of_figures && json_get_int(compared->json, "tests", 0) > 0;
        if (compared->sheet) {
            sheet_heading(compared->sheet, 2, heading);
            sheet_prose(compared->sheet, TONE_FAINT, has_method ? method_of(compared) : "");
            sheet_table(compared->sheet, &table);
            continue;
        }
        page_end_line(page);
        page_add(page, TONE_STRONG, heading);
        page_end_line(page);
        render_table(page, &table);
        page_paragraph(page, 0, has_method ? method_of(compared) : "");
    }
}

static void compare_text(Page *page, const Result *result) {
    Compared compared = compared_of(page, NULL, result);
    lay_out(&compared);
    page_end_line(page);
    render_entries(page, result, NO_DEVICE);
}

static void compare_sections(Sheet *sheet, const Result *result) {
    Compared compared = compared_of(sheet->page, sheet, result);
    section_findings(sheet, result);
    lay_out(&compared);
    section_checks(sheet, result);
}

static const char *count_of(const Compared *compared, const char *outcome) {
    int count = 0;
    for (size_t side = 0; side < compared->sides; side++)
        count +=
            MAX_OF(0, MIN_OF(json_get_int(json_array_get(compared_list(compared, "sides"), side), outcome, 0),
                             1 << 20));
    return arena_format(compared->arena, "%d", count);
}

static const char *ids_with(Arena *arena, const Result *result, Status status) {
    Strings ids = {0};
    LIST_EACH (const Entry, entry, &result->entries)
        if (entry->status == status && (status != STATUS_SKIP || entry->required))
            strings_add_once(arena, &ids, entry->id);
    return strings_join(arena, &ids, ", ");
}

static const char *compare_verdict(Page *page, const Result *result) {
    Compared compared = compared_of(page, NULL, result);
    Strings failing = {0};
    for (size_t side = 0; side < compared.sides; side++) {
        const json_t *json = json_array_get(compared_list(&compared, "sides"), side);
        if (!text_equal(json_get_text(json, "verdict"), "PASS"))
            strings_add(&page->arena, &failing,
                        arena_format(&page->arena, "%s (%s)", json_get_text(json, "label"),
                                     json_get_text(json, "verdict")));
    }
    const char *failed = ids_with(&page->arena, result, STATUS_FAIL),
               *doubtful = count_of(&compared, "doubtful");
    return page_prose(page, message_with(result->verdict == VERDICT_PASS   ? "compare.verdict_pass"
                                         : result->verdict != VERDICT_FAIL ? "compare.verdict_open"
                                         : *failed                         ? "compare.verdict_fail"
                                                                           : "compare.verdict_strict",
                                         "failed=%s open=%s warnings=%s sides=%s tests=%s slower=%s "
                                         "faster=%s same=%s inconclusive=%s doubtful=%s",
                                         failed, ids_with(&page->arena, result, STATUS_SKIP),
                                         ids_with(&page->arena, result, STATUS_WARN),
                                         strings_join(&page->arena, &failing, ", "),
                                         json_get_int(compared.json, "tests", 0) ? "yes" : "",
                                         count_of(&compared, "slower"), count_of(&compared, "faster"),
                                         count_of(&compared, "same"), count_of(&compared, "inconclusive"),
                                         text_equal(doubtful, "0") ? "" : doubtful));
}

const CommandView compare_view = {.command = "compare",
                                  .verdict = compare_verdict,
                                  .text = compare_text,
                                  .sections = compare_sections,
                                  .rows = csv_of_comparison};
