#include "render/fleet.h"

#include "base/hostlist.h"
#include "base/json.h"
#include "render/text.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDEST_CELL = 32, // in a terminal; a longer list of nodes gets a line of its own
    MOST_FINDINGS_IN_A_ROW = 3,
    MOST_UNFOLDED = 24
};

// The worst first.
static const struct {
    const char *name, *argument;
    Tone tone;
} states[] = {{"FAIL", "failed", TONE_BAD},
              {"MISSING", "missing", TONE_BAD},
              {"INCOMPLETE", "incomplete", TONE_DOUBTFUL},
              {"WARN", "warned", TONE_DOUBTFUL},
              {"PASS", "passed", TONE_GOOD}};

// A state that a later version adds counts as incomplete.
static size_t rank_of(const char *state) {
    for (size_t i = 0; i < COUNT_OF(states); i++)
        if (text_equal(states[i].name, state))
            return i;
    return 2;
}

const json_t *fleet_list(const Result *result, const char *key) {
    return json_object_get(json_object_get(result->document, "fleet"), key);
}

static const char *gpus_of(Arena *arena, const json_t *node) {
    Strings kinds = {0};
    const char *name = NULL;
    json_t *count = NULL;
    json_object_foreach (json_object_get(node, "gpus"), name, count)
        *LIST_ADD(arena, &kinds) = arena_format(arena, "%.0f x %s", json_number_value(count), name);
    return strings_join(arena, &kinds, ", ");
}

static const char *version_of_node(const json_t *node, const char *component) {
    const json_t *stack = json_object_get(node, "stack");
    return json_is_null(json_object_get(stack, component)) ? "-" : json_get_text(stack, component);
}

static const char *commands_of(Page *page, const json_t *node) {
    const json_t *results = json_object_get(node, "results");
    Strings commands = {0};
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *each = json_array_get(results, i);
        const char *command = arena_format(&page->arena, "%s%s", json_get_text(each, "command"),
                                           json_get_flag(each, "quick") ? " --quick" : "");
        strings_add_once(&page->arena, &commands,
                         json_get_flag(each, "partial")
                             ? page_word(page, message_with("fleet.in_part", "command=%s", command))
                             : command);
    }
    strings_sort(&commands);
    return strings_join(&page->arena, &commands, ", ");
}

// "fleet.failed.cublas.gemm" reads "cublas.gemm".
static const char *findings_of(Arena *arena, const json_t *node, size_t most) {
    static const char *const prefixes[] = {"fleet.failed.", "fleet.warned.", "fleet.incomplete.", "fleet."};
    const json_t *findings = json_object_get(node, "findings");
    Strings ids = {0};
    for (size_t i = 0; i < json_array_size(findings) && i <= most; i++) {
        const char *id = json_get_text(json_array_get(findings, i), "id");
        size_t prefix = 0;
        while (prefix < COUNT_OF(prefixes) && !text_starts_with(id, prefixes[prefix]))
            prefix++;
        if (!text_equal(id, "fleet.missing"))
            *LIST_ADD(arena, &ids) =
                i == most ? "..." : id + (prefix < COUNT_OF(prefixes) ? strlen(prefixes[prefix]) : 0);
    }
    return strings_join(arena, &ids, ", ");
}

static FleetRow row_of(Page *page, const json_t *node, size_t most_findings) {
    const char *state = json_get_text(node, "state");
    return (FleetRow){.tone = states[rank_of(state)].tone,
                      .cells = {[FLEET_STATE] = state,
                                [FLEET_NODES] = json_get_text(node, "name"),
                                [FLEET_GPUS] = gpus_of(&page->arena, node),
                                [FLEET_DRIVER] = version_of_node(node, "driver"),
                                [FLEET_RUNTIME] = version_of_node(node, "runtime"),
                                [FLEET_CUDNN] = version_of_node(node, "cudnn"),
                                [FLEET_RAN] = commands_of(page, node),
                                [FLEET_FINDINGS] = findings_of(&page->arena, node, most_findings)}};
}

static int compare_cells(const FleetRow *first, const FleetRow *second) {
    int order = 0;
    for (FleetColumn column = 0; column < FLEET_COLUMNS && !order; column++)
        order = column == FLEET_NODES ? 0 : strcmp(first->cells[column], second->cells[column]);
    return order;
}

static int alike_together(const void *a, const void *b) {
    const FleetRow *first = a, *second = b;
    int order = compare_cells(first, second);
    return order ? order : hostlist_compare(first->cells[FLEET_NODES], second->cells[FLEET_NODES]);
}

static int worst_first(const void *a, const void *b) {
    const FleetRow *first = a, *second = b;
    int order = (int)rank_of(first->cells[FLEET_STATE]) - (int)rank_of(second->cells[FLEET_STATE]);
    return order ? order : hostlist_compare(first->names.items[0], second->names.items[0]);
}

FleetRows fleet_rows(Page *page, const Result *result, bool folded) {
    const json_t *nodes = fleet_list(result, "nodes");
    size_t count = json_array_size(nodes);
    FleetRows rows = {.items = arena_alloc(&page->arena, count * sizeof(FleetRow))};
    for (size_t i = 0; i < count; i++)
        rows.items[i] = row_of(page, json_array_get(nodes, i), folded ? MOST_FINDINGS_IN_A_ROW : SIZE_MAX);
    qsort(rows.items, count, sizeof(FleetRow), alike_together);
    for (size_t i = 0; i < count; i++) {
        const char *name = rows.items[i].cells[FLEET_NODES];
        if (!folded || count <= MOST_UNFOLDED || rows.count == 0 ||
            compare_cells(&rows.items[rows.count - 1], &rows.items[i]) != 0)
            rows.items[rows.count++] = rows.items[i];
        *LIST_ADD(&page->arena, &rows.items[rows.count - 1].names) = name;
    }
    qsort(rows.items, rows.count, sizeof(FleetRow), worst_first);
    LIST_EACH (FleetRow, row, &rows)
        row->cells[FLEET_NODES] = hostlist_fold(&page->arena, &row->names);
    return rows;
}

