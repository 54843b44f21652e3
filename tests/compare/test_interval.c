#include "compare/interval.h"
#include "compare/runs.h"

#include <math.h>

Test(interval, quantiles_match_the_closed_forms_and_the_tables) {
    double tail = 1e-7;
    cr_expect_float_eq(student_quantile(tail, 1) * tan(M_PI * tail), 1, 1e-6);
    cr_expect_float_eq(student_quantile(tail, 2), (1 - 2 * tail) / sqrt(2 * tail * (1 - tail)), 1e-3);
    cr_expect_float_eq(student_quantile(0.025, 3), 3.182, 1e-3);
    cr_expect_float_eq(student_quantile(0.005, 5), 4.032, 1e-3);
    cr_expect_float_eq(student_quantile(0.0005, 10), 4.587, 1e-3);
    cr_expect_float_eq(student_quantile(0.025, 120), 1.980, 1e-3);
}

static Margin margin(size_t tests, double deviation, size_t freedom) {
    Standard standard = {.threshold = 0.02, .tests = tests};
    return margin_of(&standard, (Noise){deviation * deviation, freedom, 0},
                     (Noise){ASSUMED_NOISE * ASSUMED_NOISE, MOST_FREEDOM, 0}, 1);
}

Test(interval, ample_runs_give_students_interval_whatever_the_noise) {
    static const double deviations[] = {0.002, 0.012, 0.2};
    for (size_t i = 0; i < COUNT_OF(deviations); i++) {
        Margin found = margin(100, deviations[i], 10);
        cr_expect_float_eq(found.shared, deviations[i] * student_quantile(FALSE_ALARM_RATE / 100, 10), 1e-12);
        cr_expect_float_eq(found.alone, deviations[i] * student_quantile(FALSE_ALARM_RATE, 10), 1e-12);
        cr_expect_not(found.is_assumed);
    }
}

Test(interval, only_a_noise_like_the_other_figures_borrows_from_them) {
    Standard standard = {.threshold = 0.02, .tests = 100};
    Noise assumed = {1, MOST_FREEDOM, 0};
    cr_expect_lt(margin_of(&standard, (Noise){1e-4, 10, 1e-4}, assumed, 1).shared,
                 margin(100, 0.01, 10).shared);
    cr_expect_eq(margin_of(&standard, (Noise){1e-4, 10, 1e-5}, assumed, 1).shared,
                 margin(100, 0.01, 10).shared);
}

Test(interval, few_runs_lean_on_the_assumption_until_they_contradict_it) {
    cr_expect(margin(100, 0.003, 2).is_assumed);
    cr_expect_eq(margin(100, 0.003, 2).shared, margin(100, 0, 0).shared);
    cr_expect_gt(margin(100, 0.05, 2).shared, 5 * margin(100, 0, 0).shared);
    cr_expect_gt(margin(100, 0, 10).shared, 0);
}

Test(interval, each_outcome_agrees_with_its_interval) {
    Standard standard = {.threshold = 0.02};
    static const struct {
        double change, alone, shared;
        Outcome outcome;
    } cases[] = {{0.005, 0.01, 0.03, OUTCOME_SAME},           {-0.015, 0.001, 0.002, OUTCOME_SAME},
                 {-0.019, 0.005, 0.01, OUTCOME_INCONCLUSIVE}, {-0.03, 0.01, 0.04, OUTCOME_INCONCLUSIVE},
                 {-0.02, 0.005, 0.01, OUTCOME_SLOWER},        {0.03, 0.01, 0.02, OUTCOME_FASTER},
                 {NAN, 0.01, 0.02, OUTCOME_INCONCLUSIVE}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Judgement found = judge_change(&standard, log1p(cases[i].change),
                                       (Margin){cases[i].alone, cases[i].shared, false}, false);
        cr_expect_eq(found.outcome, cases[i].outcome, "case %zu", i);
        cr_expect_eq(found.outcome == OUTCOME_SAME, found.low > -0.02 && found.high < 0.02, "case %zu", i);
    }
}

Test(interval, the_runs_that_are_asked_for_do_settle_the_change) {
    static const double changes[] = {0, -0.025, -0.04, 0.05};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        Standard standard = {.threshold = 0.02, .tests = 133};
        double variance = ASSUMED_NOISE * ASSUMED_NOISE;
        size_t runs = runs_to_settle(&standard, log1p(changes[i]), variance, 1);
        Margin then = margin_of(&standard, (Noise){variance, 2 * runs - 2, 0},
                                (Noise){variance, MOST_FREEDOM, 0}, 2 / (double)runs);
        cr_expect_neq(judge_change(&standard, log1p(changes[i]), then, false).outcome, OUTCOME_INCONCLUSIVE);
        cr_expect(runs > 1 && runs < 20, "%zu runs", runs);
    }
}

Test(experiment, its_short_form_meets_the_targets) {
    Run run = run_program((const char *const[]){BUILD_FOLDER "/compare_experiment", "8", NULL});
    assert_exit(run, 0);
    assert_contains(run.out, "| 3% | 0.5% noise | 6 | 8 of 8 |");
    assert_contains(run.out, "| 0% | 0.5% noise | 6 | 0 of 8 |");
    assert_exit(run_program((const char *const[]){BUILD_FOLDER "/compare_experiment", "0", NULL}), 2);
}
