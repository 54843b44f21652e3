// The parts of an HTML or Markdown report. Each adds nothing when the result has nothing for it.
#pragma once

#include "render/sheet.h"
#include "result/result.h"

// All of those below, for a run on one machine.
void sections_of_run(Sheet *sheet, const Result *result);

// Every FAIL and WARN with its fix, and each SKIP that holds the verdict up and has one.
void section_findings(Sheet *sheet, const Result *result);
// A table of the checks that ran, and one of those that did not.
void section_checks(Sheet *sheet, const Result *result);
