#include "render/text.h"

#include "base/json.h"
#include "render/view.h"
#include "result/verdict.h"

#include <string.h>

typedef bool (*EntryTest)(const Entry *entry);

static bool is_skipped(const Entry *entry) {
    return entry->status == STATUS_SKIP;
}

static bool is_missing(const Entry *entry) {
    return entry->status == STATUS_SKIP && entry->required;
}

static bool is_passed(const Entry *entry) {
    return entry->status == STATUS_PASS;
}

static bool is_unjudged(const Entry *entry) {
    return entry->unjudged;
}

// The shortest start of the entry's id under which all entries meet the test.
static const char *widest_name(Page *page, const Result *result, const Entry *entry, EntryTest test) {
    for (const char *dot = strchr(entry->id, '.'); dot; dot = strchr(dot + 1, '.')) {
        const char *prefix = arena_copy_n(&page->arena, entry->id, (size_t)(dot - entry->id));
        size_t members = 0, meeting = 0;
        LIST_EACH (const Entry, other, &result->entries) {
            members += id_within(other->id, prefix);
            meeting += id_within(other->id, prefix) && test(other);
        }
        if (members > 1 && meeting == members)
            return prefix;
    }
    return entry->id;
}

// A check that fared otherwise on another GPU is named with its own.
static bool differs_elsewhere(const Result *result, const Entry *entry, EntryTest test) {
    LIST_EACH (const Entry, other, &result->entries)
        if (text_equal(other->id, entry->id) && !test(other))
            return entry->device != NO_DEVICE;
    return false;
}

static const char *name_on_gpu(Page *page, const Entry *entry) {
    return page_word(page, message_with("view.on_gpu", "id=%s index=%d", entry->id, entry->device));
}

static Strings names_of(Page *page, const Result *result, EntryTest test) {
    Strings names = {0};
    LIST_EACH (const Entry, entry, &result->entries)
        if (test(entry))
            strings_add_once(&page->arena, &names,
                             differs_elsewhere(result, entry, test) ? name_on_gpu(page, entry)
                                                                    : widest_name(page, result, entry, test));
    return names;
}

static Strings ids_with(Page *page, const Result *result, Status status) {
    Strings ids = {0};
    LIST_EACH (const Entry, entry, &result->entries) {
        if (entry->status != status)
            continue;
        bool ambiguous = entry->device != NO_DEVICE && result->devices.count > 1;
        strings_add_once(&page->arena, &ids, ambiguous ? name_on_gpu(page, entry) : entry->id);
    }
    return ids;
}

// The libraries whose absence is all that keeps checks from running.
static Strings absent_layers(Page *page, const Result *result) {
    static const char *const layers[] = {"runtime", "cublas", "cudnn"};
    Strings absent = {0};
    LIST_EACH (const Entry, entry, &result->entries) {
        const Entry *cause = is_missing(entry) ? result_entry(result, entry->cause, entry->device) : NULL;
        for (size_t i = 0; cause && i < COUNT_OF(layers); i++)
            if (is_skipped(cause) && cause->device == NO_DEVICE && id_within(cause->id, layers[i]))
                strings_add_once(&page->arena, &absent, layers[i]);
    }
    return absent;
}

static void add_list(Page *page, Message *message, const char *name, Strings list) {
    message_add(message, name, strings_join(&page->arena, &list, ", "));
}

static const char *verdict_key(const Result *result) {
    const char *command = json_get_text(result->document, "command");
    // Only the driver's finding knows whether a card is absent or merely out of reach, and it may be left
    // out.
    const Entry *driver = result_entry(result, "driver.init", NO_DEVICE);
    bool no_gpu = result->devices.count == 0 && driver && is_skipped(driver);
    if (result->verdict == VERDICT_FAIL)
        return "verdict.fail";
    if (json_get_flag(result->document, "interrupted"))
        return "verdict.interrupted";
    if (result->verdict == VERDICT_INCOMPLETE)
        return no_gpu ? "verdict.no_gpu" : "verdict.incomplete";
    if (text_equal(command, "doctor"))
        return no_gpu ? "verdict.doctor_no_gpu" : "verdict.doctor";
    return text_equal(command, "info") ? "verdict.info" : "verdict.pass";
}

static Message word_verdict(Page *page, const Result *result) {
    const json_t *selection = json_object_get(result->document, "selection");
    bool strict = json_get_flag(result->document, "strict");
    size_t passed = 0;
    LIST_EACH (const Entry, entry, &result->entries)
        passed += is_passed(entry);
    Message message = message_with(verdict_key(result), "count=%zu", passed);
    Strings untested = names_of(page, result, is_skipped),
            left_out = json_get_strings(&page->arena, selection, "skip");
    LIST_EACH (const char *, term, &left_out)
        strings_add_once(&page->arena, &untested, *term);
    Strings layers = absent_layers(page, result);
    add_list(page, &message, "failed", ids_with(page, result, STATUS_FAIL));
    add_list(page, &message, strict ? "strict_warnings" : "warnings", ids_with(page, result, STATUS_WARN));
    add_list(page, &message, "passed", names_of(page, result, is_passed));
    add_list(page, &message, "untested", untested);
    add_list(page, &message, "unjudged", names_of(page, result, is_unjudged));
    add_list(page, &message, "only", json_get_strings(&page->arena, selection, "only"));
    message_add(&message, "layers", strings_join(&page->arena, &layers, ","));
    return message;
}

const char *verdict_of_run(Page *page, const Result *result) {
    return page_prose(page, word_verdict(page, result));
}

Tone tone_of_verdict(Verdict verdict) {
    static const Tone tones[VERDICT_COUNT] = {
        [VERDICT_PASS] = TONE_GOOD, [VERDICT_INCOMPLETE] = TONE_DOUBTFUL, [VERDICT_FAIL] = TONE_BAD};
    return tones[verdict];
}

void render_verdict(Page *page, const Result *result) {
    page_add(page, tone_of_verdict(result->verdict), verdict_name(result->verdict));
    if (result_is_simulated(result))
        page_add(page, TONE_DOUBTFUL, " (SIMULATED)");
    page_add(page, TONE_PLAIN, ": ");
    page_paragraph(page, 0, view_of(result).verdict(page, result));
}
