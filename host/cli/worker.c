#include "cli/worker.h"

#include "base/json.h"
#include "burn/service.h"
#include "cli/options.h"
#include "dropin/transfer.h"
#include "gpu/launch.h"
#include "plan/quick.h"
#include "plan/steps.h"
#include "plan/table.h"
#include "probe/probe_load.h"
#include "probe/readings.h"
#include "result/entry.h"
#include "run/service.h"
#include "run/supervisor.h"

#include <string.h>

static json_t *answer_probe(Arena *arena, NvStack *nv, const json_t *input) {
    json_t *devices = json_array();
    Probe probe = probe_load(arena, nv, component_named(json_string_value(input)), devices);
    return json_pack("{s:o, s:o}", "probe", probe_to_json(&probe), "devices", devices);
}

static json_t *answer_readings(const NvStack *nv, const json_t *devices) {
    json_t *answer = json_array();
    for (size_t i = 0; i < json_array_size(devices); i++) {
        Device device = device_from_json(json_array_get(devices, i));
        json_array_append_new(answer, readings_take(&nv->nvml, &device));
        service_beat();
    }
    return answer;
}

static json_t *answer_quick(Arena *arena, const json_t *words) {
    Strings line = {0};
    for (size_t i = 0; i < json_array_size(words); i++)
        strings_add(arena, &line, json_to_bytes(arena, json_array_get(words, i)));
    Arguments arguments;
    Request request;
    Error error = {""};
    bool usable = arguments_parse(arena, &line, &arguments, &error) &&
                  arguments_request(&arguments, "check", &request, &error) &&
                  quick_serve(arena, &request, &error);
    return json_pack("{s:o}", "error", json_from_bytes(usable ? NULL : error.text));
}

static json_t *answer_check(Arena *arena, Gpu *gpu, const Job *job, const char *id) {
    json_t *entry = NULL;
    if (check_find(id))
        entry = check_perform(check_find(id), gpu, job);
    else if (text_equal(id, STEP_CLOSE) && !gpu_close(gpu))
        entry = entry_new(STEP_CLOSE, gpu->setback.status, job->device, &gpu->setback.message);
    Strings mapped = nv_stack_mapped(arena);
    Strings compilers = launch_compilers(arena, gpu);
    return json_pack("{s:o*, s:o, s:o}", "entry", entry, "mapped", json_from_strings(&mapped), "kernels",
                     json_from_strings(&compilers));
}

bool worker_serve(Arena *arena, Error *error) {
    Job job;
    if (!service_open(arena, &job))
        return error_set(error, "%s is for gpuvet's own use; see gpuvet --help", WORKER_COMMAND);
    NvStack nv = {0};
    memcpy(nv.paths, job.paths, sizeof nv.paths);
    Gpu gpu = {.nv = &nv, .index = job.device, .beat = service_beat, .prefers_nvrtc = job.prefers_nvrtc};
    BurnService burn = {0};
    for (json_t *request = service_next_step(); request; request = service_next_step()) {
        const char *step = json_get_text(request, "step");
        const json_t *input = json_object_get(request, "input");
        if (text_equal(step, STEP_PROBE))
            service_answer(answer_probe(arena, &nv, input));
        else if (text_equal(step, STEP_READINGS))
            service_answer(answer_readings(&nv, input));
        else if (text_equal(step, STEP_QUICK))
            service_answer(answer_quick(arena, input));
        else if (text_equal(step, STEP_TRANSFER))
            service_answer(transfer_perform(&gpu, job.seed, input));
        else if (text_equal(step, STEP_VISIT))
            service_answer(burn_service_visit(&burn, &gpu, &job, input));
        else if (text_equal(step, STEP_SENSORS))
            service_answer(sensors_read(&burn.sensors, &nv, input));
        else
            service_answer(answer_check(arena, &gpu, &job, step));
        json_decref(request);
    }
    burn_service_close(&burn, &nv);
    gpu_close(&gpu);
    json_decref(job.devices);
    service_close();
    return true;
}
