// A set of environment variables as a value: this process's, a made-up machine's, or a worker's.
#pragma once

#include "base/arena.h"

typedef struct {
    Strings entries; // NAME=value
    bool as_windows; // follows Windows' rules on another host too
} Environment;

// Whether names match in any case, as on Windows.
bool environment_is_windows(const Environment *environment);

// NULL when unset.
const char *environment_get(const Environment *environment, const char *name);
// A NULL value unsets. Copies of the Environment made before the call are not affected.
void environment_set(Arena *arena, Environment *environment, const char *name, const char *value);
