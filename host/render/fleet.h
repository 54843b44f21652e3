// The views of `gpuvet fleet`. fleet.c has what they share, and fleet_sections.c HTML and Markdown.
#pragma once

#include "render/view.h"

extern const CommandView fleet_view;

typedef enum {
    FLEET_STATE,
    FLEET_NODES,
    FLEET_GPUS,
    FLEET_DRIVER,
    FLEET_RUNTIME,
    FLEET_CUDNN,
    FLEET_RAN,
    FLEET_FINDINGS,
    FLEET_COLUMNS,
} FleetColumn;

typedef struct {
    const char *cells[FLEET_COLUMNS];
    Tone tone;
    Strings names;
} FleetRow;

typedef LIST_OF(FleetRow) FleetRows;

// The worst come first. With `folded`, the nodes of a large fleet share a row where they read alike.
FleetRows fleet_rows(Page *page, const Result *result, bool folded);
// A list under the result's "fleet".
const json_t *fleet_list(const Result *result, const char *key);

void fleet_sections(Sheet *sheet, const Result *result);
