// What CreateProcess takes in place of argv and envp.
#pragma once

#include "base/environment.h"
#include "os/process.h"
#include "os/win32/wide.h"

// One line, which the C runtime and CommandLineToArgvW split back into exactly these arguments.
wchar_t *launch_command_line(Arena *arena, const char *const *arguments);
// NULL for the current folder.
const wchar_t *launch_folder(Arena *arena, const OsLaunch *launch);
wchar_t *launch_environment(Arena *arena, Environment environment);
