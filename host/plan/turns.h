// Requests that take turns on the same GPUs, each run in fresh workers.
#pragma once

#include "plan/request.h"
#include "result/result.h"

typedef struct {
    const char *label; // "CUDA 12.8.1"
    Request request;
    Result result; // of all its runs, once turns_take has succeeded; the owner frees it
} Contender;

typedef LIST_OF(Contender) Contenders;

typedef struct {
    size_t rounds; // in each, every contender has one run
    bool (*plan)(const Request *request, Result *result, Error *error);
    // Told before each run. `turn` counts from 1 to `turns`.
    void (*announce)(const Contender *contender, size_t turn, size_t turns);
} Turns;

// Rounds go forwards or backwards, ABBA BAAB, so that a steady drift cancels over two rounds and a curved one
// over four. Every contender gets a result, even after an interrupt. Fails only when the plan refuses the
// very first run, as it does a bad option.
bool turns_take(const Turns *turns, Contenders *contenders, Error *error);
