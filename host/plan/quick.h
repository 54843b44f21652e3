// check --quick. Its supervisor may itself get stuck, on a file of a hung driver or on a dead network disk.
// So the whole check runs in a worker, and this process only keeps the time.
#pragma once

#include "plan/survey.h"
#include "result/result.h"

// Slurm ends a health check after 60 s.
#define QUICK_DEADLINE 45.0

// Has the result within `deadline` seconds, and returns at most 2 s later. `line` is the command line, which
// the worker reads again. Fails only on a bad option.
bool plan_quick(const Request *request, const Strings *line, double deadline, Result *result, Error *error);
// In that worker: runs the check, and tells plan_quick how it goes.
bool quick_serve(Arena *arena, const Request *request, Error *error);
// Adds a finding that keeps every check off each GPU that another program is using.
void quick_spare_busy(Survey *survey, Findings *findings);
