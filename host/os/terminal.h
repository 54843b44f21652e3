// The shell that this program was started from.
#pragma once

#include "base/environment.h"

// On Windows "cmd", "powershell" or, for Git Bash and its like, "bash". NULL elsewhere, where SHELL tells.
const char *os_windows_shell(const Environment *environment);
// Whether the code page of a Windows console has every character of `text`. False without such a console.
bool os_code_page_holds(const char *text);
