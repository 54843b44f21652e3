#include "compare/change.h"

#include "result/statistics.h"

#include <math.h>

enum {
    FEWEST_FIGURES = 5, // to tell a card's typical noise
    FEWEST_CARDS = 12,  // to tell a figure's noise from how the cards disagree
    CLIPPING_ROUNDS = 5,
};

// What looks_much_slower asks for. One card of many has more chances to stray, so it must stray further.
static const double MUCH_SLOWER = 0.1, ONE_CARD_MUCH_SLOWER = 1.0 / 3, BY_CHANCE = 0.01;

typedef LIST_OF(double) Numbers;

static bool is_paired(const Row *row, const Match *match, size_t side) {
    return row_before(row, match, side) && row_record(row, match, side);
}

// Each side's runs about that side's own mean, so that a real change is no noise.
static Noise measured_noise(const FigureRecord *from, const FigureRecord *to) {
    size_t freedom = from->runs.count + to->runs.count - 2;
    return (Noise){.variance = freedom ? (from->runs.squares + to->runs.squares) / (double)freedom : 0,
                   .freedom = freedom};
}

// ASSUMED_NOISE on top of what the samples show, and no less than `floor`. The samples are few, which
// Satterthwaite's degrees of freedom allow for.
static Noise assumed_noise(const FigureRecord *from, const FigureRecord *to, double floor) {
    double count = from->within.count + to->within.count;
    double within = count > 0 ? (from->within.sum + to->within.sum) / count : 0;
    double variance = fmax(ASSUMED_NOISE * ASSUMED_NOISE + within, floor), ratio = variance / within;
    double freedom =
        within > 0 ? (double)(from->within_freedom + to->within_freedom) * ratio * ratio : HUGE_VAL;
    return (Noise){.variance = variance, .freedom = (size_t)fmin(freedom, MOST_FREEDOM)};
}

double *typical_variances(Comparison *comparison, const Rows *rows, size_t side) {
    double *typical = arena_alloc(&comparison->arena, comparison->matches.count * sizeof *typical);
    double *variances = arena_alloc(&comparison->arena, rows->count * sizeof *variances);
    for (size_t i = 0; i < comparison->matches.count; i++) {
        const Match *match = &comparison->matches.items[i];
        size_t count = 0;
        LIST_EACH (const Row, row, rows) {
            Noise noise = is_paired(row, match, side)
                              ? measured_noise(row_before(row, match, side), row_record(row, match, side))
                              : (Noise){0};
            // The median of a variance from few runs lies below its mean, by Wilson and Hilferty's factor.
            if (noise.freedom)
                variances[count++] = noise.variance / pow(1 - 2 / (9 * (double)noise.freedom), 3);
        }
        typical[i] = count >= FEWEST_FIGURES ? statistics_median(variances, count) : 0;
    }
    return typical;
}

size_t tests_of(const Comparison *comparison, const Row *row, size_t side) {
    size_t cards = 0;
    LIST_EACH (const Match, match, &comparison->matches)
        cards += is_paired(row, match, side);
    return cards + (cards > 1);
}

static double weight_of(const FigureRecord *from, const FigureRecord *to) {
    return 1 / (double)from->runs.count + 1 / (double)to->runs.count;
}

// The variance of the main group of values: those within three deviations of their mean, starting from
// `least_deviation` about a middle value. Cards that really changed lie apart, and do not count as noise.
static double clipped_variance(const Numbers *values, double least_deviation) {
    // Of an odd number, so that it is one of them, and not the gap between two groups.
    Moments group = {.mean = statistics_median(values->items, values->count - 1 + values->count % 2)};
    for (int round = 0; round < CLIPPING_ROUNDS; round++) {
        double centre = group.mean, reach = 3 * fmax(sqrt(moments_variance(&group)), least_deviation);
        group = (Moments){0};
        LIST_EACH (const double, value, values)
            if (fabs(*value - centre) <= reach)
                moments_add(&group, *value);
    }
    return moments_variance(&group);
}

// The variance of one run, from how the cards' changes disagree.
static double variance_among_cards(const Comparison *comparison, Arena *arena, const Row *row, size_t side) {
    Numbers changes = {0};
    double weights = 0;
    LIST_EACH (const Match, match, &comparison->matches) {
        const FigureRecord *from = row_before(row, match, side), *to = row_record(row, match, side);
        if (!from || !to)
            continue;
        *LIST_ADD(arena, &changes) = to->runs.mean - from->runs.mean;
        weights += weight_of(from, to);
    }
    if (changes.count < FEWEST_CARDS)
        return 0;
    double weight = weights / (double)changes.count;
    return clipped_variance(&changes, ASSUMED_NOISE * sqrt(weight)) / weight;
}

// The cards of one machine share its host and its air, so only machines count as independent.
static Moments changes_by_machine(const Comparison *comparison, Arena *arena, const Changes *changes,
                                  size_t side) {
    Moments *machines = arena_alloc(arena, comparison->matches.count * sizeof *machines), all = {0};
    LIST_EACH (const Change, change, &changes->each) {
        const Subject *subject = comparison->matches.items[change->match].on[side];
        moments_add(&machines[(subject->machine ? subject->machine : subject)->match],
                    change->to - change->from);
    }
    for (size_t i = 0; i < comparison->matches.count; i++)
        if (machines[i].count)
            moments_add(&all, machines[i].mean);
    return all;
}

