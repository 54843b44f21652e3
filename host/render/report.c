// What every HTML and Markdown report has, around the sections of its command.
#include "render/format.h"

#include "base/embedded.h"
#include "base/json.h"
#include "render/escape.h"
#include "render/text.h"
#include "render/view.h"
#include "result/verdict.h"
#include "words/duration.h"
#include "words/language.h"

#include <math.h>
#include <string.h>

static const char *host_text(const Result *result, const char *key) {
    return json_get_text(json_object_get(result->document, "host"), key);
}

static const char *title_of(Sheet *sheet, const Result *result) {
    return sheet_word(sheet,
                      message_with("report.title", "command=%s host=%s",
                                   json_get_text(result->document, "command"), host_text(result, "name")));
}

static const char *verdict_label(Sheet *sheet, const Result *result) {
    return arena_format(sheet->arena, "%s%s", verdict_name(result->verdict),
                        result_is_simulated(result) ? " (SIMULATED)" : "");
}

static const char *time_text(Sheet *sheet, const Result *result) {
    const char *time = json_get_text(result->document, "time");
    bool is_usual = strlen(time) == strlen("2026-01-31T23:59:59Z") && time[10] == 'T' && time[19] == 'Z';
    return is_usual ? arena_format(sheet->arena, "%.10s %.8s UTC", time, time + 11) : time;
}

static void add_opening(Sheet *sheet, const Result *result) {
    Strings subjects = {0};
    LIST_EACH (const Device, device, &result->devices)
        if (*device->name)
            strings_add_once(sheet->arena, &subjects, device->name);
    strings_add(sheet->arena, &subjects, time_text(sheet, result));
    sheet_heading(sheet, 1, title_of(sheet, result));
    sheet_prose(sheet, TONE_FAINT, strings_join(sheet->arena, &subjects, ", "));
    if (result_is_simulated(result))
        sheet_prose(sheet, TONE_DOUBTFUL, sheet_word(sheet, message_of("view.simulated")));
    sheet_box(sheet, tone_of_verdict(result->verdict), "", verdict_label(sheet, result));
    sheet_prose(sheet, TONE_PLAIN, view_of(result).verdict(sheet->page, result));
    sheet_box_end(sheet);
}

static void add_closing(Sheet *sheet, const Result *result) {
    const json_t *document = result->document;
    double seconds = json_get_number(document, "seconds"), seed = json_get_number(document, "seed");
    Message about = message_with(
        "report.about_facts",
        "version=%s command=%s time=%s seconds=%s seed=%s host=%s os=%s release=%s architecture=%s",
        json_get_text(json_object_get(document, "tool"), "version"), json_get_text(document, "command"),
        time_text(sheet, result), seconds >= 0 ? duration_text(sheet->arena, seconds) : "",
        isnan(seed) ? "" : arena_format(sheet->arena, "%.0f", seed), host_text(result, "name"),
        host_text(result, "os"), host_text(result, "release"), host_text(result, "architecture"));
    message_add(&about, "journal", json_get_text(document, "journal"));
    message_add(&about, "strict", json_get_flag(document, "strict") ? "yes" : "");
    sheet_heading(sheet, 2, sheet_word(sheet, message_of("report.about")));
    sheet_facts(sheet, sheet_word(sheet, about));
    if (json_get_flag(document, "redacted"))
        sheet_prose(sheet, TONE_FAINT, sheet_word(sheet, message_of("report.redacted")));
    if (result_is_simulated(result))
        sheet_prose(sheet, TONE_FAINT, sheet_word(sheet, message_of("view.simulated")));
}

void render_markdown(Page *page, const Result *result) {
    Sheet sheet = sheet_on(page, MARKUP_MARKDOWN);
    add_opening(&sheet, result);
    view_of(result).sections(&sheet, result);
    add_closing(&sheet, result);
}

static void add_head(Sheet *sheet, const Result *result) {
    Text *out = &sheet->page->text;
    text_add_format(out, "<!DOCTYPE html>\n<html lang=\"%s\">\n<head>\n<meta charset=\"utf-8\">\n",
                    language_code(language_chosen()));
    // A second fence behind the escaping: the browser itself refuses every script and request.
    text_add(out, "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
                  "'unsafe-inline'\">\n<meta name=\"viewport\" content=\"width=device-width, "
                  "initial-scale=1\">\n<title>");
    escape_xml(out,
               arena_format(sheet->arena, "%s: %s", verdict_label(sheet, result), title_of(sheet, result)));
    text_add_format(out, "</title>\n<style>\n%s", embedded_find("host/render/report.css")->data);
    // One printed sheet of many must not pass for a measurement.
    if (result_is_simulated(result))
        text_add(out, "@page { @top-center { content: \"SIMULATED\"; font: bold 10pt sans-serif; } }\n");
    text_add(out, "</style>\n</head>\n");
}

void render_html(Page *page, const Result *result) {
    Sheet sheet = sheet_on(page, MARKUP_HTML);
    add_head(&sheet, result);
    text_add(&page->text, "<body>\n<header>\n");
    add_opening(&sheet, result);
    text_add(&page->text, "</header>\n<main>\n");
    view_of(result).sections(&sheet, result);
    text_add(&page->text, "</main>\n<footer>\n");
    add_closing(&sheet, result);
    text_add(&page->text, "</footer>\n</body>\n</html>\n");
}
