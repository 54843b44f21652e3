// The table of `doctor --all`, and of `env`, whose rows have no status.
#include "render/text.h"

#include "base/json.h"

#include <string.h>

typedef enum {
    COLUMN_STATUS,
    COLUMN_NAME,
    COLUMN_CUDA,
    COLUMN_ORIGIN,
    COLUMN_ACTIVE,
    COLUMN_REMARK,
    COLUMN_PLACE,
    COLUMN_COUNT,
} Column;

typedef struct {
    const char *cells[COLUMN_COUNT];
} Line;

static const char *name_of(Page *page, const json_t *row) {
    const char *version = json_get_text(row, "version");
    return arena_format(&page->arena, "%s %s",
                        text_equal(json_get_text(row, "kind"), "cudnn") ? "cuDNN" : "CUDA",
                        *version ? version : page_word(page, message_of("view.unknown_version")));
}

static const char *finding_ids(Page *page, const json_t *row) {
    Strings ids = {0};
    size_t index = 0;
    json_t *finding = NULL;
    json_array_foreach (json_object_get(row, "findings"), index, finding)
        strings_add(&page->arena, &ids, json_get_text(finding, "id"));
    return strings_join(&page->arena, &ids, ", ");
}

static const char *pairing(Page *page, const json_t *row) {
    const json_t *cudnn = json_object_get(row, "cudnn");
    if (!cudnn)
        return json_get_flag(row, "complete") ? "" : page_word(page, message_of("installs.incomplete"));
    return json_is_object(cudnn)
               ? page_word(page, message_with("installs.gets", "version=%s", json_get_text(cudnn, "version")))
               : page_word(page, message_of("installs.gets_none"));
}

// The simulator's files lie deep in the build folder, so they are shown from the made-up machine's root.
static const char *place_of(const Page *page, const json_t *document, const json_t *row) {
    static const char PROFILES[] = "/sim/profiles/";
    const char *folder = json_get_text(row, "folder"), *profiles = strstr(folder, PROFILES);
    const char *inner = profiles ? strchr(profiles + strlen(PROFILES), '/') : NULL;
    return inner && json_get_flag(document, "simulated") && !page->style.verbose ? inner : folder;
}

static Line line_of(Page *page, const json_t *document, const json_t *row) {
    const char *status = json_get_text(row, "status");
    int cuda = json_get_int(row, "cuda", 0);
    return (Line){{
        [COLUMN_STATUS] = status,
        [COLUMN_NAME] = name_of(page, row),
        [COLUMN_CUDA] = cuda ? arena_format(&page->arena, "%d", cuda) : "?",
        [COLUMN_ORIGIN] = page_phrase(page, "origin", json_get_text(row, "origin")),
        [COLUMN_ACTIVE] = json_get_flag(row, "active") ? page_word(page, message_of("view.yes")) : "",
        [COLUMN_REMARK] = *status ? finding_ids(page, row) : pairing(page, row),
        [COLUMN_PLACE] = place_of(page, document, row),
    }};
}

static Line heading(Page *page) {
    Strings titles = strings_split(&page->arena, page_word(page, message_of("installs.columns")), '|');
    Line line;
    for (Column column = 0; column < COLUMN_COUNT; column++)
        line.cells[column] = column < titles.count ? titles.items[column] : "";
    return line;
}

static Tone tone_of(const Line *line, Column column) {
    return column == COLUMN_STATUS ? tone_of_status(status_named(line->cells[column])) : TONE_PLAIN;
}

// The first line is the heading. A column that has nothing under it is left out.
static void render_table(Page *page, const Line *lines, size_t count) {
    size_t widths[COLUMN_COUNT] = {0};
    for (Column column = 0; column < COLUMN_COUNT; column++)
        for (size_t i = count; i-- > 0 && (i || widths[column]);) {
            const char *cell = lines[i].cells[column];
            widths[column] = MAX_OF(widths[column], text_columns(cell, strlen(cell)));
        }
    for (size_t i = 0; i < count; i++) {
        size_t start = 0;
        for (Column column = 0; column < COLUMN_COUNT; column++) {
            if (widths[column] && *lines[i].cells[column]) {
                page_tab(page, start);
                page_add(page, i ? tone_of(&lines[i], column) : TONE_STRONG, lines[i].cells[column]);
            }
            start += widths[column] ? widths[column] + 2 : 0;
        }
        page_end_line(page);
    }
}

// Faults are among the result's entries, but the reason why something was not tested is only in its row.
static void render_skips(Page *page, const json_t *row) {
    size_t index = 0;
    json_t *finding = NULL;
    json_array_foreach (json_object_get(row, "findings"), index, finding)
        if (status_named(json_get_text(finding, "status")) == STATUS_SKIP)
            page_paragraph(
                page, 0,
                page_word(page, message_with("installs.untested", "name=%s summary=%s", name_of(page, row),
                                             finding_say(&page->arena, finding, "summary"))));
}

Table installs_table(Page *page, const json_t *document) {
    const json_t *rows = json_object_get(document, "installs");
    Table table = table_new(page, message_of("installs.columns"));
    for (size_t i = 0; i < json_array_size(rows); i++) {
        Line line = line_of(page, document, json_array_get(rows, i));
        for (Column column = 0; column < COLUMN_COUNT; column++) {
            CellKind kind = column == COLUMN_PLACE ? CELL_CODE : CELL_TEXT;
            table_add_toned(&table, column == COLUMN_STATUS ? CELL_BADGE : kind, tone_of(&line, column),
                            line.cells[column]);
        }
    }
    return table;
}

void render_installs(Page *page, const json_t *document) {
    const json_t *rows = json_object_get(document, "installs");
    size_t count = json_array_size(rows);
    if (!rows)
        return;
    if (page->text.length)
        page_end_line(page);
    Line *lines = arena_alloc(&page->arena, (count + 1) * sizeof *lines);
    lines[0] = heading(page);
    for (size_t i = 0; i < count; i++)
        lines[i + 1] = line_of(page, document, json_array_get(rows, i));
    if (count)
        render_table(page, lines, count + 1);
    else
        page_paragraph(page, 0, page_word(page, message_of("installs.none")));
    for (size_t i = 0; i < count; i++)
        render_skips(page, json_array_get(rows, i));
    page_end_line(page);
}
