#pragma once

#include "render/page.h"
#include "result/result.h"

// A run on one machine as exactly one line: the verdict, the host, and the first thing that is amiss.
void render_quick(Page *page, const Result *result);
