// The statistics of one change. Figures are taken as logarithms, so that noise and changes are shares.
// docs/compare.md gives the reasoning.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// The standard deviation between runs that stands in until there are runs enough to measure it.
#define ASSUMED_NOISE 0.012
// The chance that a whole comparison of identical set-ups calls something slower.
#define FALSE_ALARM_RATE 0.005

enum {
    MOST_FREEDOM = 200 // from here on, Student's t is taken for the normal distribution
};

// Start from zero.
typedef struct {
    size_t count;
    double mean, squares; // about the mean
} Moments;

void moments_add(Moments *moments, double value);
// 0 for fewer than two values.
double moments_variance(const Moments *moments);

// What Student's t exceeds with the chance `tail`, which is below a half. `freedom` is at least 1.
double student_quantile(double tail, size_t freedom);

// What all changes of one comparison are held to. Start from zero, with the first two set.
typedef struct {
    double threshold; // as a share of 1
    size_t tests;     // how many changes share FALSE_ALARM_RATE
    double quantiles[2][MOST_FREEDOM + 1];
} Standard;

typedef struct {
    double variance; // of one run
    size_t freedom;  // 0 when nothing was measured
    double typical;  // the variance of the same runs' other figures; 0 when unknown
} Noise;

// Half the width of a change's interval.
typedef struct {
    double alone, shared; // with FALSE_ALARM_RATE to itself, and with its share of it
    bool is_assumed;      // the measured noise alone would give a wider one
} Margin;

// `weight` turns the variance of one run into that of the change.
Margin margin_of(Standard *standard, Noise measured, Noise assumed, double weight);

typedef enum {
    OUTCOME_INCONCLUSIVE,
    OUTCOME_SAME,
    OUTCOME_FASTER,
    OUTCOME_SLOWER,
    OUTCOME_COUNT,
} Outcome;

// The change of a figure as a share of 1, in the interval that decided its outcome.
typedef struct {
    Outcome outcome;
    double change, low, high;
} Judgement;

Judgement judge_change(const Standard *standard, double log_change, Margin margin, bool lower_is_better);
// The runs a side, above `have`, that would settle the change four times in five, if it and the variance of
// one run are as seen.
size_t runs_to_settle(Standard *standard, double log_change, double variance, size_t have);
