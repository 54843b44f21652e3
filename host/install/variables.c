// What the variables that builds and frameworks read really point to.
#include "install/paths.h"
#include "install/survey.h"
#include "os/file.h"
#include "os/path.h"

typedef enum {
    NAMES_TOOLKIT,
    NAMES_NVCC,
    NAMES_CUDNN,
    NAMES_CUDNN_HEADERS,
} Purpose;

static const struct {
    const char *name;
    Purpose purpose;
} VARIABLES[] = {
    {"CUDA_HOME", NAMES_TOOLKIT},
    {"CUDA_PATH", NAMES_TOOLKIT},
    {"CUDA_ROOT", NAMES_TOOLKIT},
    {"CUDAToolkit_ROOT", NAMES_TOOLKIT},
    {"CUDA_TOOLKIT_ROOT_DIR", NAMES_TOOLKIT},
    {"CUDACXX", NAMES_NVCC},
    {"CUDNN_PATH", NAMES_CUDNN},
    {"CUDNN_HOME", NAMES_CUDNN},
    {"CUDNN_ROOT", NAMES_CUDNN},
    {"CUDNN_LIBRARY", NAMES_CUDNN},
    {"CUDNN_INCLUDE_DIR", NAMES_CUDNN_HEADERS},
};

Strings variable_folders(const Survey *survey) {
    Strings folders = {0};
    for (size_t i = 0; i < COUNT_OF(VARIABLES); i++) {
        Strings entries = search_path(survey->arena, survey->environment, VARIABLES[i].name);
        LIST_EACH (const char *, entry, &entries)
            if (is_folder(*entry) || is_file(*entry))
                strings_add(survey->arena, &folders,
                            is_folder(*entry) ? *entry : path_parent(survey->arena, *entry));
    }
    return folders;
}

