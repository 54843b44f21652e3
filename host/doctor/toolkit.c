// The toolkit against the GPUs, and its libraries against each other.
#include "doctor/repair.h"
#include "doctor/stack.h"

#include "facts/architecture.h"
#include "facts/toolkit.h"
#include "install/library_file.h"
#include "os/path.h"

static const Components LIBRARIES = COMPONENT_BIT(COMPONENT_RUNTIME) | COMPONENT_BIT(COMPONENT_CUBLAS) |
                                    COMPONENT_BIT(COMPONENT_CUDNN) | COMPONENT_BIT(COMPONENT_NVRTC);

typedef enum {
    FIT_GOOD, // or unknown
    FIT_DROPPED,
    FIT_DROPPED_FOR_SURE,
    FIT_NOT_YET,
} Fit;

static Fit fit_of(Version toolkit, Version capability) {
    ToolkitTargets targets;
    Version first, last;
    if (!version_known(toolkit) || !facts_toolkits_for(capability, &first, &last))
        return FIT_GOOD;
    // GPUs are dropped only with a new major, so its first release speaks for all the later ones.
    if (facts_toolkit_targets(version_of(toolkit.part[0], 0, -1), &targets) && targets.capabilities.count &&
        version_compare(capability, targets.capabilities.items[0]) < 0)
        return targets.firm ? FIT_DROPPED_FOR_SURE : FIT_DROPPED;
    if (toolkit.count >= 2 && version_compare(toolkit, first) < 0 &&
        facts_toolkit_targets(toolkit, &targets) &&
        !facts_machine_code_runs(&targets.capabilities, capability))
        return FIT_NOT_YET;
    return FIT_GOOD;
}

// An installed toolkit that has code for the GPU. "" when there is none.
static const char *fitting_toolkit(const Inventory *inventory, Version capability) {
    LIST_EACH (const Toolkit, toolkit, &inventory->toolkits)
        if (toolkit->runtime && toolkit->version.part[0] >= OLDEST_CUDA_RUN &&
            fit_of(toolkit->version, capability) == FIT_GOOD)
            return toolkit->folder;
    return "";
}

static void report_misfit(Diagnosis *diagnosis, const Device *device, Component component, Fit fit) {
    const Inventory *inventory = diagnosis->inventory;
    Version first = {0}, last = {0}, release = diagnosis_version(diagnosis, component);
    facts_toolkits_for(device->capability, &first, &last);
    Message message = fit == FIT_NOT_YET ? message_with("toolkit.gpu_too_new", "first=%s", first.text)
                                         : message_with("toolkit.gpu_dropped", "last=%s", last.text);
    message_add(&message, "release",
                version_of(release.part[0], release.count > 1 ? release.part[1] : -1, -1).text);
    message_add(&message, "path", inventory->chosen[component].path);
    message_add(&message, "gpu", device->name);
    message_add(&message, "capability", device->capability.text);
    message_add(&message, "other", fitting_toolkit(inventory, device->capability));
    message = with_install(diagnosis, component == COMPONENT_NVCC ? "nvcc" : "cudart",
                           fit == FIT_NOT_YET ? (Version){0} : last, message);

    bool nvcc_too = fit_of(diagnosis_version(diagnosis, COMPONENT_NVCC), device->capability) != FIT_GOOD;
    bool fails = fit == FIT_DROPPED_FOR_SURE && component == COMPONENT_RUNTIME;
    // A table that is not sure stops no library: the checks will show whether it runs.
    diagnosis_add_on(diagnosis, device->index, "toolkit.gpu", fails ? STATUS_FAIL : STATUS_WARN,
                     (fails ? LIBRARIES : 0) | (nvcc_too ? COMPONENT_BIT(COMPONENT_NVCC) : 0), message);
}

static void judge_gpu(Diagnosis *diagnosis, const Device *device) {
    static const Component judged[] = {COMPONENT_RUNTIME, COMPONENT_NVCC};
    for (size_t i = 0; i < COUNT_OF(judged); i++) {
        Fit fit = fit_of(diagnosis_version(diagnosis, judged[i]), device->capability);
        if (fit != FIT_GOOD && is_open_to_judge(diagnosis, judged[i])) {
            report_misfit(diagnosis, device, judged[i], fit);
            return;
        }
    }
}

static void judge_age(Diagnosis *diagnosis) {
    static const Component judged[] = {COMPONENT_NVCC, COMPONENT_NVRTC, COMPONENT_CUBLAS, COMPONENT_RUNTIME};
    Components old = 0;
    Message message = {0};
    for (size_t i = 0; i < COUNT_OF(judged); i++) {
        Version release = diagnosis_version(diagnosis, judged[i]);
        if (!is_open_to_judge(diagnosis, judged[i]) || !version_known(release) ||
            release.part[0] >= OLDEST_CUDA_RUN)
            continue;
        old |= COMPONENT_BIT(judged[i]);
        message =
            message_with("toolkit.old_release", "title=%s release=%s path=%s", component_title(judged[i]),
                         release.text, diagnosis->inventory->chosen[judged[i]].path);
    }
    // Nobody should be told to install the rest of a release that is not run.
    if (old & COMPONENT_BIT(COMPONENT_RUNTIME))
        old |= COMPONENT_BIT(COMPONENT_CUBLAS) | COMPONENT_BIT(COMPONENT_NVRTC) |
               (diagnosis->inventory->chosen[COMPONENT_CUDNN].path ? 0 : COMPONENT_BIT(COMPONENT_CUDNN));
    if (old)
        diagnosis_add(diagnosis, "toolkit.release", STATUS_SKIP, old,
                      with_install(diagnosis, "cudart", (Version){0}, message));
}

