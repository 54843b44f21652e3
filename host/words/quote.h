// Text as one word of a shell command.
#pragma once

#include "base/arena.h"

// For sh, bash and zsh. Plain words are left as they are.
char *quote_posix(Arena *arena, const char *text);
// For the prompt of `shell`, which is "cmd" or else taken for PowerShell. Plain words are left as they are.
char *quote_windows(Arena *arena, const char *shell, const char *text);
// Always in quotes.
char *quote_powershell(Arena *arena, const char *text);
