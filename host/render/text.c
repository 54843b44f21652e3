#include "render/text.h"

#include "base/json.h"
#include "render/burn.h"
#include "render/view.h"

static void render_heading(Page *page, const Result *result) {
    const json_t *document = result->document;
    page_add(page, TONE_STRONG,
             page_word(page, message_with("view.heading", "version=%s command=%s host=%s time=%s",
                                          json_get_text(json_object_get(document, "tool"), "version"),
                                          json_get_text(document, "command"),
                                          json_get_text(json_object_get(document, "host"), "name"),
                                          json_get_text(document, "time"))));
    page_end_line(page);
    if (result_is_simulated(result)) {
        page_add(page, TONE_DOUBTFUL, page_word(page, message_of("view.simulated")));
        page_end_line(page);
    }
    int repeats = json_get_int(document, "repeats", 1);
    if (repeats > 1)
        page_paragraph(page, 0, page_word(page, message_with("view.repeats", "count=%d", repeats)));
}

void render_run(Page *page, const Result *result) {
    bool in_full = page->style.verbose || text_equal(json_get_text(result->document, "command"), "info");
    render_stack(page, result);
    render_installs(page, result->document);
    render_entries(page, result, NO_DEVICE);
    LIST_EACH (const Device, device, &result->devices) {
        if (in_full || result->devices.count > 1 || result->verdict != VERDICT_PASS)
            page_end_line(page);
        render_device(page, device, in_full);
        render_entries(page, result, device->index);
    }
    render_entries(page, result, ALL_DEVICES);
    render_burn_statement(page, result);
}

void render_text(Page *page, const Result *result) {
    render_heading(page, result);
    view_of(result).text(page, result);
    page_end_line(page);
    render_verdict(page, result);
}
