#include "checks/check.h"

#include "result/entry.h"

Components check_components(const Check *check) {
    return check->needs | (check->place == PLACE_HOST ? 0 : COMPONENT_BIT(COMPONENT_DRIVER));
}

bool check_pass(CheckRun *run, Message message) {
    run->status = STATUS_PASS;
    run->message = message;
    return true;
}

bool check_verified(CheckRun *run, size_t count) {
    return check_pass(run, message_with("check.verified", "count=%zu", count));
}

bool check_warn(CheckRun *run, Message message) {
    run->status = STATUS_WARN;
    run->message = message;
    return true;
}

bool check_fail(CheckRun *run, Message message) {
    run->status = STATUS_FAIL;
    run->message = message;
    return true;
}

const char *check_number(CheckRun *run, double value) {
    return arena_format(run->arena, value >= 99.95 ? "%.0f" : "%#.3g", value);
}

const char *check_metric(CheckRun *run, const char *name, const char *unit, const Rates *rates) {
    return check_number(run, metrics_add(run->metrics, name, unit, rates->samples, rates->count));
}

CheckRun check_begin(Gpu *gpu, const Job *job, Arena *arena) {
    CheckRun run = {.gpu = gpu, .job = job, .arena = arena, .metrics = json_array()};
    for (size_t i = 0; i < json_array_size(job->devices); i++)
        if (device_from_json(json_array_get(job->devices, i)).index == job->device)
            run.device = device_from_json(json_array_get(job->devices, i));
    gpu->is_wddm = device_is_wddm(&run.device);
    gpu->effort = &EFFORT_QUICK;
    gpu->setback.message = (Message){0};
    return run;
}

json_t *check_perform(const Check *check, Gpu *gpu, const Job *job) {
    Arena arena = {0};
    CheckRun run = check_begin(gpu, job, &arena);
    run.numerics = json_array();
    if (check->suite == SUITE_BENCH)
        gpu->effort = &EFFORT_FULL;
    bool finished = check->place != PLACE_GPU || gpu_open(gpu);
    if (finished) {
        size_t mark = gpu_mark(gpu);
        finished = check->run(&run);
        finished &= gpu_release(gpu, mark);
    }
    // A setback counts even if the check overlooked it.
    if (!finished || gpu->setback.message.key) {
        run.status = gpu->setback.status;
        run.message = gpu->setback.message;
        json_array_clear(run.metrics);
        json_array_clear(run.numerics);
    }
    json_t *entry = entry_new(check->id, run.status, job->device, &run.message);
    if (run.unjudged)
        json_object_set_new(entry, "unjudged", json_true());
    if (json_array_size(run.metrics))
        json_object_set(entry, "metrics", run.metrics);
    if (json_array_size(run.numerics))
        json_object_set(entry, "numerics", run.numerics);
    json_decref(run.metrics);
    json_decref(run.numerics);
    arena_free(&arena);
    return entry;
}
