#include "plan/crew.h"

#include "install/surroundings.h"
#include "os/file.h"
#include "plan/tasks.h"

Crew crew_prepare(Survey *survey, const Findings *findings, const Devices *devices) {
    Crew crew = {.findings = findings};
    Arena *arena = &survey->arena;
    crew.job = survey_job(survey);
    crew.job.folder = os_temporary_folder(arena, NULL);
    crew.job.is_untimed = survey->request->is_quick;
    crew.job.devices = json_array();
    LIST_EACH (const Device, device, devices) {
        json_array_append(crew.job.devices, json_array_get(survey->devices, (size_t)device->index));
        *LIST_ADD(arena, &crew.job.architectures) =
            device->capability.part[0] * 10 + device->capability.part[1];
    }
    Surroundings surroundings = surroundings_read(survey->inventory.request.root);
    crew.job.has_battery = surroundings.has_battery;
    crew.job.on_battery = surroundings.on_battery;
    crew.job.is_virtual = surroundings.is_virtual;
    // The checks ask NVML too, unless it has shown that it would crash or hang them.
    if (survey->evidence.probes[COMPONENT_NVML].state != PROBE_OK)
        crew.job.paths[COMPONENT_NVML] = NULL;
    // Each check chooses its own precision, which these variables would overrule. The result records them.
    crew.environment = survey->evidence.trust.worker_environment;
    static const char *const overruling[] = {PRECISION_VARIABLES};
    for (size_t i = 0; i < COUNT_OF(overruling); i++)
        environment_set(arena, &crew.environment, overruling[i], NULL);
    return crew;
}

Worker *crew_start(const Crew *crew, int device, Components withheld) {
    Job job = crew->job;
    withheld |= findings_block(crew->findings, device);
    for (Component component = 0; component < COMPONENT_COUNT; component++)
        job.paths[component] = withheld & COMPONENT_BIT(component) ? NULL : job.paths[component];
    job.device = device;
    return worker_start(&job, &crew->environment);
}

void crew_release(Crew *crew) {
    json_decref(crew->job.devices);
    if (crew->job.folder)
        os_remove_tree(crew->job.folder);
}