static size_t width_of(const char *text) {
    return text_columns(text, strlen(text));
}

static const char *cell_in_terminal(Page *page, const FleetRow *row, FleetColumn column) {
    return column == FLEET_NODES && row->names.count > 1 && width_of(row->cells[column]) > WIDEST_CELL
               ? page_word(page, message_with("fleet.node_count", "count=%zu", row->names.count))
               : row->cells[column];
}

static void add_row(Page *page, const FleetRow *row, const size_t *starts) {
    for (FleetColumn column = 0; column < FLEET_COLUMNS; column++) {
        if (!*row->cells[column])
            continue;
        page_tab(page, starts[column]);
        page_add(page, column == FLEET_STATE || row->tone == TONE_STRONG ? row->tone : TONE_PLAIN,
                 cell_in_terminal(page, row, column));
    }
    page_end_line(page);
    if (cell_in_terminal(page, row, FLEET_NODES) != row->cells[FLEET_NODES])
        page_paragraph(page, starts[FLEET_NODES], row->cells[FLEET_NODES]);
}

static void add_table(Page *page, const FleetRows *rows) {
    Strings titles = strings_split(&page->arena, page_word(page, message_of("fleet.columns")), '|');
    FleetRow heading = {.tone = TONE_STRONG};
    size_t starts[FLEET_COLUMNS + 1] = {0};
    for (FleetColumn column = 0; column < FLEET_COLUMNS; column++) {
        size_t width = 0;
        LIST_EACH (const FleetRow, row, rows)
            width = MAX_OF(width_of(cell_in_terminal(page, row, column)), width);
        heading.cells[column] = width && column < titles.count ? titles.items[column] : "";
        starts[column + 1] =
            starts[column] + (width ? MAX_OF(width, width_of(heading.cells[column])) + 2 : 0);
    }
    add_row(page, &heading, starts);
    LIST_EACH (const FleetRow, row, rows)
        add_row(page, row, starts);
}

static void fleet_text(Page *page, const Result *result) {
    FleetRows rows = fleet_rows(page, result, !page->style.verbose);
    if (rows.count) {
        page_end_line(page);
        add_table(page, &rows);
    }
    page_end_line(page);
    render_entries(page, result, NO_DEVICE);
}

static const char *count_text(Page *page, size_t count) {
    return count ? arena_format(&page->arena, "%zu", count) : "";
}

static const char *fleet_verdict(Page *page, const Result *result) {
    const json_t *nodes = fleet_list(result, "nodes");
    size_t counts[COUNT_OF(states)] = {0};
    const char *first = "", *last = "";
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        const json_t *node = json_array_get(nodes, i), *results = json_object_get(node, "results");
        counts[rank_of(json_get_text(node, "state"))]++;
        for (size_t j = 0; j < json_array_size(results); j++) {
            const char *time = json_get_text(json_array_get(results, j), "time");
            first = !*first || strcmp(time, first) < 0 ? time : first;
            last = strcmp(time, last) > 0 ? time : last;
        }
    }
    Message message =
        message_with("fleet.verdict", "sound=%zu count=%zu refused=%s first=%s last=%s strict=%s",
                     counts[rank_of("PASS")] + counts[rank_of("WARN")], json_array_size(nodes),
                     count_text(page, json_array_size(fleet_list(result, "refused"))), first,
                     text_equal(first, last) ? "" : last,
                     json_get_flag(result->document, "strict") && counts[rank_of("WARN")] ? "yes" : "");
    for (size_t i = 0; i < COUNT_OF(states); i++)
        message_add(&message, states[i].argument, count_text(page, counts[i]));
    return page_prose(page, message);
}

// One row for each node, and one for each file that was refused.
static Table fleet_csv(Page *page, const Result *result) {
    static const char titles[] = "state,node,gpus,driver,runtime,cudnn,ran,findings";
    Table table = {.arena = &page->arena, .titles = strings_split(&page->arena, titles, ',')};
    FleetRows rows = fleet_rows(page, result, false);
    LIST_EACH (const FleetRow, row, &rows)
        for (FleetColumn column = 0; column < FLEET_COLUMNS; column++)
            table_add(&table, CELL_TEXT, text_equal(row->cells[column], "-") ? "" : row->cells[column]);
    const json_t *refused = fleet_list(result, "refused");
    for (size_t i = 0; i < json_array_size(refused); i++) {
        const char *cells[FLEET_COLUMNS] = {
            [FLEET_STATE] = "REFUSED", [FLEET_FINDINGS] = json_get_text(json_array_get(refused, i), "error")};
        for (FleetColumn column = 0; column < FLEET_COLUMNS; column++)
            table_add(&table, CELL_TEXT, cells[column]);
    }
    return table;
}

const CommandView fleet_view = {.command = "fleet",
                                .verdict = fleet_verdict,
                                .text = fleet_text,
                                .sections = fleet_sections,
                                .rows = fleet_csv};
