// An old guide leaves a CUDA, a cuDNN and often a framework that belong together. Each rule has its own
// advice for its own piece, and following them all would end in a mixture. This last rule leaves one way
// forward.
#include "doctor/framework.h"

#include "facts/architecture.h"
#include "facts/toolkit.h"

static Finding *finding_of(const Diagnosis *diagnosis, const char *id) {
    LIST_EACH (Finding, finding, &diagnosis->findings)
        if (text_equal(finding->id, id))
            return finding;
    return NULL;
}

// It keeps its arguments and what it blocks.
static void reword(Finding *finding, Message wording) {
    const char *name = NULL, *value = NULL;
    if (!finding)
        return;
    while (message_next_argument(&finding->message, &name, &value))
        if (*value && !message_argument(&wording, name))
            message_add(&wording, name, value);
    finding->message = wording;
}

// What those findings blocked stays blocked.
static void drop(Diagnosis *diagnosis, const char *id) {
    Finding *release = finding_of(diagnosis, "toolkit.release");
    LIST_EACH (const Finding, finding, &diagnosis->findings)
        if (text_equal(finding->id, id))
            release->blocks |= finding->blocks;
    size_t kept = 0;
    LIST_EACH (const Finding, finding, &diagnosis->findings)
        if (!text_equal(finding->id, id))
            diagnosis->findings.items[kept++] = *finding;
    diagnosis->findings.count = kept;
}

// One that was built for a CUDA this old. NULL when there is none.
static const Framework *framework_of_its_time(const Diagnosis *diagnosis) {
    LIST_EACH (const Framework, framework, &diagnosis->inventory->frameworks.installed)
        if (framework->build == BUILD_CUDA && version_known(framework->cuda) &&
            framework->cuda.part[0] < FIRST_MINOR_COMPATIBLE_CUDA)
            return framework;
    return NULL;
}

// The id of its fault. NULL when it has none.
static const char *fault_of(const Diagnosis *diagnosis, const Framework *framework) {
    LIST_EACH (const Finding, finding, &diagnosis->findings)
        if (finding->status >= STATUS_WARN &&
            text_equal(message_argument(&finding->message, "framework"), framework->name))
            return finding->id;
    return NULL;
}

static bool runs_here(const Diagnosis *diagnosis, Version toolkit) {
    Version driver = diagnosis->evidence->probes[COMPONENT_DRIVER].cuda;
    ToolkitTargets targets;
    bool runs = toolkit.part[0] >= FIRST_MINOR_COMPATIBLE_CUDA && version_compare(toolkit, driver) <= 0 &&
                facts_toolkit_targets(toolkit, &targets);
    LIST_EACH (const Device, device, &diagnosis->evidence->devices)
        runs = runs && facts_machine_code_runs(&targets.capabilities, device->capability);
    return runs;
}

// The newest CUDA for this driver and these GPUs: for choice, one that the installed Visual Studio can stay
// for. False when there is none.
static bool add_next_toolkit(const Diagnosis *diagnosis, Message *message) {
    int msc = diagnosis->inventory->host_compiler.msvc.msc;
    Version year = version_of(msc ? msvc_year(msc) : -1, -1, -1), newest = {0}, with_studio = {0}, toolkit;
    for (size_t i = 0; version_known(toolkit = facts_toolkit_release(i)); i++) {
        ToolkitCompilers compilers;
        if (!runs_here(diagnosis, toolkit))
            continue;
        newest = toolkit;
        if (facts_toolkit_compilers(toolkit, &compilers) &&
            version_list_has(&compilers.visual_studio, year) &&
            (!compilers.max_msc || msc <= compilers.max_msc))
            with_studio = toolkit;
    }
    message_add(message, "next", version_known(with_studio) ? with_studio.text : newest.text);
    message_add(message, "studio", version_known(with_studio) ? year.text : "");
    return version_known(newest);
}

// Each gives the id of the finding that has the way forward.
static const char *way_with(Diagnosis *diagnosis, const Framework *framework) {
    const char *fault = fault_of(diagnosis, framework);
    if (fault) {
        drop(diagnosis, "toolkit.gpu");
        return fault;
    }
    reword(finding_of(diagnosis, "toolkit.release"),
           message_with("way.keep", "user=%s version=%s interpreter=%s", framework->title,
                        framework->version.text,
                        framework_has_check(framework) ? diagnosis->inventory->python.program : ""));
    return "toolkit.release";
}

static const char *way_without(Diagnosis *diagnosis) {
    const Finding *misfit = finding_of(diagnosis, "toolkit.gpu");
    const char *id = misfit ? "toolkit.gpu" : "toolkit.release";
    if (misfit && !text_equal(misfit->message.key, "toolkit.gpu_too_new"))
        return id;
    Message message = misfit ? message_of("way.gpu_too_new") : message_of("way.old_release");
    const char *installed = misfit ? message_argument(&misfit->message, "other") : NULL;
    if (!(installed && *installed) && add_next_toolkit(diagnosis, &message))
        reword(finding_of(diagnosis, id), message);
    return id;
}

static void judge(Diagnosis *diagnosis) {
    Version cuda = diagnosis_cuda(diagnosis);
    if (!inventory_platform(diagnosis->inventory)->is_windows ||
        !diagnosis_has(diagnosis, "toolkit.release") || cuda.part[0] >= FIRST_MINOR_COMPATIBLE_CUDA ||
        diagnosis->evidence->devices.count == 0)
        return;
    const Framework *framework = framework_of_its_time(diagnosis);
    const char *way = framework ? way_with(diagnosis, framework) : way_without(diagnosis);
    if (!text_equal(way, "toolkit.release"))
        reword(finding_of(diagnosis, "toolkit.release"), message_with("way.see_for_toolkit", "see=%s", way));
    reword(finding_of(diagnosis, "cudnn.release"), message_with("way.see_for_cudnn", "see=%s", way));
    // Nobody should be told to add a compiler to a release that is not run.
    drop(diagnosis, "toolkit.nvcc.found");
}

const Rule way_forward_rules = {judge, NULL, 0};
