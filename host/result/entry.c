#include "result/entry.h"

#include "base/json.h"
#include "os/path.h"
#include "result/statistics.h"
#include "words/language.h"

#include <string.h>

enum {
    MOST_NOTES = 4 // that are translated
};

static json_t *message_to_json(const Message *message) {
    json_t *arguments = json_object();
    const char *name = NULL, *value = NULL;
    // Of two values with one name, the wording takes the first.
    while (message_next_argument(message, &name, &value))
        if (!json_object_get(arguments, name))
            json_object_set_new(arguments, name, json_text(value));
    return json_pack("{s:s?, s:o}", "key", message->key, "arguments", arguments);
}

Message message_from_json(const json_t *json) {
    Message message = message_of(json_string_value(json_object_get(json, "key")));
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(json, "arguments"), name, value)
        if (json_is_string(value))
            message_add(&message, name, json_string_value(value));
    return message;
}

// Advice that differs on Windows is worded for it there. The doctor has already said for which shell.
static Message for_this_platform(const Message *message) {
    Message adapted = *message;
    if (*OS_PROGRAM_SUFFIX && !message_argument(message, MESSAGE_WINDOWS))
        message_add(&adapted, MESSAGE_WINDOWS, "powershell");
    return adapted;
}

json_t *entry_new(const char *id, Status status, int device, const Message *message) {
    const Message adapted = for_this_platform(message);
    message = &adapted;
    json_t *entry = json_pack("{s:s, s:s, s:o}", "id", id, "status", status_name(status), "device",
                              device == NO_DEVICE ? json_null() : json_integer(device));
    Arena arena = {0};
    json_set_text(entry, "summary", message_word(&arena, message, "summary"));
    json_set_text(entry, "fix", message_word(&arena, message, "fix"));
    arena_free(&arena);
    json_object_set_new(entry, "message", message_to_json(message));
    return entry;
}

void entry_add_note(json_t *entry, const Message *note) {
    Arena arena = {0};
    json_set_text(entry, "summary",
                  arena_format(&arena, "%s\n%s", json_get_text(entry, "summary"),
                               message_word(&arena, note, "summary")));
    json_t *last = json_object_get(entry, "message");
    while (json_is_object(json_object_get(last, "note")))
        last = json_object_get(last, "note");
    json_object_set_new(last, "note", message_to_json(note));
    arena_free(&arena);
}

double metrics_add(json_t *metrics, const char *name, const char *unit, const double *samples, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_real(samples[i]));
    double value = statistics_median(samples, count);
    json_array_append_new(metrics, json_pack("{s:s, s:s, s:f, s:o}", "name", name, "unit", unit, "value",
                                             value, "samples", list));
    return value;
}

bool entry_from_json(const json_t *json, Entry *entry, Error *error) {
    *entry = (Entry){
        .id = json_get_text(json, "id"),
        .status = status_named(json_get_text(json, "status")),
        .device = json_get_int(json, "device", NO_DEVICE),
        .summary = json_get_text(json, "summary"),
        .fix = json_get_text(json, "fix"),
        .cause = json_get_text(json, "cause"),
        .required = json_get_flag(json, "required"),
        .unjudged = json_get_flag(json, "unjudged"),
        .metrics = json_object_get(json, "metrics"),
        .message = json_object_get(json, "message"),
    };
    const json_t *device = json_object_get(json, "device");
    if (!*entry->id)
        return error_set(error, "a check has no \"id\"");
    if (entry->status == STATUS_COUNT)
        return error_set(error, "the \"status\" of %s is not PASS, WARN, FAIL or SKIP", entry->id);
    if (device && !json_is_null(device) && entry->device < 0)
        return error_set(error, "the \"device\" of %s is neither null nor a GPU's number", entry->id);
    return true;
}

// Translates the lines at the start of *saved that `json` words, and steps over them.
static const char *say_start(Arena *arena, const json_t *json, const char *field, const char **saved) {
    Message message = message_from_json(json);
    const char *english = message_word(arena, &message, field);
    if (!english || !text_starts_with(*saved, english) || !strchr("\n", (*saved)[strlen(english)]))
        return "";
    const char *said = message_say(arena, &message, field);
    *saved += strlen(english);
    return said;
}

static const char *say_saved(Arena *arena, const json_t *message, const char *field, const char *saved) {
    if (language_chosen() == LANGUAGE_ENGLISH)
        return saved;
    const char *said = say_start(arena, message, field, &saved);
    for (int notes = 0; *saved == '\n' && notes < MOST_NOTES; notes++) {
        saved++;
        message = json_object_get(message, "note");
        said = arena_format(arena, "%s\n%s", said, say_start(arena, message, field, &saved));
    }
    return arena_format(arena, "%s%s", said, saved);
}

Entry entry_say(Arena *arena, const Entry *entry) {
    Entry said = *entry;
    said.summary = say_saved(arena, entry->message, "summary", entry->summary);
    said.fix = say_saved(arena, entry->message, "fix", entry->fix);
    return said;
}

const char *finding_say(Arena *arena, const json_t *finding, const char *field) {
    return say_saved(arena, json_object_get(finding, "message"), field, json_get_text(finding, field));
}

bool id_within(const char *id, const char *prefix) {
    size_t length = strlen(prefix);
    return text_starts_with(id, prefix) && (id[length] == '\0' || id[length] == '.');
}
