// What a fleet keeps of one node's result or journal: a few kilobytes, so that thousands fit in memory.
#pragma once

#include "base/component.h"
#include "fleet/gauge.h"
#include "result/result.h"

// Text that is unknown is "", and a number 0.
typedef struct {
    int index;
    const char *name, *uuid;
    const char *slot; // stays the same when the card is replaced
    int sm_count, memory_bus_bits, power_limit_w, link_width, link_generation;
    Reading readings[GAUGE_COUNT];
} Card;

// One reason why a run did not simply pass: the first of its entries with this id and status.
typedef struct {
    const char *id;
    Status status; // SKIP for what left the run incomplete; FAIL also for a warning under --strict
    int device;
    const char *summary, *fix;
    json_t *message;
} Problem;

typedef struct {
    const char *path, *command, *time;
    const char *host; // "" for a redacted result
    Verdict verdict;
    bool is_simulated, is_quick, is_unfinished, is_interrupted;
    const char *selection;              // --only and --skip; "" without them
    const char *stack[COMPONENT_COUNT]; // the version; "" when unknown, and NULL when it is not installed
    double burn_seconds;                // that a burn-in was asked to last
    LIST_OF(Card) cards;
    LIST_OF(Problem) problems;
} Report;

// Start from a zeroed ReportReader. The reports live as long as it does.
typedef struct {
    Arena arena;
    const char *units[GAUGE_COUNT]; // of the readings
    json_t *messages;               // keeps those of the problems alive
    json_t *private_names;          // if the owner sets an object here, those of each file are noted in it
    char *buffer;
    size_t buffer_size;
} ReportReader;

bool report_read(ReportReader *reader, const char *path, Report *report, Error *error);
// Whether the file is the journal of the very run that `report` has the result of. Reads only its first line.
bool report_has_journal(const Report *report, const char *path);
// Whether `newer` shows that all which failed in `older` works. Reads its file again, for the passes.
bool report_clears(const Report *newer, const Report *older);
void report_reader_free(ReportReader *reader);
