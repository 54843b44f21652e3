// One entry of a result's "checks": what one check or rule found, on one GPU or on the machine.
#pragma once

#include "base/error.h"
#include "result/status.h"
#include "words/message.h"

#include <jansson.h>

// A view of the JSON, which it does not outlive. Text that is absent is "".
typedef struct {
    const char *id;
    Status status;
    int device;
    const char *summary, *fix; // in English, as saved. A view shows entry_say's
    const char *cause;         // for a SKIP, the id of the entry that explains it
    bool required;             // a SKIP then makes the verdict INCOMPLETE
    bool unjudged;             // verified, but with no verdict on its speed
    const json_t *metrics;
    const json_t *message; // the key and arguments that they were worded from, or NULL
} Entry;

// A new entry, worded in English. The key and arguments are kept too, for wording it in another language.
json_t *entry_new(const char *id, Status status, int device, const Message *message);
// Adds the summary of `note` as a further line of the entry's own.
void entry_add_note(json_t *entry, const Message *note);
// Appends a metric to `metrics`, and returns its value: the median of the samples, which are finite.
double metrics_add(json_t *metrics, const char *name, const char *unit, const double *samples, size_t count);

bool entry_from_json(const json_t *json, Entry *entry, Error *error);
// A copy with its summary and fix in the chosen language. Each stays as it was saved unless the entry's
// message gives that very English today, so a translation never says other than the file does.
Entry entry_say(Arena *arena, const Entry *entry);
// The same for the "summary" or "fix" of any object with a "message", such as a burn-in's notice.
const char *finding_say(Arena *arena, const json_t *finding, const char *field);
// Reads a saved "message", which it does not outlive. It says nothing when `json` is none.
Message message_from_json(const json_t *json);
// Whether `id` is `prefix`, or starts with it and a dot.
bool id_within(const char *id, const char *prefix);
