#include "render/burn.h"

#include "base/json.h"
#include "result/timeline.h"
#include "words/duration.h"

#include <math.h>

enum {
    INDENT = 2
};
// A card takes about this long to reach its full temperature.
static const double WARM_UP_SECONDS = 5 * 60;

// What a failure comes to in plain words, by the start of its message's key. Any other is a wrong result if
// errors were counted, and else is known only by its finding.
static const struct {
    const char *key, *argument;
} troubles[] = {
    {"health.too_hot", "overheated"}, {"health.thermal_brake", "overheated"},
    {"health.power_brake", "braked"}, {"health.replays", "link"},
    {"health.lost", "vanished"},      {"health.", "reported"},
    {"peers.corrupt", "peer"},        {"plan.hung", "halted"},
    {"call.gpu_fault", "halted"},     {"mismatch.", "wrong"},
    {"units.all_wrong", "other"},
};

static void add_trouble(Message *message, const json_t *check) {
    const char *key = json_get_text(json_object_get(check, "message"), "key");
    const char *argument = json_get_number(check, "errors") > 0 ? "wrong" : "other";
    for (size_t i = COUNT_OF(troubles); i-- > 0;)
        argument = text_starts_with(key, troubles[i].key) ? troubles[i].argument : argument;
    message_add(message, argument, "yes");
    // Software, or the mainboard, would fail in the same way with a sound card.
    if (!text_equal(argument, "other") && !text_equal(argument, "peer"))
        message_add(message, "card", "yes");
}

// NaN when there is none.
static double metric_of(const Result *result, const char *id, int device, const char *name) {
    const Entry *entry = result_entry(result, id, device);
    for (size_t i = 0; entry && i < json_array_size(entry->metrics); i++)
        if (text_equal(json_get_text(json_array_get(entry->metrics, i), "name"), name))
            return json_get_number(json_array_get(entry->metrics, i), "value");
    return NAN;
}

static const char *peak_text(Page *page, const Result *result, const char *id, int device) {
    double peak = metric_of(result, id, device, "peak");
    return isnan(peak) ? "" : arena_format(&page->arena, "%.0f", peak);
}

static Message judge_card(Page *page, const Result *result, int device) {
    const json_t *document = result->document, *selection = json_object_get(document, "selection");
    double seconds = metric_of(result, "burn.run", device, "duration");
    Message message = message_with(
        "statement.passed", "time=%s celsius=%s watts=%s brief=%s", duration_text(&page->arena, seconds),
        peak_text(page, result, "burn.health.temperature", device),
        peak_text(page, result, "burn.health.power", device), seconds < WARM_UP_SECONDS ? "yes" : "");
    bool failed = false, warned = false,
         missing = !result_entry(result, "burn.run", device) || json_object_get(document, "unfinished");
    bool partial = json_array_size(json_object_get(selection, "only")) ||
                   json_array_size(json_object_get(selection, "skip"));
    for (size_t i = 0; i < result->entries.count; i++) {
        const Entry *entry = &result->entries.items[i];
        missing |= (entry->device == device || entry->device == NO_DEVICE) && entry->status == STATUS_SKIP &&
                   entry->required;
        if (entry->device != device)
            continue;
        warned |= entry->status == STATUS_WARN;
        failed |= entry->status == STATUS_FAIL;
        partial |= entry->status == STATUS_SKIP && !id_within(entry->id, "burn.health");
        if (entry->status == STATUS_FAIL)
            add_trouble(&message, json_array_get(json_object_get(document, "checks"), i));
    }
    message_add(&message, "warned", warned ? "yes" : "");
    message_add(&message, "partial", partial ? "yes" : "");
    message.key = failed ? "statement.failed" : missing ? "statement.open" : message.key;
    return message;
}

static Tone tone_of(const Message *verdict) {
    if (text_equal(verdict->key, "statement.failed"))
        return TONE_BAD;
    return text_equal(verdict->key, "statement.open") || *message_argument(verdict, "warned") ? TONE_DOUBTFUL
                                                                                              : TONE_GOOD;
}

CardStatement burn_card_statement(Page *page, const Result *result, const Device *device) {
    const json_t *last = json_object_get(timeline_of(result->document, device->index), "last");
    const char *vendor = json_get_text(device->properties, "board_vendor");
    Message verdict = judge_card(page, result, device->index);
    CardStatement statement = {
        .heading =
            page_word(page, message_with("statement.heading", "index=%d name=%s simulated=%s", device->index,
                                         device->name, result_is_simulated(result) ? "yes" : "")),
        .card =
            page_prose(page, message_with("statement.card",
                                          "uuid=%s address=%s vendor=%s subsystem=%s serial=%s anonymous=%s",
                                          device->uuid, device->pci_address, vendor,
                                          json_get_text(device->properties, "pci_subsystem"),
                                          json_get_text(device->properties, "serial"), *vendor ? "" : "yes")),
        .verdict = page_prose(page, verdict),
        .last_readings = "",
        .tone = tone_of(&verdict)};
    if (last && json_object_get(result->document, "unfinished"))
        statement.last_readings =
            page_prose(page, message_with("statement.last_sample", "time=%s sample=%s",
                                          duration_text(&page->arena, json_get_number(last, "seconds")),
                                          burn_sample_text(page, last)));
    return statement;
}

const char *burn_unfinished_text(Page *page, const Result *result) {
    const json_t *phases = timeline_marks(result->document, "phases");
    const char *unfinished = json_get_text(result->document, "unfinished"),
               *phase = json_get_text(json_array_get(phases, json_array_size(phases) - 1), "id");
    if (!*unfinished)
        return "";
    return page_prose(
        page, message_with(text_equal(unfinished, "running") ? "statement.running" : "statement.cut_off",
                           "phase=%s", phase));
}

static void add_card(Page *page, const Result *result, const Device *device) {
    CardStatement statement = burn_card_statement(page, result, device);
    page_end_line(page);
    page_add(page, TONE_STRONG, statement.heading);
    page_end_line(page);
    page_paragraph(page, INDENT, statement.card);
    page_paragraph(page, INDENT, statement.verdict);
    page_paragraph(page, INDENT, statement.last_readings);
}

void render_burn_statement(Page *page, const Result *result) {
    if (!json_object_get(result->document, "burn") || result->devices.count == 0)
        return;
    const char *unfinished = burn_unfinished_text(page, result);
    LIST_EACH (const Device, device, &result->devices)
        add_card(page, result, device);
    page_end_line(page);
    page_paragraph(page, 0, unfinished);
    page_paragraph(page, 0, page_prose(page, message_of("statement.not_covered")));
    if (!*unfinished && json_object_get(result->document, "journal"))
        page_paragraph(page, 0,
                       page_word(page, message_with("journal.kept", "path=%s",
                                                    json_get_text(result->document, "journal"))));
}
