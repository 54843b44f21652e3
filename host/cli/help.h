// --help, and the parts of it that the man page shares.
#pragma once

#include "cli/command.h"

// For `command`, or for the whole program when it is NULL.
bool help_print(const Arguments *arguments, const Command *command, Error *error);

// "report FILE"
const char *help_synopsis(Arena *arena, const Command *command);
// "-v, --verbose", "--json FILE"
const char *help_option_term(Arena *arena, Option option);

typedef struct {
    const char *term, *text;
} HelpRow;
typedef LIST_OF(HelpRow) HelpRows;

// From lines of "term|text".
HelpRows help_rows(Arena *arena, const char *lines);
