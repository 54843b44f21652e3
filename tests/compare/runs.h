// Made-up results, and what `gpuvet compare` says of them.
#pragma once

#include "base/json.h"
#include "support/run.h"
#include "support/sandbox.h"

#include <criterion/criterion.h>

// A passing bench result of the card GPU-a in the host "box", with bandwidth.copy at `speed` GB/s,
// latency.launch at 10 us and kernel.hello. No two are alike, so none is taken for a copy.
json_t *bench_at(double speed);
// The same on another machine, whose card's UUID follows from its number.
json_t *node_at(int node, double speed);
// Sets what a path such as "checks/0/status" names to `json`, which may use ' for ". NULL removes it.
json_t *with(json_t *result, const char *path, const char *json);
// What such a path names. NULL when there is nothing.
json_t *at(json_t *json, const char *path);
// Frees the result, and gives the path of its file.
const char *saved(const char *name, json_t *result);

#define COMPARE(...) run_gpuvet("compare", __VA_ARGS__)
// As JSON.
Run compare_two(json_t *old, json_t *new);
// A folder with six runs at about this speed, 0.5% apart.
const char *six_runs(const char *folder, double speed);

// Of the comparison's JSON.
const char *text_at(const Run *run, const char *path);
double number_at(const Run *run, const char *path);

#define COPY "figures/0/cells/1/"
#define LATENCY "figures/1/cells/1/"
