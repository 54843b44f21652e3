// What is particular to one command's reports. A command with no row in render/view.c, or a NULL member, gets
// the view of a run on one machine. The heading, the SIMULATED label and the verdict's word are common to
// all.
#pragma once

#include "render/sheet.h"
#include "result/result.h"

typedef struct {
    const char *command;
    // The sentences that follow the verdict's word, on one line.
    const char *(*verdict)(Page *page, const Result *result);
    // For a terminal: all between the heading and the verdict.
    void (*text)(Page *page, const Result *result);
    // For HTML and Markdown: all between the verdict and the closing facts. render/section.h has parts for
    // it.
    void (*sections)(Sheet *sheet, const Result *result);
    // For CSV, with titles that stay the same in every language. A CELL_NUMBER is from csv_number.
    Table (*rows)(Page *page, const Result *result);
} CommandView;

// No member is NULL.
CommandView view_of(const Result *result);

// The rows of a run: one for each metric, and one for each check that has none.
Table csv_of_checks(Page *page, const Result *result);
// With all the digits that the JSON has. "" unless it is finite.
const char *csv_number(Arena *arena, double number);
