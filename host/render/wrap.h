// Where a line of prose may be broken.
#pragma once

#include <stddef.h>

// The length of the piece at the start of `text` that must stay on one line: a word, or one Chinese
// character, with the punctuation that clings to it. A path is one piece, and so is a command in backquotes.
// 0 at a space and at the end.
size_t wrap_piece(const char *text);
