// The change of one figure from one side to another: on each card, and over all of them.
#pragma once

#include "compare/comparison.h"

typedef struct {
    size_t match;    // of a card's own change
    double from, to; // logarithms
    size_t runs;     // of the side with fewer
    double variance; // of one run: as measured, or else as assumed
    Margin margin;
    Judgement judgement;
    unsigned causes;
} Change;

typedef struct {
    LIST_OF(Change) each;
    Change overall;
} Changes;

// By match: how much the card's figures scatter between runs as a rule, as a variance. 0 when it is unknown.
double *typical_variances(Comparison *comparison, const Rows *rows, size_t side);
// How many intervals changes_of gives an alarm to.
size_t tests_of(const Comparison *comparison, const Row *row, size_t side);
// From the row's first side to `side`. `each` is empty when no card has the figure on both.
Changes changes_of(const Comparison *comparison, Arena *arena, Standard *standard, const Row *row,
                   size_t side, const double *typical);

// What else could explain the change of a match's figure.
unsigned causes_of(const Row *row, const Match *match, size_t side);
// Their names in the JSON.
json_t *causes_to_json(unsigned causes);
const char *cause_name(Cause cause);
