// A result for people. text.c lays the page out, and each of the parts below has a file.
#pragma once

#include "render/page.h"
#include "result/result.h"

void render_text(Page *page, const Result *result);
// All between the heading and the verdict, for a run on one machine.
void render_run(Page *page, const Result *result);

void render_stack(Page *page, const Result *result);
// The table of the document's "installs"; nothing when it has no such key.
void render_installs(Page *page, const json_t *document);
// Two lines, or with `in_full` every property.
void render_device(Page *page, const Device *device, bool in_full);
enum {
    ALL_DEVICES = NO_DEVICE - 1
};
// The entries of one GPU, of the machine (NO_DEVICE), or of the GPUs together.
void render_entries(Page *page, const Result *result, int device);
// Whether this SKIP is required, or is the cause of one that is.
bool holds_up_the_verdict(const Result *result, const Entry *skipped);
void render_verdict(Page *page, const Result *result);
// What follows the verdict's word, for a run on one machine.
const char *verdict_of_run(Page *page, const Result *result);
Tone tone_of_verdict(Verdict verdict);
