// Made-up installs, for a machine under Wine or for the one in host.h. Paths are written as on Windows.
#pragma once

#include "support/pe.h"

#define TOOLKITS "C:\\Program Files\\NVIDIA GPU Computing Toolkit\\CUDA\\v"

// Until this is called, drive C: is the sandbox.
void furnish_under_wine(void);
// The path as the program under test sees it.
const char *furnished(const char *path);
// `name` may have several steps.
void put_text(const char *folder, const char *name, const char *content);
void put_dll(const char *folder, const char *name, MadeUpPe dll);
// Empty DLLs, whose names spaces separate.
void put_dlls(const char *folder, const char *names);
// tests/windows_host/programs/stand_in.c, under Wine.
void put_program(const char *folder, const char *name);

// nvcc and headers in TOOLKITS, and for a release before 11 its libraries. Gives the toolkit's folder.
const char *put_toolkit(const char *release, const char *msc_test);
// Visual Studio with the C++ workload and `tools`, such as "14.29.30133". Gives the folder of cl.exe.
const char *put_visual_studio(const char *folder, const char *tools);
// `digits` is "311". Gives its site-packages.
const char *put_python(const char *folder, const char *digits);
// `package` is as in its folder's name: "torch-2.7.0+cu128".
void put_package(const char *site, const char *package, const char *metadata);
// `info` is the text of build_info.py.
void put_tensorflow(const char *site, const char *package, const char *info);
