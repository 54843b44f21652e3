// `gpuvet --complete LINE`, on which the completions in share/ rest, so that every shell follows our tables.
#pragma once

#include "base/arena.h"
#include "base/error.h"

#define COMPLETE_COMMAND "--complete"

// `line` is the command line up to the cursor. Prints what its last word may become, one to a line. Nothing
// means that a file's name may fit.
bool complete_print(Arena *arena, const char *line, Error *error);
