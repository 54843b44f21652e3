// What the files that read Visual Studio and Python on Windows share.
#pragma once

#include "install/survey.h"

// The folder that a variable such as PROGRAMDATA names or, on a made-up machine, `usual` under its root.
const char *windows_system_folder(const Survey *survey, const char *variable, const char *usual);

// visual_studio.c. `named` is the compiler or folder that a variable gives nvcc; NULL when none does.
void survey_msvc(Survey *survey, const char *named);

// python.c
// The value of "key = value" in pyvenv.cfg. NULL when there is none.
const char *python_setting(Arena *arena, const char *config, const char *key);
void python_add_site(Arena *arena, Python *python, const char *folder);
void python_list_packages(Arena *arena, Python *python);

// python_windows.c
// Empty when the files around it are not a Python's.
Python python_read_windows(const Survey *survey, const char *program);
// The interpreter of an install or an environment. NULL when it has none, or `folder` is NULL.
const char *python_in_folder(Arena *arena, const char *folder);

// python_machine.c: every interpreter, and the one that is under test.
bool survey_windows_python(Survey *survey, Error *error);
