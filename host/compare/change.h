// The change of one figure from one side to another: on each card, and over all of them.
#pragma once

#include "compare/comparison.h"

typedef struct {
    size_t match;    // of a card's own change
    double from, to; // logarithms
    size_t base;     // the side that it is from; over all cards, the earliest
    size_t runs;     // of the side with fewer
    double variance; // of one run: as measured, or else as assumed
    Margin margin;
    Judgement judgement;
    unsigned causes;
    bool is_slower_throughout; // every run is slower than every earlier one, and they are too many for chance
} Change;

typedef struct {
    LIST_OF(Change) each;
    Change overall;
} Changes;

// By match: how much the card's figures scatter between runs as a rule, as a variance. 0 when it is unknown.
double *typical_variances(Comparison *comparison, const Rows *rows, size_t side);
// How many intervals changes_of gives an alarm to.
size_t tests_of(const Comparison *comparison, const Row *row, size_t side);
// From each card's first side with the figure to `side`. `each` is empty when no card has the figure on both.
Changes changes_of(const Comparison *comparison, Arena *arena, Standard *standard, const Row *row,
                   size_t side, const double *typical);

// Whether a change that stayed inconclusive, on all cards or on one, is too bad to let pass.
bool looks_much_slower(const Row *row, const Changes *changes);

// What else could explain the change of a match's figure.
unsigned causes_of(const Row *row, const Match *match, size_t side);
// Their names in the JSON.
json_t *causes_to_json(unsigned causes);
const char *cause_name(Cause cause);
