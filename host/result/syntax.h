// JSON from a file that anybody may have written.
#pragma once

#include "base/error.h"
#include "base/text.h"

#include <jansson.h>

// One pass that allocates nothing, to call before parsing: a parsed value takes far more room than its text.
bool syntax_is_within_limits(const Text *text, Error *error);
// Parses the whole text or, with `at`, the one value that starts there. `at` then moves past what was read,
// which after a failure is the whole text only if that was cut off. NULL on failure.
json_t *syntax_parse(const Text *text, size_t *at, Error *error);
