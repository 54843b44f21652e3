#include "plan/survey.h"

#include "base/json.h"
#include "install/surroundings.h"
#include "os/clock.h"
#include "os/console.h"
#include "plan/machine.h"
#include "plan/steps.h"
#include "run/program.h"

// Starting the driver takes seconds for each idle card, and a library may come from a slow network disk. NVML
// only adds details, so it gets less.
static const double PROBE_PATIENCE = 120, NVML_PATIENCE = 30;

static void ask(Survey *survey, Component component, const char *step, json_t *input) {
    double patience = component == COMPONENT_NVML ? NVML_PATIENCE : PROBE_PATIENCE;
    worker_ask(survey->workers[component], step, input,
               survey->request->timeout > 0 ? survey->request->timeout : patience);
}

// False when interrupted.
static bool await_all(Survey *survey) {
    while (!os_interrupted()) {
        Component busy = COMPONENT_COUNT;
        for (Component component = 0; component < COMPONENT_COUNT; component++)
            if (survey->workers[component] && worker_poll(survey->workers[component]) == WORKER_BUSY)
                busy = MIN_OF(busy, component);
        if (busy == COMPONENT_COUNT)
            return true;
        survey->request->progress(component_title(busy), 0, 0);
        workers_wait(survey->workers, COMPONENT_COUNT);
    }
    return false;
}

static Probe collect(Survey *survey, Worker *worker) {
    Arena *arena = &survey->arena;
    WorkerState state = worker ? worker_poll(worker) : WORKER_IDLE;
    Probe probe = probe_from_json(arena, worker ? json_object_get(worker_answer(worker), "probe") : NULL);
    if (state == WORKER_LOST) {
        survey->obstacle = message_with("plan.lost", "fate=%s", worker_fate(worker));
    } else if (state != WORKER_IDLE) {
        probe.state = state == WORKER_HUNG ? PROBE_HUNG : PROBE_CRASHED;
        probe.detail = arena_copy(arena, worker_fate(worker));
        probe.output = output_last_lines(arena, worker_output(worker), 4);
    }
    return probe;
}

static void adopt_devices(Survey *survey) {
    Worker *driver = survey->workers[COMPONENT_DRIVER];
    survey->devices = driver ? json_incref(json_object_get(worker_answer(driver), "devices")) : NULL;
    size_t index = 0;
    json_t *device = NULL;
    json_array_foreach (survey->devices, index, device) {
        Device view = device_from_json(device);
        json_set_text(
            view.properties, "local_cpus",
            surroundings_local_cpus(&survey->arena, survey->inventory.request.root, view.pci_address));
        *LIST_ADD(&survey->arena, &survey->evidence.devices) = view;
    }
}

bool survey_take(Survey *survey, const Request *request, Components wanted, Error *error) {
    InventoryRequest machine;
    survey->request = request;
    survey->evidence.inventory = &survey->inventory;
    if (!machine_choose(&survey->arena, request, &machine, error) ||
        !inventory_take(&survey->arena, &machine, &survey->inventory, error))
        return false;
    survey->evidence.wanted = wanted;
    survey->evidence.trust = trust_decide(&survey->arena, &survey->inventory, &request->named);
    if (request->python && survey->evidence.trust.withholds_python)
        return error_set(error, "--python: another user can change %s, so root must name it by that path",
                         survey->inventory.python.program);
    Job job = survey_job(survey);
    for (Component component = 0; component < COMPONENT_COUNT; component++) {
        if (!job.paths[component] || !(wanted & COMPONENT_BIT(component)) ||
            inventory_would_block(&survey->inventory, component))
            continue;
        survey->workers[component] = worker_start(&job, &survey->evidence.trust.worker_environment);
        ask(survey, component, STEP_PROBE, json_string(component_name(component)));
    }
    if (!await_all(survey)) {
        survey->obstacle = message_of("plan.interrupted");
        return true;
    }
    for (Component component = 0; component < COMPONENT_COUNT; component++) {
        survey->evidence.probes[component] = collect(survey, survey->workers[component]);
        survey->simulated |= survey->evidence.probes[component].simulated;
    }
    adopt_devices(survey);
    survey_refresh_readings(survey);
    // The driver's worker stays: while one client holds the driver, the next starts in a fraction of the
    // time.
    _Static_assert(COMPONENT_DRIVER < COMPONENT_RUNTIME && COMPONENT_NVML < COMPONENT_RUNTIME,
                   "these two stay");
    workers_stop(survey->workers + COMPONENT_RUNTIME, COMPONENT_COUNT - COMPONENT_RUNTIME);
    return true;
}

