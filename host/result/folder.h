// The saved results and journals that an operand of the command line names.
#pragma once

#include "base/arena.h"
#include "base/error.h"

// Appends the paths. A folder gives those of its files whose names end in .json or .jsonl, in either case,
// sorted by name; hidden files and folders within it are passed over. Anything else, "-" included, gives
// itself, whatever its name. Nothing is read, so result_read may still refuse any of them.
// Fails, naming the operand, when it does not exist or cannot be listed. A folder may give nothing.
bool folder_results_if_any(Arena *arena, const char *operand, Strings *paths, Error *error);
// The same, and also fails on a folder that gives nothing.
bool folder_results(Arena *arena, const char *operand, Strings *paths, Error *error);
