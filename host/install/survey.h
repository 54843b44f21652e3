// The steps of inventory_take, in their order, and the state that they share.
#pragma once

#include "install/index.h"
#include "install/places.h"

typedef struct {
    Arena *arena;
    Inventory *inventory;
    const Environment *environment;
    Machine machine;
    Strings wheel_folders; // the library folders of the Python environment's wheels
    Strings prefixes;      // every folder that may be an install's, with links followed
    Index seen_folders, seen_files, seen_prefixes;
} Survey;

// For sorting installs: the newest first, and equals by their folders.
int install_order(Version a, const char *folder_a, Version b, const char *folder_b);

// python.c
bool survey_python(Survey *survey, Error *error);

// libraries.c: every copy of a library, in every place that is searched.
void survey_libraries(Survey *survey);

// toolkit.c
void survey_toolkits(Survey *survey);
// The toolkit whose folder this is, or whose targets/ARCH. The newest, where one folder holds several.
const Toolkit *toolkit_at(const Survey *survey, const char *folder);
// The toolkit that holds a folder or file a few levels down. NULL when none does.
const Toolkit *toolkit_around(const Survey *survey, const char *path);
const Toolkit *toolkit_of_library(const Survey *survey, const Library *library);
// Follows links and wrapper scripts.
const Toolkit *toolkit_of_nvcc(const Survey *survey, const char *nvcc);
Strings nvccs_on_path(const Survey *survey);
// The folders of the toolkits whose nvcc is on PATH.
Strings toolkit_hints(const Survey *survey);

// cudnn.c
void survey_cudnns(Survey *survey);
// NULL when the file is in no folder that was surveyed.
const CudnnInstall *cudnn_of_front(const Survey *survey, const Library *front);
// What a process loads with this front library, found the way cuDNN looks for its parts.
Dependencies cudnn_loads(const Survey *survey, Loader *loader, Resolution found);

// options.c: what --toolkit and --cudnn name. Each result is NULL without its option.
bool survey_options(const Survey *survey, const Toolkit **toolkit, const CudnnInstall **cudnn, Error *error);

// choose.c: the copies under test.
void survey_choices(Survey *survey, const Toolkit *toolkit, const CudnnInstall *cudnn);

// loads.c: the worker's environment, and what each chosen copy loads in it.
void survey_loads(Survey *survey);

// windows_path.c
void survey_windows_path(Survey *survey);

// compiler.c
void survey_host_compiler(Survey *survey);

// frameworks.c
void survey_frameworks(Survey *survey);

// variables.c
void survey_variables(Survey *survey);
// The folders that CUDA_HOME, CUDNN_PATH and their like name.
Strings variable_folders(const Survey *survey);
