// Slurm's lists of hosts: "gpu[01-04,07],rack[1-2]n[1-8],login".
#pragma once

#include "base/arena.h"
#include "base/error.h"

enum {
    HOSTLIST_MOST_NAMES = 100000
};

// Appends the names. Commas and white space separate them, and "#" starts a comment that ends with its line.
bool hostlist_expand(Arena *arena, const char *list, Strings *names, Error *error);
// The names in order and each once, with the last number of each folded into ranges.
char *hostlist_fold(Arena *arena, const Strings *names);
// As strcmp, but gpu9 comes before gpu10.
int hostlist_compare(const char *a, const char *b);
