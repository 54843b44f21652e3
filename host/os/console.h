// The terminal, and the user's Ctrl-C.
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/text.h"

#include <stdbool.h>
#include <stdio.h>

// Call once at start: a closed pipe raises no signal, and no failure opens a dialog.
void os_console_prepare(void);
bool os_is_terminal(FILE *stream);
// Whether `stream` is a terminal that understands colour and cursor escapes.
bool os_takes_escapes(FILE *stream);
// 0 when unknown.
int os_terminal_columns(FILE *stream);
// False for a Windows console with an older code page, whose font may lack all but letters or draw them wide.
bool os_console_is_utf8(void);

// What to do with redirected text under such a console. Everywhere else it is written as the UTF-8 that it
// is.
typedef enum {
    OS_TEXT_FOR_PEOPLE, // put it in that code page, if nothing is lost
    OS_TEXT_EXACT,      // nothing
} OsTextKind;

// Writes to stdout or stderr, unbuffered. A reader that went away, like `head`, is no failure.
bool os_console_write(FILE *stream, const Text *text, OsTextKind kind, Error *error);
// What another program printed, as UTF-8. Windows' compilers print in the system's code page.
const char *os_program_output(Arena *arena, const char *output);

// Whether a window was opened for this process alone, and closes with it, as after a double click.
bool os_has_own_window(void);
// For such a window: shows the prompt and waits, unless the window is being closed.
void os_wait_for_key(const Text *prompt);

// From this call on, Ctrl-C, a hang-up or a request to terminate only sets os_interrupted.
void os_catch_interrupts(void);
bool os_interrupted(void);
// Sets it from within.
void os_interrupt(void);
// For work that must stay watched: neither Ctrl-Z nor a click in the window pauses this process, and Windows
// does not go to sleep.
void os_keep_running(void);
