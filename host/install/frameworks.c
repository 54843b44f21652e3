// Finds each framework's package, and completes what its own files say from its metadata.
#include "install/frameworks_parts.h"
#include "install/paths.h"
#include "os/path.h"

#include <string.h>

static const struct {
    const char *name, *title;
    const char *conda; // the package that holds its libraries
    void (*read)(Reading *reading);
} KINDS[PY_COUNT] = {
    [PY_TORCH] = {"torch", "PyTorch", "pytorch", read_torch},
    [PY_TENSORFLOW] = {"tensorflow", "TensorFlow", "tensorflow-base", read_tensorflow},
    [PY_JAX] = {"jax", "JAX", "jaxlib", read_jax},
    [PY_ONNXRUNTIME] = {"onnxruntime", "onnxruntime", "onnxruntime", read_onnxruntime},
    [PY_CTRANSLATE2] = {"ctranslate2", "CTranslate2", "ctranslate2", read_ctranslate2},
    [PY_CUPY] = {"cupy", "CuPy", "cupy", read_cupy},
};

const Framework *framework_of(const Frameworks *frameworks, FrameworkKind kind) {
    LIST_EACH (const Framework, framework, &frameworks->installed)
        if (framework->kind == kind)
            return framework;
    return NULL;
}

static bool was_overwritten(const Frameworks *frameworks, const Distribution *package) {
    LIST_EACH (const Clash, clash, &frameworks->clashes)
        if (clash->winner >= 0 && text_equal(clash->rivals[1 - clash->winner].name, package->name))
            return true;
    return false;
}

static const Distribution *package_of(const Inventory *inventory, FrameworkKind kind) {
    LIST_EACH (const Distribution, package, &inventory->python.distributions)
        if (framework_in_package(package->name) == kind && !was_overwritten(&inventory->frameworks, package))
            return package;
    return NULL;
}

static bool was_installed_by(const Reading *reading, const char *installer) {
    Arena *arena = reading->arena;
    return text_starts_with(file_start(arena, path_join(arena, reading->package->dist_info, "INSTALLER")),
                            installer);
}

// pip may have replaced conda's files, and leaves conda's record behind when it does.
static const char *read_conda_record(const Reading *reading) {
    Arena *arena = reading->arena;
    if (was_installed_by(reading, "pip") || was_installed_by(reading, "uv"))
        return NULL;
    Strings records = {0};
    add_matches(arena, reading->python->prefix,
                arena_format(arena, "conda-meta/%s-%s-*", KINDS[reading->framework->kind].conda,
                             reading->package->version.text),
                &records);
    return records.count ? file_start(arena, records.items[0]) : NULL;
}

// 2.7.0, 2.7.0+cu128 and 2.15.0.post1, but not a nightly, a vendor's 2.7.0a0+nv25.03 or a local build.
static bool is_plain_release(const Distribution *package) {
    const char *rest = package->release + strlen(package->version.text);
    return !*rest || text_starts_with(rest, "+cu") || text_starts_with(rest, ".post");
}

// Only pip marks what was asked for by name, and nothing else.
static const char *sole_reason_for(const Reading *reading) {
    Arena *arena = reading->arena;
    const Framework *framework = reading->framework;
    const Distribution *front = python_distribution(reading->python, framework->name);
    front = front ? front : reading->package;
    if (was_installed_by(reading, "pip") && folder_has(arena, front->dist_info, "REQUESTED"))
        return NULL;
    return package_that_needs(arena, reading->python, front->name);
}

// The lower bound in "nvidia-cudnn-cu12<10.0,>=9.8; extra == ...", or conda's "cudnn >=9.10.1.4,<10.0a0".
static Version lower_bound(const char *requirement) {
    const char *equals = requirement ? requirement + strcspn(requirement, "=;\"") : "";
    if (*equals != '=')
        return (Version){0};
    Version bound = version_parse(equals + strspn(equals, "= "));
    return bound.count > 2 ? version_of(bound.part[0], bound.part[1], -1) : bound;
}

