#include "result/result.h"

#include "base/about.h"
#include "base/encoding.h"
#include "base/json.h"
#include "result/syntax.h"
#include "result/timeline.h"
#include "result/verdict.h"

static bool index_device(Result *result, json_t *json, Error *error) {
    Device device = device_from_json(json);
    if (device.index < 0)
        return error_set(error, "a device has no \"index\"");
    *LIST_ADD(&result->arena, &result->devices) = device;
    return true;
}

static bool index_entry(Result *result, json_t *json, Error *error) {
    Entry entry;
    if (!entry_from_json(json, &entry, error))
        return false;
    *LIST_ADD(&result->arena, &result->entries) = entry;
    return true;
}

static bool revise_entry(Result *result, json_t *json, Error *error) {
    json_t *checks = json_object_get(result->document, "checks");
    Entry entry;
    if (!entry_from_json(json, &entry, error))
        return false;
    LIST_EACH (Entry, old, &result->entries) {
        if (!text_equal(old->id, entry.id) || old->device != entry.device)
            continue;
        if (old->status < STATUS_WARN || entry.status >= old->status) {
            *old = entry;
            json_array_set(checks, (size_t)(old - result->entries.items), json);
        }
        return true;
    }
    json_array_append(checks, json);
    return index_entry(result, json, error);
}

static void set_verdict(Result *result, Verdict at_best) {
    result->verdict = MAX_OF(verdict_from_entries(result), at_best);
    json_object_set_new(result->document, "verdict", json_string(verdict_name(result->verdict)));
}

static void start(Result *result, json_t *body) {
    result->document =
        json_pack("{s:i, s:s, s:s, s:b, s:{s:s, s:s}}", "schema", RESULT_SCHEMA, "command", "", "verdict", "",
                  "simulated", false, "tool", "name", "gpuvet", "version", about_version());
    json_object_update(result->document, body);
    json_object_set_new(result->document, "stack", json_object());
    json_object_set_new(result->document, "devices", json_array());
    json_object_set_new(result->document, "checks", json_array());
}

bool result_apply(Result *result, Event event, json_t *body, Error *error) {
    bool valid = true;
    if (result->unjournaled)
        json_array_append_new(result->unjournaled, json_pack("[i, O]", (int)event, body));
    if (event == EVENT_START) {
        start(result, body);
    } else if (event == EVENT_REVISION) {
        valid = revise_entry(result, body, error);
    } else if (event == EVENT_SAMPLE) {
        timeline_add_sample(result->document, body);
    } else if (event == EVENT_PHASE || event == EVENT_NOTICE) {
        timeline_add_mark(result->document, event == EVENT_PHASE ? "phases" : "events", body);
    } else if (event == EVENT_DEVICE || event == EVENT_CHECK) {
        valid = (event == EVENT_DEVICE ? index_device : index_entry)(result, body, error);
        if (valid)
            json_array_append(json_object_get(result->document, event == EVENT_DEVICE ? "devices" : "checks"),
                              body);
    } else {
        json_object_update(result->document, body);
    }
    json_decref(body);
    set_verdict(result, event == EVENT_END ? VERDICT_PASS : VERDICT_INCOMPLETE);
    return valid;
}

bool result_schema_is_known(const json_t *document, Error *error) {
    double schema = json_get_number(document, "schema");
    return !(schema > RESULT_SCHEMA) ||
           error_set(error, "it has schema %g, from a newer gpuvet; this one reads up to %d", schema,
                     RESULT_SCHEMA);
}

void result_require(Result *result, const char *prefix) {
    for (size_t i = 0; i < result->entries.count; i++) {
        if (!id_within(result->entries.items[i].id, prefix))
            continue;
        result->entries.items[i].required = true;
        json_object_set_new(json_array_get(json_object_get(result->document, "checks"), i), "required",
                            json_true());
    }
}

static bool has_known_schema(const json_t *document, Error *error) {
    if (!result_schema_is_known(document, error))
        return false;
    if (json_get_int(document, "schema", 0) < 1 || !json_is_array(json_object_get(document, "checks")))
        return error_set(
            error,
            "it is JSON, but not a gpuvet result, which has a number \"schema\" and a list \"checks\"");
    if (verdict_named(json_get_text(document, "verdict")) == VERDICT_COUNT)
        return error_set(error, "its \"verdict\" is not PASS, FAIL or INCOMPLETE");
    // Taking a damaged label for "false" would pass simulated figures off as measurements.
    if (!json_is_boolean(json_object_get(document, "simulated")))
        return error_set(error, "its \"simulated\" is neither true nor false");
    return true;
}

bool result_parse(Result *result, const char *bytes, size_t size, Error *error) {
    Text text = {0};
    result->document = encoding_to_utf8(bytes, size, &text, error) ? syntax_parse(&text, NULL, error) : NULL;
    text_free(&text);
    return result->document && has_known_schema(result->document, error) &&
           result_adopt(result, result->document, error);
}

bool result_adopt(Result *result, json_t *document, Error *error) {
    result->document = document;
    size_t index = 0;
    json_t *item = NULL;
    json_array_foreach (json_object_get(result->document, "devices"), index, item)
        if (!index_device(result, item, error))
            return false;
    json_array_foreach (json_object_get(result->document, "checks"), index, item)
        if (!index_entry(result, item, error))
            return false;
    set_verdict(result, verdict_named(json_get_text(result->document, "verdict")));
    return true;
}

void result_free(Result *result) {
    json_decref(result->document);
    json_decref(result->unjournaled);
    arena_free(&result->arena);
    *result = (Result){0};
}

bool result_is_simulated(const Result *result) {
    return json_get_flag(result->document, "simulated");
}

const Entry *result_entry(const Result *result, const char *id, int device) {
    LIST_EACH (const Entry, entry, &result->entries)
        if (text_equal(entry->id, id) && (entry->device == device || entry->device == NO_DEVICE))
            return entry;
    return NULL;
}
