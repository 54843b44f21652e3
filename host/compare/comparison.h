// One comparison under way, and its parts. Each part adds its keys to `json` and its entries to `result`.
#pragma once

#include "compare/gathered.h"

// One card or machine as each side has it.
typedef struct {
    Subject **on; // by side; NULL where it is absent
    bool is_card;
    bool by_place; // it is not the same card on all sides, but took the same place
} Match;

typedef struct {
    const Side *sides;
    size_t count; // of sides
    const CompareOptions *options;
    Arena arena;
    LIST_OF(Match) matches;
    size_t cards, machines; // among the matches
    Result *result;
    json_t *json; // the result's "comparison"
} Comparison;

// Whether the two hold the very same results.
bool sides_are_twins(const Comparison *comparison, size_t a, size_t b);
// Whether a side before this one has the card or machine.
bool has_earlier_side(const Match *match, size_t side);

void match_subjects(Comparison *comparison);
void compare_subjects(Comparison *comparison);
void compare_facts(Comparison *comparison);
void compare_statuses(Comparison *comparison);
void compare_numerics(Comparison *comparison);
void compare_speeds(Comparison *comparison);

// A topic with its number on each side, which is SIZE_MAX where no result had it.
typedef struct {
    const Topic *topic;
    Kind kind;
    size_t *numbers;
    size_t first; // the first side that has it
} Row;

typedef LIST_OF(Row) Rows;

// Every topic of any side, once.
Rows rows_of(Comparison *comparison, Kind kind);
// NULL when the match lacks it on that side.
const void *row_record(const Row *row, const Match *match, size_t side);
// The first side on which the match has it, which later ones are held against. `side` when none before does.
size_t row_base(const Row *row, const Match *match, size_t side);
// Its record there. NULL when no side before `side` has one.
const void *row_before(const Row *row, const Match *match, size_t side);
// Whether the match's runs on `side`, by their command and selection, should have what an earlier side has.
bool was_asked_for(const Row *row, const Match *match, size_t side);
// The id, and the name where that says more.
const char *row_title(Comparison *comparison, const Row *row);
// "id", "name", "title", and for a figure "unit".
json_t *row_to_json(Comparison *comparison, const Row *row);

// "node7 GPU 1", with no more than it takes to tell the match from the others. "" when there are none.
const char *match_place(Comparison *comparison, const Match *match);
// Adds "host", and for a card "index", "name" and "uuid".
json_t *subject_to_json(const Subject *subject);

// A list in an entry names this many, and counts the rest.
enum {
    MOST_NAMED = 8
};
const char *short_list(Comparison *comparison, const Strings *items);

// A new array under `key` of the comparison's JSON.
json_t *comparison_list(Comparison *comparison, const char *key);
// Adds an entry about one side. `message` gets the side's label as {side}. A SKIP is a required one.
void comparison_report(Comparison *comparison, const char *id, Status status, size_t side, Message message);
// Reports `message` with `items` as {list} and their number as {count}, unless there are none.
void comparison_report_list(Comparison *comparison, const char *id, Status status, size_t side,
                            Message message, const Strings *items);
