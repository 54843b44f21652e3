// The parts of an HTML or Markdown report. Each adds nothing when the result has nothing for it.
#pragma once

#include "render/sheet.h"
#include "result/result.h"

// All of those below, for a run on one machine.
void sections_of_run(Sheet *sheet, const Result *result);

// Every FAIL and WARN with its fix, and each SKIP that holds the verdict up and has one.
void section_findings(Sheet *sheet, const Result *result);
// A burn-in's verdict on each card, in words for a shop.
void section_statement(Sheet *sheet, const Result *result);
// Bars against the peak, and the size sweeps.
void section_speed(Sheet *sheet, const Result *result);
// A burn-in's readings over time, and its events.
void section_timeline(Sheet *sheet, const Result *result);
// The first errors that each phase of a burn-in kept.
void section_evidence(Sheet *sheet, const Result *result);
// A table of the checks that ran, and one of those that did not.
void section_checks(Sheet *sheet, const Result *result);

// "GPU 0  NVIDIA GeForce RTX 4090"
const char *device_title(Sheet *sheet, const Device *device);