static Message mixture(const Diagnosis *diagnosis, const Library *user, const Dependency *dependency) {
    const Library *provider = dependency->found.library;
    Route route = dependency->found.route;
    bool is_own = are_neighbours(diagnosis->arena, user, provider);
    Message message;
    if (route == ROUTE_PRELOAD)
        message = message_with("toolkit.mixed_by_variable", "intruder=%s remove=%s", provider->path,
                               command_unset(diagnosis, "LD_PRELOAD"));
    else if (route_is_search_path(route) && !is_own && !is_visual_cpp(dependency->name))
        message = message_with("toolkit.mixed_by_variable", "intruder=%s remove=%s", provider->folder,
                               command_remove(diagnosis, library_path_of(diagnosis), provider->folder));
    else
        message = with_reinstall(
            diagnosis,
            is_own || is_visual_cpp(dependency->name) || is_in_windows(diagnosis, provider) ? provider : user,
            message_of("toolkit.mixed"));
    message_add(&message, "user", user->path);
    message_add(&message, "provider", provider->path);
    message_add(&message, "reason", route_reason(route));
    message_add(&message, "symbol", dependency->lacks_symbol ? dependency->lacks_symbol : "");
    return message;
}

// Libraries that are released together, as cuBLAS and cuBLASLt are, must be of one build.
static bool are_of_two_builds(const Library *user, const Library *provider) {
    return user && text_starts_with(provider->name, user->name) &&
           builds_differ(user->version, provider->version);
}

// Those that would miss the same file.
static Components others_missing(const Inventory *inventory, const char *name) {
    Components missing = 0;
    for (Component component = 0; component < COMPONENT_COUNT; component++) {
        const Dependency *dependency = dependency_named(&inventory->chosen[component].loads, name);
        if (dependency && !dependency->found.library && !dependency->is_optional)
            missing |= COMPONENT_BIT(component);
    }
    return missing;
}

// True when it made a finding. `blocks` is 0 for libraries that no check runs.
static bool judge_loads(Diagnosis *diagnosis, const Dependencies *loads, Components blocks, bool has_loaded) {
    LIST_EACH (const Dependency, dependency, loads) {
        const Library *provider = dependency->found.library, *user = dependency->requester;
        Status status = blocks ? STATUS_FAIL : STATUS_WARN;
        if (!provider && user && (!has_loaded || dependency->is_delayed)) {
            Message message = with_missing(dependency, message_of("toolkit.dependency"));
            // Whether the checks make the call that needs it, they will show.
            blocks = has_loaded ? 0 : blocks;
            blocks |= blocks ? others_missing(diagnosis->inventory, dependency->name) : 0;
            const char *name = library_name_of(diagnosis->arena, dependency->name);
            diagnosis_add(diagnosis, "toolkit.dependency", blocks ? STATUS_FAIL : STATUS_WARN, blocks,
                          text_starts_with(name, user->name) || !library_is_nvidias(name)
                              ? with_replacement(diagnosis, dependency, message)
                              : with_install(diagnosis, name, diagnosis_cuda(diagnosis), message));
            return true;
        }
        if (provider && dependency->lacks_symbol) {
            diagnosis_add(diagnosis, "toolkit.mixed", status, blocks,
                          mixture(diagnosis, dependency->lacks_for, dependency));
            return true;
        }
        if (provider && are_of_two_builds(user, provider)) {
            diagnosis_add(diagnosis, "toolkit.mixed", STATUS_WARN, 0, mixture(diagnosis, user, dependency));
            return true;
        }
    }
    return false;
}

static void judge_dependencies(Diagnosis *diagnosis) {
    static const Component judged[] = {COMPONENT_RUNTIME, COMPONENT_CUBLAS, COMPONENT_NVRTC};
    const Inventory *inventory = diagnosis->inventory;
    bool has_fault = diagnosis_blocked(diagnosis, COMPONENT_CUBLAS);
    for (size_t i = 0; i < COUNT_OF(judged); i++)
        if (is_open_to_judge(diagnosis, judged[i]))
            has_fault |= judge_loads(diagnosis, &inventory->chosen[judged[i]].loads, COMPONENT_BIT(judged[i]),
                                     diagnosis->evidence->probes[judged[i]].state == PROBE_OK);
    if (!has_fault)
        judge_loads(diagnosis, &inventory->companions, 0, false);
}

static void judge_builtins(Diagnosis *diagnosis) {
    const Choice *nvrtc = &diagnosis->inventory->chosen[COMPONENT_NVRTC];
    if (!nvrtc->missing_helper || !is_open_to_judge(diagnosis, COMPONENT_NVRTC))
        return;
    Message message =
        message_with("toolkit.dependency", "user=%s name=%s", nvrtc->path, nvrtc->missing_helper);
    diagnosis_add(diagnosis, "toolkit.dependency", STATUS_FAIL, COMPONENT_BIT(COMPONENT_NVRTC),
                  with_reinstall(diagnosis, nvrtc->library, message));
}

static void judge(Diagnosis *diagnosis) {
    LIST_EACH (const Device, device, &diagnosis->evidence->devices)
        judge_gpu(diagnosis, device);
    judge_age(diagnosis);
    judge_dependencies(diagnosis);
    judge_builtins(diagnosis);
}

static const FindingKind kinds[] = {
    {"toolkit.gpu", "The toolkit has code for the GPU"},
    {"toolkit.release", "The toolkit is a release that gpuvet can run"},
    {"toolkit.dependency", "The toolkit's libraries find what they need"},
    {"toolkit.mixed", "The toolkit's libraries come from one install"},
};

const Rule toolkit_rules = {judge, kinds, COUNT_OF(kinds)};
