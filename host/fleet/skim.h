// Takes from a saved result what a fleet needs, so that jansson sees only a little of it. A benchmark of
// eight GPUs takes about a megabyte, nearly all of it samples.
#pragma once

#include "base/arena.h"
#include "base/text.h"
#include "fleet/gauge.h"
#include "fleet/scan.h"

typedef struct {
    int device;
    size_t gauge;
    Reading reading;
    Span unit;
} Sighting;

// Start from a zeroed Skim.
typedef struct {
    Text kept; // a result with the same verdict, devices and entries that did not pass
    LIST_OF(Sighting) sightings;
    Arena arena;
} Skim;

// `json` is followed by SCAN_PADDING zeros. False for whatever is not whole JSON in ASCII.
bool skim_result(Skim *skim, const char *json, size_t size);
void skim_free(Skim *skim);