// Debian's /usr/lib/cuda and an environment with only headers are no toolkits here, yet builds accept them.
static bool has_toolkit_marks(const Survey *survey, const char *folder) {
    static const char *const marks[] = {"nvvm", "version.json", "version.txt", "conda-meta", "bin/nvcc"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (folder_has(survey->arena, folder, marks[i]))
            return true;
    return places_include_folder(survey->arena, &survey->machine, folder, "cuda.h") != NULL;
}

static const Toolkit *toolkit_below(const Survey *survey, const char *folder) {
    const Toolkit *toolkit = toolkit_at(survey, path_join(survey->arena, folder, "cuda"));
    const char *real = resolved(survey->arena, folder);
    LIST_EACH (const Toolkit, other, &survey->inventory->toolkits)
        if (!toolkit && text_equal(path_parent(survey->arena, other->folder), real))
            toolkit = other;
    return toolkit;
}

static void judge_toolkit_variable(const Survey *survey, Variable *variable) {
    variable->toolkit = toolkit_at(survey, variable->value);
    if (variable->toolkit || has_toolkit_marks(survey, variable->value))
        return;
    const Toolkit *meant = toolkit_around(survey, variable->value);
    if (!meant)
        meant = toolkit_below(survey, variable->value);
    variable->state = meant ? VARIABLE_WRONG_LEVEL : VARIABLE_UNRELATED;
    variable->better = meant ? meant->folder : NULL;
}

// Builds disagree on whether these name cuDNN's install, its lib or its file, so each will do.
static void judge_cudnn_variable(const Survey *survey, Variable *variable) {
    Arena *arena = survey->arena;
    const char *real = resolved(arena, variable->value);
    if (is_file(real) || places_include_folder(arena, &survey->machine, real, "cudnn.h"))
        return;
    variable->state = VARIABLE_UNRELATED;
    LIST_EACH (const CudnnInstall, cudnn, &survey->inventory->cudnns) {
        const char *install = path_parent(arena, cudnn->folder);
        if (text_equal(real, cudnn->folder) || text_equal(real, install) ||
            text_equal(real, cudnn->front->origin.prefix)) {
            *variable = (Variable){.name = variable->name, .value = variable->value};
            return;
        }
        if (text_equal(real, path_parent(arena, install)) || text_equal(path_parent(arena, real), install)) {
            variable->state = VARIABLE_WRONG_LEVEL;
            variable->better = install;
        }
    }
}

static void judge_header_variable(const Survey *survey, Variable *variable) {
    if (folder_has(survey->arena, variable->value, "cudnn.h"))
        return;
    variable->better = places_include_folder(survey->arena, &survey->machine, variable->value, "cudnn.h");
    variable->state = variable->better ? VARIABLE_WRONG_LEVEL : VARIABLE_UNRELATED;
}

// CUDACXX may be a bare name, and may be followed by flags.
static void judge_nvcc_variable(const Survey *survey, Variable *variable) {
    const char *program = is_file(variable->value)
                              ? variable->value
                              : strings_split(survey->arena, variable->value, ' ').items[0];
    if (is_folder(program)) {
        const Toolkit *meant = toolkit_at(survey, program);
        meant = meant ? meant : toolkit_around(survey, program);
        variable->better = meant ? meant->nvcc : NULL;
        variable->state = variable->better ? VARIABLE_WRONG_LEVEL : VARIABLE_UNRELATED;
    } else if (path_is_absolute(program) && !is_file(program)) {
        variable->state = VARIABLE_NOWHERE;
    }
}

static void judge(const Survey *survey, Variable *variable, Purpose purpose) {
    OsFileInfo info = os_file_info(variable->value);
    if (purpose == NAMES_NVCC) {
        judge_nvcc_variable(survey, variable);
    } else if (info.kind == OS_MISSING || info.kind == OS_BROKEN_LINK) {
        variable->state = VARIABLE_NOWHERE;
        // The mark of "export CUDA_HOME=$CUDA_HOME:/usr/local/cuda".
        Strings entries = search_path(survey->arena, survey->environment, variable->name);
        LIST_EACH (const char *, entry, &entries)
            if (purpose == NAMES_TOOLKIT && toolkit_at(survey, *entry))
                variable->better = *entry;
    } else if (info.kind == OS_DENIED || (info.kind == OS_FOLDER && !info.executable)) {
        variable->state = VARIABLE_UNREADABLE;
    } else if (purpose == NAMES_TOOLKIT) {
        judge_toolkit_variable(survey, variable);
    } else if (purpose == NAMES_CUDNN) {
        judge_cudnn_variable(survey, variable);
    } else {
        judge_header_variable(survey, variable);
    }
}

// Entries that lead nowhere are common and harmless, so only those that lead to a toolkit are kept.
static void add_search_path(Survey *survey, const char *name, bool holds_libraries) {
    Strings entries = search_path(survey->arena, survey->environment, name);
    LIST_EACH (const char *, entry, &entries) {
        const Toolkit *above = toolkit_at(survey, *entry);
        const Toolkit *toolkit = above ? above : toolkit_around(survey, *entry);
        if (!toolkit || !is_folder(*entry))
            continue;
        Variable *variable = LIST_ADD(survey->arena, &survey->inventory->variables);
        *variable = (Variable){.name = name, .value = *entry, .toolkit = toolkit};
        if (holds_libraries && above && toolkit->library_folders.count &&
            !same_place(survey->arena, *entry, toolkit->library_folders.items[0])) {
            variable->state = VARIABLE_WRONG_LEVEL;
            variable->better = toolkit->library_folders.items[0];
        }
    }
}

void survey_variables(Survey *survey) {
    for (size_t i = 0; i < COUNT_OF(VARIABLES); i++) {
        const char *value = environment_get(survey->environment, VARIABLES[i].name);
        if (!value || !*value)
            continue;
        Variable *variable = LIST_ADD(survey->arena, &survey->inventory->variables);
        *variable = (Variable){.name = VARIABLES[i].name, .value = value};
        judge(survey, variable, VARIABLES[i].purpose);
    }
    if (!survey->machine.platform->is_windows)
        add_search_path(survey, "PATH", false);
    add_search_path(survey, survey->machine.platform->library_path, true);
}
