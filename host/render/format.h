// A result in each of the formats that docs/reports.md describes.
#pragma once

#include "render/page.h"
#include "result/result.h"

typedef enum {
    FORMAT_TEXT,
    FORMAT_HTML,
    FORMAT_MARKDOWN,
    FORMAT_JUNIT,
    FORMAT_CSV,
    FORMAT_JSON,
    FORMAT_COUNT,
} Format;

// As --format takes it. FORMAT_COUNT for an unknown name.
Format format_named(const char *name);
// By the ending of a file's name; text for any other.
Format format_of_path(const char *path);

// Adds the whole report to an empty page. Only text has colours and wraps.
void render_as(Page *page, Format format, const Result *result);

void render_html(Page *page, const Result *result);
void render_markdown(Page *page, const Result *result);
void render_junit(Page *page, const Result *result);
void render_csv(Page *page, const Result *result);
