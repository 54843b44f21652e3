#include "compare/interval.h"

#include "base/compiler.h"

#include <math.h>

static const double PI = 3.14159265358979323846;
// Runs that agree better than this do so by chance, or by a timer's coarseness.
static const double LEAST_NOISE = 0.001;
static const double LIKE_THE_OTHERS = 1.75; // times their noise, at most
static const double FOUR_IN_FIVE = 0.84;    // standard deviations

enum {
    // From here on, the measured noise stands alone.
    AMPLE_FREEDOM = 8,
    MOST_RUNS = 100000,
};

void moments_add(Moments *moments, double value) {
    double offset = value - moments->mean;
    moments->count++;
    moments->mean += offset / (double)moments->count;
    moments->squares += offset * (value - moments->mean);
}

double moments_variance(const Moments *moments) {
    return moments->count > 1 ? moments->squares / (double)(moments->count - 1) : 0;
}

// The chance that t is above sqrt(freedom) tan(angle). For whole degrees of freedom it is a finite series.
static double student_tail(double angle, size_t freedom) {
    bool odd = freedom % 2;
    double cosine = cos(angle), term = odd ? cosine : 1, sum = 0;
    for (size_t power = odd; power + 2 <= freedom; power += 2) {
        sum += term;
        term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
    }
    double within = odd ? 2 / PI * (angle + sin(angle) * sum) : sin(angle) * sum;
    return (1 - within) / 2;
}

double student_quantile(double tail, size_t freedom) {
    double low = 0, high = PI / 2;
    for (int step = 0; step < 50; step++) {
        double middle = (low + high) / 2;
        *(student_tail(middle, freedom) > tail ? &low : &high) = middle;
    }
    return sqrt((double)freedom) * tan(low);
}

static double quantile(Standard *standard, bool shared, size_t freedom) {
    // Rounding down errs on the wide side, and keeps the quantiles few.
    freedom = freedom < 30 ? freedom : MIN_OF(freedom - freedom % 10, (size_t)MOST_FREEDOM);
    double *known = &standard->quantiles[shared][freedom];
    if (*known == 0)
        *known = student_quantile(FALSE_ALARM_RATE / (double)(shared ? standard->tests : 1), freedom);
    return *known;
}

static double deviation(double variance) {
    return fmax(sqrt(variance), LEAST_NOISE);
}

// Student's interval holds for normal noise of any size, but with few runs it is far too wide to be of use.
static double by_measuring(Standard *standard, bool shared, Noise measured) {
    if (measured.freedom == 0)
        return HUGE_VAL;
    double own = deviation(measured.variance), typical = sqrt(measured.typical);
    double exact = quantile(standard, shared, measured.freedom) * own;
    if (measured.freedom < AMPLE_FREEDOM || own > LIKE_THE_OTHERS * typical)
        return exact;
    // A noise that the other figures confirm is better known. They are correlated, so they add little.
    return fmin(exact, quantile(standard, shared, 3 * measured.freedom / 2) * fmax(own, typical));
}

// Runs that scatter more than was assumed widen this too.
static double by_assuming(Standard *standard, bool shared, Noise measured, Noise assumed) {
    return fmax(quantile(standard, shared, assumed.freedom) * deviation(assumed.variance),
                quantile(standard, shared, AMPLE_FREEDOM) * deviation(measured.variance));
}

Margin margin_of(Standard *standard, Noise measured, Noise assumed, double weight) {
    double alone =
        fmin(by_measuring(standard, false, measured), by_assuming(standard, false, measured, assumed));
    double exact = by_measuring(standard, true, measured),
           helped = by_assuming(standard, true, measured, assumed);
    return (Margin){.alone = alone * sqrt(weight),
                    .shared = fmin(exact, helped) * sqrt(weight),
                    .is_assumed = helped < exact};
}

static Judgement within(double log_change, double margin) {
    return (Judgement){
        .change = expm1(log_change), .low = expm1(log_change - margin), .high = expm1(log_change + margin)};
}

// A change of exactly the threshold must not slip below it on its way through logarithms.
static bool matters(const Standard *standard, double change) {
    return fabs(change) >= standard->threshold * (1 - 1e-9);
}

// Any of many figures may raise an alarm, so they share its chance. "Same" raises none, and needs no share.
Judgement judge_change(const Standard *standard, double log_change, Margin margin, bool lower_is_better) {
    Judgement alone = within(log_change, margin.alone), shared = within(log_change, margin.shared);
    if (alone.low > -standard->threshold && alone.high < standard->threshold) {
        alone.outcome = OUTCOME_SAME;
        return alone;
    }
    if (matters(standard, shared.change) && fabs(log_change) > margin.shared)
        shared.outcome = (log_change < 0) == lower_is_better ? OUTCOME_FASTER : OUTCOME_SLOWER;
    return shared;
}

size_t runs_to_settle(Standard *standard, double log_change, double variance, size_t have) {
    double change = expm1(log_change), threshold = standard->threshold;
    bool is_large = matters(standard, change);
    // A small change is mostly noise so far. And no number of runs settles one that is right on the
    // threshold.
    double likely = fmax(fabs(change) - deviation(variance) * sqrt(2 / (double)have), 0);
    double room = is_large ? fabs(log_change) : fmax(threshold - likely, threshold / 4);
    size_t too_few = have, enough = MAX_OF((size_t)MOST_RUNS, have + 1);
    while (enough - too_few > 1) {
        size_t runs = (too_few + enough) / 2;
        double margin = (quantile(standard, is_large, 2 * runs - 2) + FOUR_IN_FIVE) * deviation(variance) *
                        sqrt(2 / (double)runs);
        *(margin < room ? &enough : &too_few) = runs;
    }
    return enough;
}
