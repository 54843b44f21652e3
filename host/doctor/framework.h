// The rules about Python's frameworks: what they tell the plan, and what their files share.
#pragma once

#include "doctor/rule.h"

// The finding because of which the framework is not worth running on `device`. NULL when there is none.
const Finding *framework_obstacle(const Findings *findings, const Inventory *inventory,
                                  const Framework *framework, int device);
// Whether `gpuvet check --python` can run it.
bool framework_has_check(const Framework *framework);

// Whether the user chose this Python. Linux's own is merely first on PATH, while Windows comes with none.
bool framework_python_is_meant(const Diagnosis *diagnosis);
// As one word for the user's shell.
const char *framework_quote(const Diagnosis *diagnosis, const char *word);
// Adds a finding about the framework. A FAIL becomes a WARN in a Python that the user did not choose.
void framework_report(Diagnosis *diagnosis, const Framework *framework, int device, const char *id,
                      Status status, Message message);
// The newest finding is the cause of an earlier one. It takes that one's place, its blocks and its gravity.
void framework_supersede(Diagnosis *diagnosis, const char *id);

// framework_fit.c: builds against the driver and the GPUs. Each judge is true when it made a finding.
bool judge_framework_driver(Diagnosis *diagnosis, const Framework *framework);
bool judge_framework_gpus(Diagnosis *diagnosis, const Framework *framework);
// Adds the commands that replace the framework with a build that suits this machine.
Message with_fitting_build(const Diagnosis *diagnosis, const Framework *framework, Message message);

// framework_libraries.c: what it would load.
bool judge_framework_libraries(Diagnosis *diagnosis, const Framework *framework);
bool judge_framework_cudnn(Diagnosis *diagnosis, const Framework *framework);
bool judge_framework_symbols(Diagnosis *diagnosis, const Framework *framework);
bool judge_framework_libdevice(Diagnosis *diagnosis, const Framework *framework);
// The library that lacks a symbol which the framework imports. NULL when there is none.
const Dependency *framework_unmet_import(const Framework *framework);
// Whether it would refuse the cuDNN that it gets.
bool framework_refuses_cudnn(const Framework *framework);

// framework_windows.c. The first is true only when the framework cannot be imported.
bool judge_framework_cpp_runtime(Diagnosis *diagnosis, const Framework *framework);
bool judge_framework_rival_cudnn(Diagnosis *diagnosis, const Framework *framework);
void judge_stranded_modules(Diagnosis *diagnosis);
