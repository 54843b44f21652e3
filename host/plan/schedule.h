// Runs tasks in workers: each GPU's one after another, the GPUs and the host's tasks side by side unless
// there are benchmarks among them.
#pragma once

#include "plan/survey.h"
#include "plan/tasks.h"

typedef struct {
    json_t *closings; // an entry for each GPU that could not be given back; a JSON array
    Strings mapped;   // NVIDIA's files that any of the workers had loaded
    Strings kernels;  // what built the kernels that they had loaded
} Aftermath;

// Ends every task, by a crash, a time-out or an interrupt if need be, and leaves no worker and no file
// behind.
Aftermath schedule_run(Survey *survey, const Findings *findings, const Devices *devices, Tasks *tasks);

// The entry for a step during which the worker crashed, hung or was lost.
json_t *schedule_mishap(Arena *arena, const Worker *worker, WorkerState state, const char *id, int device);
