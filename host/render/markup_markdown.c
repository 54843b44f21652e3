// CommonMark with GitHub's tables.
#include "render/escape.h"
#include "render/markup.h"

#include <string.h>

static void enclose(Text *out, const char *mark, const char *text) {
    text_add(out, mark);
    escape_markdown(out, text);
    text_add(out, mark);
}

static void heading(Text *out, int level, const char *text) {
    text_add_format(out, "%.*s ", level, "######");
    escape_markdown(out, text);
    text_add(out, "\n\n");
}

static void paragraph(Text *out, Tone tone, const char *text) {
    enclose(out, tone == TONE_STRONG ? "**" : "", text);
    text_add(out, "\n\n");
}

// Indented, since no content can end such a block early, as it could a fence.
static void commands(Text *out, const Strings *lines) {
    LIST_EACH (const char *, line, lines) {
        text_add(out, "    ");
        text_add_printable(out, *line);
        text_add(out, "\n");
    }
    text_add(out, "\n");
}

static void box(Text *out, Tone tone, const char *badge, const char *title) {
    (void)tone;
    text_add(out, "**");
    escape_markdown(out, badge);
    text_add(out, *badge && *title ? " " : "");
    escape_markdown(out, title);
    text_add(out, "**\n\n");
}

static void fold(Text *out, const char *title) {
    text_add(out, "<details><summary>");
    escape_xml(out, title);
    text_add(out, "</summary>\n\n");
}

static void add_cell(Text *out, Arena *arena, const Cell *cell) {
    text_add(out, "| ");
    if (cell->kind == CELL_CODE && *cell->text && !strpbrk(cell->text, "`|<")) {
        text_add(out, "`");
        text_add_printable(out, cell->text);
        text_add(out, "`");
    } else if (cell->kind == CELL_PROSE) {
        Strings lines = strings_split(arena, cell->text, '\n');
        for (size_t i = 0; i < lines.count; i++) {
            text_add(out, i ? "<br>" : "");
            escape_markdown(out, lines.items[i]);
        }
    } else if (cell->kind != CELL_FIGURE) {
        bool stands_out = *cell->text && (cell->tone == TONE_BAD || cell->tone == TONE_DOUBTFUL);
        enclose(out, stands_out ? "**" : "", cell->text);
    }
    text_add(out, " ");
}

static void table(Text *out, const Table *content) {
    size_t columns = content->titles.count;
    LIST_EACH (const char *, title, &content->titles)
        add_cell(out, content->arena, &(Cell){.text = *title});
    text_add(out, "|\n");
    for (size_t i = 0; i < columns; i++)
        text_add(out, content->cells.items[i].kind == CELL_NUMBER ? "|--:" : "|---");
    text_add(out, "|\n");
    for (size_t row = 0; columns && row < content->cells.count; row += columns) {
        for (size_t i = 0; i < columns; i++)
            add_cell(out, content->arena, &content->cells.items[row + i]);
        text_add(out, "|\n");
    }
    text_add(out, "\n");
}

static void facts(Text *out, const Strings *pairs) {
    for (size_t i = 0; i < pairs->count; i++) {
        text_add(out, i % 2 ? ": " : "- ");
        escape_markdown(out, pairs->items[i]);
        text_add(out, i % 2 ? "\n" : "");
    }
    text_add(out, "\n");
}

const MarkupSyntax markup_markdown = {.heading = heading,
                                      .paragraph = paragraph,
                                      .commands = commands,
                                      .box = box,
                                      .box_end = "",
                                      .fold = fold,
                                      .fold_end = "</details>\n\n",
                                      .table = table,
                                      .facts = facts};
