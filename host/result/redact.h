// A result without what identifies its owner. docs/reports.md says what is replaced, and by what.
#pragma once

#include "result/result.h"

// Fills a zeroed Result with a copy that has "redacted": true. Its stand-ins are numbered from 1 in every
// result, so a host name or a UUID of a redacted result must never be matched with one from another file.
void result_redact(const Result *result, Result *redacted);
