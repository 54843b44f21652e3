// The metrics and numerics of one check, over several runs.
#pragma once

#include "base/arena.h"

#include <jansson.h>

typedef LIST_OF(json_t *) JsonList;

// Of one entry or more, the one whose first metric is the median; the first, where they have none.
json_t *figures_middle(const JsonList *entries);
// Gives each metric and each numerical result of `folded` what all the entries have under its name.
void figures_pool(json_t *folded, const JsonList *entries);
