// compare_experiment [TRIALS [SEED]]: how often `gpuvet compare` raises a false alarm, and how often it finds
// a slowdown. Each trial makes results up and hands them to the product's own code. Exits 1 if a target is
// missed. docs/compare.md has the figures.
#include "base/json.h"
#include "compare/compare.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

enum {
    CHECKS = 19,
    FIGURES_A_CHECK = 7, // 133 in all, as many as `bench` gives on the default simulated card
    FIGURES = CHECKS * FIGURES_A_CHECK,
    SAMPLES = 5,
};

// Noise and changes are in percent.
typedef struct {
    const char *title;
    int runs, cards, machines; // of one side; cards of one machine
    bool heavy_tails;          // Student's t with 3 degrees of freedom, at the same standard deviation
    bool uneven;               // one figure in ten has six times the noise between runs
    bool spread;               // the figures have from a third of that noise to three times it
    double between, within;    // standard deviations: of a run, and of a sample about its run
    double correlation;        // between the figures of one run
    double drift;              // a standard deviation that all runs of one side share, as on another day
    double slowdown;           // of one figure of one card
    double target;             // of alarms at most, or of slowdowns found at least; 0 for none
} Scenario;

#define USUAL .between = 0.5, .within = 0.5

static const Scenario SCENARIOS[] = {
    {"0.5% noise", 1, USUAL, .target = 1},
    {"0.5% noise", 2, USUAL, .target = 1},
    {"0.5% noise", 3, USUAL, .target = 1},
    {"0.5% noise", 6, USUAL, .target = 1},
    {"0.5% noise, 8 machines of 2 cards", 1, .cards = 2, .machines = 8, USUAL, .target = 1},
    {"0.5% noise, 3% within runs", 1, .between = 0.5, .within = 3},
    {"0.5% noise, correlated", 1, USUAL, .correlation = 0.8},
    {"0.5% noise, correlated", 6, USUAL, .correlation = 0.8},
    {"0.5% noise, heavy tails", 1, USUAL, .heavy_tails = true},
    {"0.5% noise, heavy tails", 3, USUAL, .heavy_tails = true},
    {"0.5% noise, heavy tails", 6, USUAL, .heavy_tails = true},
    {"0.5% noise, 3% on a tenth of the figures", 1, USUAL, .uneven = true},
    {"0.5% noise, 3% on a tenth of the figures", 3, USUAL, .uneven = true},
    {"0.5% noise, 3% on a tenth of the figures", 6, USUAL, .uneven = true},
    {"0.5% noise, and 1% drift between the sides", 6, USUAL, .drift = 1},
    {"1.2% noise, as assumed", 1, .between = 1.2, .within = 0.5},
    {"1.2% noise, as assumed", 3, .between = 1.2, .within = 0.5},
    {"2% noise", 1, .between = 2, .within = 0.5},
    {"2% noise", 2, .between = 2, .within = 0.5},
    {"2% noise", 3, .between = 2, .within = 0.5},
    {"2% noise", 6, .between = 2, .within = 0.5},
    {"2% noise, correlated", 3, .between = 2, .within = 0.5, .correlation = 0.8},
    {"2% noise, 16 machines", 1, .machines = 16, .between = 2, .within = 0.5},
    {"2% noise, 64 machines", 1, .machines = 64, .between = 2, .within = 0.5},
    {"2% noise, 12% on a tenth of the figures", 6, .between = 2, .within = 0.5, .uneven = true},
    {"1% to 9% noise, by figure", 6, .between = 3, .within = 0.5, .spread = true},
    {"5% noise, correlated", 6, .between = 5, .within = 0.5, .correlation = 0.8},
    {"5% noise", 6, .between = 5, .within = 0.5},
    {"0.5% noise", 6, USUAL, .slowdown = 3, .target = 95},
    {"0.5% noise", 1, USUAL, .slowdown = 10, .target = 95},
    {"0.5% noise", 2, USUAL, .slowdown = 10},
    {"0.5% noise", 3, USUAL, .slowdown = 3},
    {"0.5% noise, 2 cards", 6, .cards = 2, USUAL, .slowdown = 3},
    {"0.5% noise, 1% within runs", 6, .between = 0.5, .within = 1, .slowdown = 3},
    {"0.5% noise, correlated", 6, USUAL, .correlation = 0.8, .slowdown = 3},
    {"0.5% noise, heavy tails", 6, USUAL, .heavy_tails = true, .slowdown = 3},
    {"0.5% noise, 8 machines of 2 cards", 1, .cards = 2, .machines = 8, USUAL, .slowdown = 10},
    {"1.2% noise, as assumed", 1, .between = 1.2, .within = 0.5, .slowdown = 10},
    {"2% noise", 6, .between = 2, .within = 0.5, .slowdown = 10},
};

typedef struct {
    const Scenario *scenario;
    uint64_t state;
    int slowed;   // the figure, on the new side; -1 on the old one
    double drift; // of the side being made
} Trial;

// SplitMix64, within (0, 1).
static double uniform(Trial *trial) {
    uint64_t bits = trial->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return ((double)((bits ^ bits >> 31) >> 11) + 0.5) * 0x1p-53;
}

static double normal(Trial *trial) {
    double radius = sqrt(-2 * log(uniform(trial)));
    return radius * cos(6.283185307179586 * uniform(trial));
}

// With a variance of 1.
static double run_noise(Trial *trial) {
    double value = normal(trial), squares = 0;
    for (int i = 0; trial->scenario->heavy_tails && i < 3; i++)
        squares += pow(normal(trial), 2);
    return trial->scenario->heavy_tails ? value / sqrt(squares) : value;
}

