// Lists library calls for GPUVET_SIM_CALLS, and fails those that GPUVET_SIM_FAIL_CALL and _SITE name.
#pragma once

#include <stdbool.h>

// Counts a library call, and says whether it must fail.
bool sim_call_fails(const char *function);
// Whether such a call would have released something, in which case a leak is not the caller's doing.
bool sim_release_was_failed(void);
