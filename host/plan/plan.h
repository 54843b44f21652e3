// The commands that examine the machine. Each fills a zeroed Result, and fails only on a bad option.
#pragma once

#include "plan/survey.h"
#include "result/result.h"

// The diagnosis, and then the checks.
bool plan_check(const Request *request, Result *result, Error *error);
// The basic checks, and then the benchmarks, on one GPU at a time.
bool plan_bench(const Request *request, Result *result, Error *error);
// The diagnosis alone.
bool plan_doctor(const Request *request, Result *result, Error *error);
// The same, and a row for every install.
bool plan_doctor_all(const Request *request, Result *result, Error *error);
// The stack and the devices, with only those findings that are about reaching a GPU at all.
bool plan_info(const Request *request, Result *result, Error *error);

// What a command does once the basic checks are in the result.
typedef struct {
    Components wanted; // in the survey
    void (*run)(void *context, Survey *survey, const Findings *findings, const Devices *devices);
    void *context;
} Sequel;

// The sequel is left out when the survey met an obstacle.
bool plan_basics(const Request *request, const Sequel *sequel, Result *result, Error *error);
// The same after all that plan_check does.
bool plan_check_then(const Request *request, const Sequel *sequel, Result *result, Error *error);

// The body of EVENT_START for a run on this machine.
json_t *plan_opening(Arena *arena, const Request *request);
