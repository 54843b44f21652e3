// --toolkit and --cudnn: each takes a folder or a version.
#include "install/paths.h"
#include "install/survey.h"
#include "os/file.h"
#include "os/path.h"

enum {
    MOST_LISTED = 8
};

// Unknown unless all of the text is a version.
static Version as_version(const char *text) {
    Version version = version_parse(text);
    return text_equal(version.text, text) ? version : (Version){0};
}

// 12.8.1 also names a toolkit whose files say only 12.8.
static bool answers_to(Version installed, Version wanted) {
    return version_within(installed, wanted) || (installed.count >= 2 && version_within(wanted, installed));
}

static bool refuse(Arena *arena, const char *option, const char *given, const char *thing, Strings installed,
                   Error *error) {
    const char *problem = "there is no such folder";
    if (version_known(as_version(given)))
        problem = arena_format(arena, "no %s of that version is installed", thing);
    else if (os_file_info(given).kind != OS_MISSING)
        problem = arena_format(arena, "it holds no %s", thing);
    if (installed.count == 0)
        return error_set(error, "%s %s: %s. No %s was found anywhere else.", option, given, problem, thing);
    const char *more = installed.count > MOST_LISTED ? " and more" : "";
    installed.count = MIN_OF(installed.count, (size_t)MOST_LISTED);
    return error_set(error, "%s %s: %s. Installed: %s%s", option, given, problem,
                     strings_join(arena, &installed, ", "), more);
}

static void list(Arena *arena, Strings *installed, Version version, const char *folder) {
    strings_add(arena, installed,
                arena_format(arena, "%s in %s", version_known(version) ? version.text : "one", folder));
}

static bool has_cublas(const Survey *survey, const Toolkit *toolkit) {
    LIST_EACH (const Library *, library, &survey->inventory->libraries)
        if (text_equal((*library)->name, "cublas") && toolkit_of_library(survey, *library) == toolkit)
            return true;
    return false;
}

// One with libraries comes before a compiler with its runtime, and a full toolkit before an environment's
// copy.
static int merit_of_toolkit(const Survey *survey, const Toolkit *toolkit) {
    return (has_cublas(survey, toolkit) ? 8 : 0) + (toolkit->runtime ? 4 : 0) +
           (toolkit->origin == ORIGIN_TOOLKIT ? 2 : 0) + (toolkit->nvcc ? 1 : 0);
}

static const Toolkit *find_toolkit(const Survey *survey, const char *given) {
    Version wanted = as_version(given);
    const Toolkit *best = NULL;
    int best_merit = -1;
    LIST_EACH (const Toolkit, toolkit, &survey->inventory->toolkits) {
        int merit = answers_to(toolkit->version, wanted) ? merit_of_toolkit(survey, toolkit) : -1;
        if (merit > best_merit) {
            best = toolkit;
            best_merit = merit;
        }
    }
    if (best || os_file_info(given).kind == OS_MISSING)
        return best;
    best = toolkit_at(survey, given);
    // Its bin or lib64 will do as well.
    const char *real = resolved(survey->arena, given);
    best = best ? best : toolkit_at(survey, path_parent(survey->arena, real));
    return best ? best : toolkit_at(survey, survey->machine.platform->prefix_of(survey->arena, real));
}

static bool is_cudnn_at(Arena *arena, const CudnnInstall *cudnn, const char *path) {
    // Its lib may be a link to somewhere else.
    return same_place(arena, path, cudnn->folder) ||
           same_place(arena, path_join(arena, path, "lib"), cudnn->folder) ||
           same_place(arena, path_join(arena, path, "lib64"), cudnn->folder) ||
           same_place(arena, path, path_parent(arena, cudnn->folder)) ||
           same_place(arena, path, cudnn->front->origin.prefix) ||
           same_place(arena, path, cudnn->front->path);
}

// 2 for the default toolkit's CUDA, 1 for another that is installed.
static int fit_of(const Inventory *inventory, const CudnnInstall *cudnn) {
    int fit = 0;
    LIST_EACH (const Toolkit, toolkit, &inventory->toolkits)
        if (toolkit->version.part[0] == cudnn->cuda_major)
            fit = MAX_OF(fit, toolkit == inventory->default_toolkit ? 2 : 1);
    return fit;
}

static const CudnnInstall *find_cudnn(const Survey *survey, const char *given, const Toolkit *toolkit) {
    Version wanted = as_version(given);
    const CudnnInstall *best = NULL;
    int best_merit = -1;
    LIST_EACH (const CudnnInstall, cudnn, &survey->inventory->cudnns) {
        int merit = (toolkit && toolkit->version.part[0] == cudnn->cuda_major ? 2 : 0) +
                    (cudnn_is_whole(cudnn) ? 1 : 0);
        // NVIDIA's installer for Windows keeps builds for two CUDAs under one name.
        bool is_twin = best && merit == best_merit && version_known(cudnn_installer_cuda(cudnn)) &&
                       text_equal(best->front->origin.prefix, cudnn->front->origin.prefix);
        if ((merit > best_merit ||
             (is_twin && fit_of(survey->inventory, cudnn) > fit_of(survey->inventory, best))) &&
            (answers_to(cudnn->version, wanted) || is_cudnn_at(survey->arena, cudnn, given))) {
            best = cudnn;
            best_merit = merit;
        }
    }
    return best;
}

bool survey_options(const Survey *survey, const Toolkit **toolkit, const CudnnInstall **cudnn, Error *error) {
    Arena *arena = survey->arena;
    const InventoryRequest *request = &survey->inventory->request;
    Strings installed = {0};
    *toolkit = request->toolkit ? find_toolkit(survey, request->toolkit) : NULL;
    if (request->toolkit && !*toolkit) {
        LIST_EACH (const Toolkit, other, &survey->inventory->toolkits)
            list(arena, &installed, other->version, other->folder);
        return refuse(arena, "--toolkit", request->toolkit, "CUDA toolkit", installed, error);
    }
    *cudnn = request->cudnn ? find_cudnn(survey, request->cudnn, *toolkit) : NULL;
    if (request->cudnn && !*cudnn) {
        LIST_EACH (const CudnnInstall, other, &survey->inventory->cudnns)
            list(arena, &installed, other->version, other->folder);
        return refuse(arena, "--cudnn", request->cudnn, "cuDNN", installed, error);
    }
    return true;
}
