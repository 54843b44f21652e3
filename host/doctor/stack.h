// What the rules for the toolkit and for cuDNN share.
#pragma once

#include "doctor/rule.h"

enum {
    OLDEST_CUDA_RUN = 11,
    OLDEST_CUDNN_RUN = 8,
};

// cuDNN's "adv" parts serve recurrent networks and attention alone, and convolutions run without them.
static inline bool is_dispensable(const char *file_name) {
    return text_contains(file_name, "cudnn_adv");
}

// Whether a component is installed, and no earlier finding has blocked it.
static inline bool is_open_to_judge(const Diagnosis *diagnosis, Component component) {
    return diagnosis->inventory->chosen[component].path && !diagnosis_blocked(diagnosis, component);
}

// The variable that the loader searches.
static inline const char *library_path_of(const Diagnosis *diagnosis) {
    return inventory_platform(diagnosis->inventory)->library_path;
}

// Whether two files are one install's: found in one folder, or links to files in one.
bool are_neighbours(Arena *arena, const Library *a, const Library *b);
// Whether both versions have a patch level, and differ in it or above.
bool builds_differ(Version a, Version b);

// cudnn_parts.c: parts that are missing, or that come from different builds.
void judge_cudnn_parts(Diagnosis *diagnosis);
