// A run that a double click started. Its window closes when it ends, and would take the verdict along.
#pragma once

#include "base/arena.h"
#include "base/error.h"

// As command_dispatch, for a `line` that is only the program's name: runs the check and saves its HTML
// report, or runs the drop-in of that name. Prints any error itself, and then waits for a key.
int own_window_dispatch(Arena *arena, const Strings *line, Error *error);