static bool is_truer(const char *key, json_int_t fresh, int kept) {
    return text_starts_with(key, "link_") ? fresh > kept : text_equal(key, "busy_percent") && fresh < kept;
}

void survey_settle(Survey *survey) {
    LIST_EACH (const Device, device, &survey->evidence.devices) {
        if (json_get_int(device->properties, "busy_percent", 0) >= DEVICE_BUSY_PERCENT) {
            // NVML averages over up to a second.
            os_sleep(1.2);
            survey_refresh_readings(survey);
            return;
        }
    }
}

void survey_refresh_readings(Survey *survey) {
    if (survey->evidence.probes[COMPONENT_NVML].state != PROBE_OK || survey->evidence.devices.count == 0)
        return;
    ask(survey, COMPONENT_NVML, STEP_READINGS, json_incref(survey->devices));
    await_all(survey);
    for (size_t i = 0; i < survey->evidence.devices.count; i++) {
        json_t *properties = survey->evidence.devices.items[i].properties, *value = NULL;
        const char *key = NULL;
        json_object_foreach (json_array_get(worker_answer(survey->workers[COMPONENT_NVML]), i), key, value)
            if (!json_object_get(properties, key) ||
                is_truer(key, json_integer_value(value), json_get_int(properties, key, 0)))
                json_object_set(properties, key, value);
    }
}

void survey_close(Survey *survey) {
    workers_stop(survey->workers, COMPONENT_COUNT);
    json_decref(survey->devices);
    arena_free(&survey->arena);
}

Version survey_version(const Survey *survey, Component component) {
    Version loaded =
        survey->evidence.probes[component == COMPONENT_DRIVER ? COMPONENT_NVML : component].version;
    return version_known(loaded) ? loaded : survey->inventory.chosen[component].version;
}

json_t *survey_stack(const Survey *survey) {
    json_t *stack = json_object();
    for (Component component = 0; component < COMPONENT_COUNT; component++) {
        const Choice *choice = &survey->inventory.chosen[component];
        const Probe *probe = &survey->evidence.probes[component];
        json_t *json = choice->path ? json_object() : json_null();
        if (choice->path) {
            json_set_text(json, "version", survey_version(survey, component).text);
            json_set_text(json, "cuda", probe->cuda.text);
            if (probe->state == PROBE_CALL_FAILED)
                json_object_set_new(json, "error", json_integer(probe->code));
            json_set_text(json, "path", choice->path);
            json_set_text(json, "reason", choice->reason);
            json_object_set_new(json, "mapped", json_from_strings(&probe->mapped));
        }
        json_object_set_new(stack, component_name(component), json);
    }
    return stack;
}

Job survey_job(const Survey *survey) {
    Job job = {.cudnn_include_folder = survey->inventory.cudnn_include_folder,
               .seed = survey->request->seed,
               .prefers_nvrtc = survey->request->is_about_install,
               .device = NO_DEVICE};
    for (Component component = 0; component < COMPONENT_COUNT; component++)
        if (!(survey->evidence.trust.withheld & COMPONENT_BIT(component)))
            job.paths[component] = survey->inventory.chosen[component].path;
    const HostCompiler *compiler = &survey->inventory.host_compiler;
    if (survey->inventory.kernel.is_windows && !compiler->msvc.is_given)
        job.host_compiler = compiler->path;
    if (survey->request->python) {
        job.python = survey->inventory.python.program;
        job.user_environment = survey->evidence.trust.user_environment;
    }
    return job;
}
