// Cuts a saved result down to what a fleet needs, before jansson sees it. A benchmark of eight GPUs takes
// about a megabyte, nearly all of it samples, and jansson would spend 30 ms on each.
#pragma once

#include "base/text.h"

// Appends a result with the same verdict, devices, gauges and entries that did not pass. `json` is followed
// by SCAN_PADDING zeros. False for whatever is not whole JSON in ASCII: result_read then has the last word.
bool skim_result(const char *json, size_t size, Text *kept);