// The mean of the cards' intervals holds however they are correlated. Several machines may give a narrower
// one.
static Change overall_change(const Comparison *comparison, Arena *arena, Standard *standard,
                             const Changes *changes, size_t side, double assumed_variance) {
    Change all = {.base = side, .runs = changes->each.items[0].runs, .is_slower_throughout = true};
    double cards = (double)changes->each.count;
    LIST_EACH (const Change, change, &changes->each) {
        all.from += change->from / cards;
        all.variance += change->variance / cards;
        all.margin.alone += change->margin.alone / cards;
        all.margin.shared += change->margin.shared / cards;
        all.margin.is_assumed |= change->margin.is_assumed;
        all.base = MIN_OF(all.base, change->base);
        all.is_slower_throughout &= change->is_slower_throughout;
        all.runs = MIN_OF(all.runs, change->runs);
    }
    Moments machines = changes_by_machine(comparison, arena, changes, side);
    all.to = all.from + machines.mean;
    all.variance /= (double)machines.count;
    if (machines.count < 2)
        return all;
    Margin across =
        margin_of(standard, (Noise){.variance = moments_variance(&machines), .freedom = machines.count - 1},
                  (Noise){.variance = assumed_variance, .freedom = MOST_FREEDOM}, 1 / (double)machines.count);
    all.margin.is_assumed = across.shared < all.margin.shared ? across.is_assumed : all.margin.is_assumed;
    all.margin.alone = fmin(all.margin.alone, across.alone);
    all.margin.shared = fmin(all.margin.shared, across.shared);
    return all;
}

// What at least half of the cards have.
static unsigned common_causes(const Changes *changes) {
    unsigned common = 0;
    for (Cause cause = 0; cause < CAUSE_COUNT; cause++) {
        size_t cards = 0;
        LIST_EACH (const Change, change, &changes->each)
            cards += (change->causes & CAUSE_BIT(cause)) != 0;
        common |= 2 * cards >= changes->each.count ? CAUSE_BIT(cause) : 0;
    }
    return common;
}

static void judge(const Standard *standard, const Row *row, Change *change) {
    change->judgement =
        judge_change(standard, change->to - change->from, change->margin, lower_is_better(row->topic));
}

static bool is_slower_throughout(const Row *row, const FigureRecord *from, const FigureRecord *to) {
    // Of all orders of the runs, the share in which those of one side come last.
    double chance = 1;
    for (size_t i = 1; i <= to->runs.count; i++)
        chance *= (double)i / (double)(from->runs.count + i);
    return chance <= BY_CHANCE &&
           (lower_is_better(row->topic) ? to->lowest > from->highest : to->highest < from->lowest);
}

static bool is_suspect(const Row *row, const Change *change, double least) {
    double loss = lower_is_better(row->topic) ? change->judgement.change : -change->judgement.change;
    return change->judgement.outcome == OUTCOME_INCONCLUSIVE && loss >= least &&
           (fabs(change->to - change->from) > change->margin.alone || change->is_slower_throughout);
}

bool looks_much_slower(const Row *row, const Changes *changes) {
    bool is_so = is_suspect(row, &changes->overall, MUCH_SLOWER);
    LIST_EACH (const Change, change, &changes->each)
        is_so |= is_suspect(row, change, ONE_CARD_MUCH_SLOWER);
    return is_so && changes->overall.judgement.outcome != OUTCOME_SLOWER;
}

Changes changes_of(const Comparison *comparison, Arena *arena, Standard *standard, const Row *row,
                   size_t side, const double *typical) {
    Changes changes = {0};
    double among_cards = variance_among_cards(comparison, arena, row, side), assumed_sum = 0;
    for (size_t i = 0; i < comparison->matches.count; i++) {
        const Match *match = &comparison->matches.items[i];
        if (!is_paired(row, match, side))
            continue;
        const FigureRecord *from = row_before(row, match, side), *to = row_record(row, match, side);
        Noise measured = measured_noise(from, to),
              assumed = assumed_noise(from, to, fmax(typical[i], among_cards));
        measured.typical = typical[i];
        Change *change = LIST_ADD(arena, &changes.each);
        *change = (Change){.match = i,
                           .base = row_base(row, match, side),
                           .is_slower_throughout = is_slower_throughout(row, from, to),
                           .from = from->runs.mean,
                           .to = to->runs.mean,
                           .runs = MIN_OF(from->runs.count, to->runs.count),
                           .margin = margin_of(standard, measured, assumed, weight_of(from, to)),
                           .causes = causes_of(row, match, side)};
        // No noise lies between a run and itself.
        if (sides_are_twins(comparison, change->base, side))
            change->margin = (Margin){0};
        change->variance =
            measured.freedom > 1 ? measured.variance : fmax(measured.variance, assumed.variance);
        judge(standard, row, change);
        assumed_sum += assumed.variance * weight_of(from, to);
    }
    if (changes.each.count == 0)
        return changes;
    changes.overall =
        overall_change(comparison, arena, standard, &changes, side, assumed_sum / (double)changes.each.count);
    changes.overall.causes = common_causes(&changes);
    judge(standard, row, &changes.overall);
    return changes;
}
