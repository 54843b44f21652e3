// The commands that run the benchmarks more than once: `bench --repeat`, and `compare` for installs.
#pragma once

#include "cli/command.h"
#include "compare/compare.h"

// Those that `compare` takes only when it runs installs.
#define TURNS_OPTIONS                                                                                        \
    (MACHINE_OPTIONS | OPTION_BIT(OPTION_ALL_INSTALLS) | OPTION_BIT(OPTION_REPEAT) |                         \
     OPTION_BIT(OPTION_SAVE) | OPTION_BIT(OPTION_DEVICE) | OPTION_BIT(OPTION_ONLY) |                         \
     OPTION_BIT(OPTION_SKIP) | OPTION_BIT(OPTION_SEED))

// Each is the whole of its command, and gives the exit code.
int turns_repeat_bench(const Arguments *arguments, Error *error);
int turns_compare_installs(const Arguments *arguments, const Strings *operands, CompareOptions options,
                           Error *error);
// The first of TURNS_OPTIONS that was given. OPTION_COUNT when there is none.
Option turns_option_given(const Arguments *arguments);
