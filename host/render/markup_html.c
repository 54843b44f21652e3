#include "render/escape.h"
#include "render/markup.h"

const char *tone_class(Tone tone) {
    static const char *const classes[] = {
        [TONE_PLAIN] = "plain", [TONE_STRONG] = "strong",     [TONE_FAINT] = "faint",
        [TONE_GOOD] = "good",   [TONE_DOUBTFUL] = "doubtful", [TONE_BAD] = "bad"};
    return classes[tone];
}

static void enclose(Text *out, const char *before, const char *text, const char *after) {
    text_add(out, before);
    escape_xml(out, text);
    text_add(out, after);
}

static void heading(Text *out, int level, const char *text) {
    text_add_format(out, "<h%d>", level);
    escape_xml(out, text);
    text_add_format(out, "</h%d>\n", level);
}

static void paragraph(Text *out, Tone tone, const char *text) {
    text_add_format(out, "<p class=\"%s\"", tone_class(tone));
    enclose(out, ">", text, "</p>\n");
}

static void commands(Text *out, const Strings *lines) {
    text_add(out, "<pre>");
    LIST_EACH (const char *, line, lines)
        enclose(out, "", *line, "\n");
    text_add(out, "</pre>\n");
}

static void badge(Text *out, Tone tone, const char *text) {
    text_add_format(out, "<b class=\"badge %s\"", tone_class(tone));
    enclose(out, ">", text, "</b>");
}

static void box(Text *out, Tone tone, const char *word, const char *title) {
    text_add_format(out, "<div class=\"box %s\"><p class=\"title\">", tone_class(tone));
    if (*word)
        badge(out, tone, word);
    enclose(out, " ", title, "</p>\n");
}

static void fold(Text *out, const char *title) {
    enclose(out, "<details><summary>", title, "</summary>\n");
}

static const char *const KIND_CLASSES[] = {
    [CELL_TEXT] = "text",     [CELL_PROSE] = "prose", [CELL_CODE] = "code",
    [CELL_NUMBER] = "number", [CELL_BADGE] = "word",  [CELL_FIGURE] = "figure"};

static void add_cell(Text *out, Arena *arena, const Cell *cell, const char *title) {
    text_add_format(out, "<td class=\"%s %s\"", KIND_CLASSES[cell->kind], tone_class(cell->tone));
    // A phone has no room for columns, and shows each value after its title.
    enclose(out, " data-title=\"", title, "\">");
    if (cell->kind == CELL_FIGURE) {
        text_add(out, cell->text);
    } else if (cell->kind == CELL_BADGE && *cell->text) {
        badge(out, cell->tone, cell->text);
    } else if (cell->kind == CELL_PROSE) {
        Strings lines = strings_split(arena, cell->text, '\n');
        for (size_t i = 0; i < lines.count; i++)
            enclose(out, i ? "<br>" : "", lines.items[i], "");
    } else {
        escape_xml(out, cell->text);
    }
    text_add(out, "</td>");
}

static void table(Text *out, const Table *content) {
    size_t columns = content->titles.count;
    text_add(out, "<div class=\"table\"><table><thead><tr>");
    for (size_t i = 0; i < columns; i++) {
        text_add_format(out, "<th scope=\"col\" class=\"%s\"", KIND_CLASSES[content->cells.items[i].kind]);
        enclose(out, ">", content->titles.items[i], "</th>");
    }
    text_add(out, "</tr></thead><tbody>\n");
    for (size_t row = 0; columns && row < content->cells.count; row += columns) {
        text_add(out, "<tr>");
        for (size_t i = 0; i < columns; i++)
            add_cell(out, content->arena, &content->cells.items[row + i], content->titles.items[i]);
        text_add(out, "</tr>\n");
    }
    text_add(out, "</tbody></table></div>\n");
}

static void facts(Text *out, const Strings *pairs) {
    text_add(out, "<dl>\n");
    for (size_t i = 0; i < pairs->count; i += 2) {
        enclose(out, "<div><dt>", pairs->items[i], "</dt>");
        enclose(out, "<dd>", pairs->items[i + 1], "</dd></div>\n");
    }
    text_add(out, "</dl>\n");
}

const MarkupSyntax markup_html = {.heading = heading,
                                  .paragraph = paragraph,
                                  .commands = commands,
                                  .box = box,
                                  .box_end = "</div>\n",
                                  .fold = fold,
                                  .fold_end = "</details>\n",
                                  .table = table,
                                  .facts = facts};
