#include "render/format.h"

#include "base/json.h"
#include "render/text.h"

static void render_json(Page *page, const Result *result) {
    json_add_line(&page->text, result->document, true);
}

static const struct {
    const char *name, *ending;
    void (*render)(Page *page, const Result *result);
} formats[FORMAT_COUNT] = {
    [FORMAT_TEXT] = {"text", ".txt", render_text},      [FORMAT_HTML] = {"html", ".html", render_html},
    [FORMAT_MARKDOWN] = {"md", ".md", render_markdown}, [FORMAT_JUNIT] = {"junit", ".xml", render_junit},
    [FORMAT_CSV] = {"csv", ".csv", render_csv},         [FORMAT_JSON] = {"json", ".json", render_json},
};

Format format_named(const char *name) {
    Format format = 0;
    while (format < FORMAT_COUNT && !text_equal(formats[format].name, name))
        format++;
    return format;
}

Format format_of_path(const char *path) {
    Arena arena = {0};
    Format format = FORMAT_COUNT - 1;
    while (format > FORMAT_TEXT && !text_ends_with(arena_lower(&arena, path), formats[format].ending))
        format--;
    arena_free(&arena);
    return format;
}

void render_as(Page *page, Format format, const Result *result) {
    formats[format].render(page, result);
}