// The first check holds latencies.
static void add_figure(Trial *trial, json_t *metrics, int figure, double common, bool is_slowed) {
    const Scenario *scenario = trial->scenario;
    bool is_latency = figure < FIGURES_A_CHECK;
    double noise = sqrt(scenario->correlation) * common + sqrt(1 - scenario->correlation) * run_noise(trial);
    noise *= scenario->uneven && figure % 10 == 0 ? 6 : 1;
    noise *= scenario->spread ? pow(3, 2.0 * figure / FIGURES - 1) : 1;
    double level = trial->drift + noise * scenario->between;
    double factor = is_slowed ? 1 + (is_latency ? 1 : -1) * scenario->slowdown / 100 : 1, samples[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
        samples[i] = 100 * factor * exp((level + scenario->within * normal(trial)) / 100);
    const char name[] = {(char)('a' + figure % FIGURES_A_CHECK), '\0'};
    metrics_add(metrics, name, is_latency ? "us" : "GB/s", samples, SAMPLES);
}

static void add_run(Trial *trial, Side *side, int machine) {
    Result result = {0};
    Arena *arena = &result.arena;
    result_apply(&result, EVENT_START,
                 json_pack("{s:s, s:b, s:{s:s}}", "command", "bench", "simulated", true, "host", "name",
                           arena_format(arena, "node%d", machine)),
                 NULL);
    double common = run_noise(trial);
    for (int card = 0; card < MAX_OF(trial->scenario->cards, 1); card++) {
        result_apply(
            &result, EVENT_DEVICE,
            json_pack("{s:i, s:s}", "index", card, "uuid", arena_format(arena, "GPU-%d-%d", machine, card)),
            NULL);
        for (int check = 0; check < CHECKS; check++) {
            json_t *metrics = json_array();
            for (int figure = check * FIGURES_A_CHECK; figure < (check + 1) * FIGURES_A_CHECK; figure++)
                add_figure(trial, metrics, figure, common, figure == trial->slowed && machine + card == 0);
            result_apply(&result, EVENT_CHECK,
                         json_pack("{s:s, s:s, s:i, s:o}", "id", arena_format(arena, "check%d", check),
                                   "status", "PASS", "device", card, "metrics", metrics),
                         NULL);
        }
    }
    result_apply(&result, EVENT_END, json_object(), NULL);
    side_add(side, &result, side->label, NULL);
    result_free(&result);
}

// Whether it failed; with a slowdown, whether it failed and named that figure.
static bool run_trial(Trial *trial) {
    const Scenario *scenario = trial->scenario;
    Side both[] = {{.label = "old"}, {.label = "new"}};
    for (int side = 0; side < 2; side++) {
        trial->slowed = side ? (int)(uniform(trial) * FIGURES) : -1;
        trial->drift = scenario->drift * normal(trial);
        for (int machine = 0; machine < MAX_OF(scenario->machines, 1); machine++)
            for (int run = 0; run < scenario->runs; run++)
                add_run(trial, &both[side], machine);
    }
    Result result = {0};
    bool failed = compare_sides(&(Sides){both, 2, 2},
                                &(CompareOptions){.threshold = COMPARE_DEFAULT_THRESHOLD}, &result, NULL) &&
                  result.verdict == VERDICT_FAIL;
    const json_t *figures = json_object_get(json_object_get(result.document, "comparison"), "figures");
    const json_t *cells = json_object_get(json_array_get(figures, (size_t)trial->slowed), "cells");
    bool is_named = json_get_int(json_array_get(cells, 1), "slower_cards", 0) > 0;
    result_free(&result);
    side_free(&both[0]);
    side_free(&both[1]);
    return failed && (is_named || scenario->slowdown == 0);
}

// Prints its row. False when it misses its target.
static bool run_scenario(const Scenario *scenario, long trials, uint64_t seed) {
    Trial trial = {.scenario = scenario, .state = seed * 1000003 + (uint64_t)(scenario - SCENARIOS)};
    trials = MAX_OF(trials / MAX_OF(scenario->machines / 2, 1), 1);
    long hits = 0;
    for (long i = 0; i < trials; i++)
        hits += run_trial(&trial);
    double rate = 100.0 * (double)hits / (double)trials;
    bool is_met = scenario->target == 0 ||
                  (scenario->slowdown > 0 ? rate >= scenario->target : rate <= scenario->target);
    printf("| %g%% | %s | %d | %ld of %ld | %.1f%% |", scenario->slowdown, scenario->title, scenario->runs,
           hits, trials, rate);
    if (scenario->target > 0)
        printf(" %s %g%%: %s", scenario->slowdown > 0 ? "at least" : "at most", scenario->target,
               is_met ? "met" : "MISSED");
    printf(" |\n");
    fflush(stdout);
    return is_met;
}

static bool read_count(const char *text, long *count) {
    char *end = NULL;
    *count = strtol(text, &end, 10);
    return *end == '\0' && *count > 0;
}

int main(int count, char **arguments) {
    long trials = 1000, seed = 1;
    if (count > 3 || (count > 1 && !read_count(arguments[1], &trials)) ||
        (count > 2 && !read_count(arguments[2], &seed))) {
        fputs("usage: compare_experiment [TRIALS [SEED]], both whole numbers above 0\n", stderr);
        return 2;
    }
    printf("| Slowdown | Made-up noise | Runs a side | Reported as a regression | Rate | Target |\n"
           "|---|---|---|---|---|---|\n");
    bool all_met = true;
    for (size_t i = 0; i < COUNT_OF(SCENARIOS); i++)
        all_met &= run_scenario(&SCENARIOS[i], trials, (uint64_t)seed);
    return all_met ? 0 : 1;
}
