// The one result that every command fills and every view is rendered from. docs/results.md gives its JSON.
#pragma once

#include "result/device.h"
#include "result/entry.h"

enum {
    RESULT_SCHEMA = 1
};

typedef enum {
    VERDICT_PASS,
    VERDICT_INCOMPLETE,
    VERDICT_FAIL, // a later verdict outranks an earlier one
    VERDICT_COUNT,
} Verdict;

// What happens during a run. EVENT_START comes first, and until EVENT_END the verdict is at best INCOMPLETE.
typedef enum {
    EVENT_START,  // the run's own keys: command, time, host, seed, strict, selection
    EVENT_UPDATE, // keys that become known later: stack, simulated
    EVENT_DEVICE,
    EVENT_CHECK,
    EVENT_REVISION, // a check that replaces the one with its id and device, unless it is milder than a
                    // finding
    EVENT_SAMPLE,   // these three are a burn-in's: see result/timeline.h
    EVENT_PHASE,
    EVENT_NOTICE,
    EVENT_END, // seconds, interrupted
    EVENT_COUNT,
} Event;

// Start from a zeroed Result. The lists are views of `document`, which is what gets saved.
typedef struct {
    json_t *document;
    Devices devices;
    LIST_OF(Entry) entries;
    Verdict verdict;
    Arena arena;
    json_t *unjournaled; // if the owner sets an array here, each event is added to it as [event, body]
} Result;

// Folds one event into the result, and takes over the reference to `body`. Fails on a malformed body.
bool result_apply(Result *result, Event event, json_t *body, Error *error);
// Marks every entry within `prefix` as required. Call before EVENT_END.
void result_require(Result *result, const char *prefix);
// Reads a saved result, as gpuvet wrote it or as a shell or an editor re-encoded it. Keys that this version
// does not know are kept. The verdict is the worse of the saved one and the one that the checks give.
bool result_parse(Result *result, const char *bytes, size_t size, Error *error);
// Takes over a whole document, whose "verdict" is valid, and makes the lists. Fails on a malformed entry.
bool result_adopt(Result *result, json_t *document, Error *error);
// Reads a saved result or a burn-in's journal from a file that the user named; "-" is standard input.
bool result_read(Result *result, const char *path, Error *error);
// Whether this version can read a document, or a journal, that begins with these keys.
bool result_schema_is_known(const json_t *document, Error *error);
void result_free(Result *result);

bool result_is_simulated(const Result *result);
// The first entry with this id, on `device` or else on the machine. NULL when there is none.
const Entry *result_entry(const Result *result, const char *id, int device);