static Version conda_bound(const Reading *reading, const char *package) {
    const char *entry = strstr(reading->conda_record, arena_format(reading->arena, "\"%s ", package));
    return lower_bound(entry ? entry + 1 : NULL);
}

// Keeps what is known, unless `other` agrees with it and says more. True when it did.
static bool refine(Version *known, Version other) {
    bool says_more = other.count > known->count && (!version_known(*known) || version_within(other, *known));
    if (says_more)
        *known = other;
    return says_more;
}

static void complete_from_conda(const Reading *reading) {
    static const char *const names[] = {"cuda-version", "pytorch-cuda", "cudatoolkit"};
    Framework *framework = reading->framework;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        refine(&framework->cuda, conda_bound(reading, names[i]));
    refine(&framework->cudnn, conda_bound(reading, "cudnn"));
}

// PyTorch pins the cuDNN that it was built with. The others' bounds may be higher than they need be.
static void complete_from_metadata(const Reading *reading) {
    Framework *framework = reading->framework;
    // On Windows it bundles one, which need not be the one that it pins for Linux.
    if (framework->kind == PY_TORCH && reads_windows(reading))
        return;
    Strings requirements = metadata_fields(reading->arena, reading->package, "Requires-Dist");
    LIST_EACH (const char *, requirement, &requirements) {
        if (!text_starts_with(*requirement, "nvidia-cudnn-cu") || !wheel_cuda_major(*requirement))
            continue;
        refine(&framework->cuda, version_of(wheel_cuda_major(*requirement), -1, -1));
        if (framework->kind != PY_ONNXRUNTIME && refine(&framework->cudnn, lower_bound(*requirement)))
            framework->cudnn_is_firm = framework->kind == PY_TORCH;
    }
}

static void read_framework(Survey *survey, FrameworkKind kind, const Distribution *package) {
    Inventory *inventory = survey->inventory;
    Framework framework = {.kind = kind,
                           .name = KINDS[kind].name,
                           .title = KINDS[kind].title,
                           .wheel = {package->name, package->release},
                           .version = package->version,
                           .site_packages = package->site_packages,
                           .witness = package->dist_info};
    Reading reading = {.survey = survey,
                       .arena = survey->arena,
                       .python = &inventory->python,
                       .package = package,
                       .framework = &framework};
    reading.conda_record = read_conda_record(&reading);
    framework.is_conda = reading.conda_record != NULL;
    framework.is_official = !framework.is_conda && is_plain_release(package) &&
                            text_equal(survey->machine.architecture, "x86_64");
    KINDS[kind].read(&reading);
    if (reading.requester && reading.requester->health != FILE_SOUND && framework.build != BUILD_CPU)
        framework.damaged = reading.requester;
    if (framework.build == BUILD_CUDA) {
        (framework.is_conda ? complete_from_conda : complete_from_metadata)(&reading);
        find_framework_loads(&reading);
    }
    if (reads_windows(&reading))
        check_cpp_runtime(&reading);
    if (reads_windows(&reading) && kind == PY_TORCH)
        find_rival_cudnn(&reading);
    // That reads every package's metadata, so it is asked only where it can excuse something.
    if (framework.build == BUILD_CPU || kind == PY_TENSORFLOW)
        framework.needed_by = sole_reason_for(&reading);
    *LIST_ADD(survey->arena, &inventory->frameworks.installed) = framework;
}

void survey_frameworks(Survey *survey) {
    find_clashes(survey);
    if (survey->machine.platform->is_windows)
        find_stranded_modules(survey);
    for (FrameworkKind kind = 0; kind < PY_COUNT; kind++) {
        const Distribution *package = package_of(survey->inventory, kind);
        if (package)
            read_framework(survey, kind, package);
    }
}
