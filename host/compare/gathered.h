// What a side keeps of its results: for each card and each machine, the sum of its runs.
#pragma once

#include "base/component.h"
#include "compare/compare.h"
#include "compare/interval.h"

#include <stdint.h>

// What names a check, one of its figures, or one of its numerical results. What it lacks is "".
typedef struct {
    const char *key; // all three in one
    const char *id, *name, *unit;
} Topic;

// Topics numbered in the order in which they came.
typedef struct {
    json_t *numbers; // by key
    LIST_OF(Topic) list;
} Topics;

typedef enum {
    KIND_CHECK,    // kept as a CheckRecord
    KIND_FIGURE,   // as a FigureRecord
    KIND_NUMERICS, // as a NumericsRecord
    KIND_COUNT,
} Kind;

typedef struct {
    Status status;             // the worst of the runs in which it ran
    const char *summary, *fix; // of the first such run; NULL for a PASS
    const char *message;       // what they were worded from, as JSON text, for another language; may be NULL
    size_t runs, failures;     // in which it ran, and in which it failed
} CheckRecord;

// What may make a figure slower, other than the software. Sets of them are bit masks.
typedef enum {
    CAUSE_SM_CLOCK,
    CAUSE_MEMORY_CLOCK,
    CAUSE_POWER_CAP,
    CAUSE_THERMAL_CAP,
    CAUSE_HARDWARE_BRAKE,
    CAUSE_SHARED,
    CAUSE_TEMPERATURE,
    CAUSE_POWER_LIMIT,
    CAUSE_LINK,
    CAUSE_OTHER_CARD,
    CAUSE_SIZE,
    CAUSE_ALGORITHM,
    CAUSE_COUNT,
} Cause;
#define CAUSE_BIT(cause) (1U << (unsigned)(cause))

// A reading's mean over the runs that have it.
typedef struct {
    double sum, count;
} Reading;

typedef struct {
    Moments runs;           // of the logarithm of each run's value
    double lowest, highest; // of those logarithms
    Reading within;         // the variance that the scatter of a run's samples gives its value
    size_t within_freedom;
    Reading sm_mhz, memory_mhz;
    unsigned met;             // the causes that any run reported
    uint64_t size, algorithm; // hashes, from the first run; 0 when unknown
} FigureRecord;

typedef struct {
    const char *digest, *algorithm;
    double seed;
} Digest;

typedef struct {
    LIST_OF(Digest) digests; // the first of each seed
    bool varies;             // two runs with one seed gave different bits
    double error, tolerance; // of the run that came nearest to its tolerance; NaN when one gave none
} NumericsRecord;

// What a run was asked to do.
typedef struct {
    const char *command;
    bool is_quick;
    Strings only, skip;
    uint64_t hash; // of all that
} Scope;

// A card, or a machine for what belongs to no card.
typedef struct Subject {
    struct Subject *machine; // NULL for a machine
    const char *host, *name, *uuid;
    int index;                           // a card's, in its first run
    LIST_OF(void *) records[KIND_COUNT]; // by the topic's number
    Reading temperature, power_limit, link_lanes, link_generation;
    // For a machine:
    struct Subject *first_card;
    uint64_t versions[COMPONENT_COUNT]; // hashes; 0 when unknown
    bool mixed, incomplete;             // its runs differ in their versions; one of them was INCOMPLETE
    bool unfinished;                    // one of them was interrupted or cut off, whatever its verdict
    LIST_OF(Scope) scopes;              // of its runs, each once
    size_t match;                       // its place among the comparison's matches
} Subject;

typedef LIST_OF(Subject *) Subjects;

typedef struct Gathered {
    Arena arena;
    Topics topics[KIND_COUNT];
    Subjects cards, machines;
    json_t *card_numbers, *machine_numbers; // places in those lists, by card_key and by host name
    json_t *fingerprints;                   // of the results so far, each with the result's name
    uint64_t identity;                      // their sum, which is equal for sides that hold the same results
    json_t *facts;                          // for each name, an object whose keys are the values met
    size_t results, duplicates;
    Verdict verdict;              // the worst
    const char *simulated, *real; // the name of one such result
} Gathered;

// False when `numbers` has no such key.
bool number_of(const json_t *numbers, const char *key, size_t *number);
// The topic's number on this side. False when no result had it.
bool topic_number(const Gathered *gathered, Kind kind, const Topic *topic, size_t *number);
// NULL when the subject has none, or is NULL.
void *record_at(const Subject *subject, Kind kind, size_t number);
// The subject's record of a topic, whose key need not be set. A new one is zeroed.
void *record_for(Gathered *gathered, Subject *subject, Kind kind, Topic topic, size_t size);

// Takes only a finite number above zero.
void reading_add(Reading *reading, double value);
// NaN when there was none.
double reading_mean(Reading reading);
// Folds `json` into a hash, whatever the order of its keys. 0 stays 0 for NULL.
uint64_t hash_json(uint64_t hash, const json_t *json);

// The UUID, or without one the host, the number and the model.
const char *card_key(Arena *arena, const Subject *card);

// A rate or a latency. Counts, sizes, temperatures and a burn-in's duration are no speeds.
bool is_speed(const char *id, const char *unit);
bool lower_is_better(const Topic *figure);

// The parts of side_add that have a file of their own. `document` is the result's.
void gather_figures(Gathered *gathered, Subject *subject, const Entry *entry, const json_t *document);
void gather_numerics(Gathered *gathered, Subject *subject, const char *id, const json_t *numerics);
void gather_scope(Gathered *gathered, Subject *machine, const json_t *document);
void gather_facts(Gathered *gathered, Subject *machine, const Result *result);
