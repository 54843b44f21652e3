// A made-up Windows machine with NVIDIA's layouts. Its DLLs name and import what the real ones do, and can
// say their versions. It is judged in this process, where the sanitizers see it, or by gpuvet.exe under Wine.
// Paths are relative to the system drive, or start with D:, and are written with slashes.
#pragma once

#include "doctor/doctor.h"
#include "support/pe.h"
#include "support/sandbox.h"
#include "support/wine.h"

#include <criterion/criterion.h>

#define TEXT(...) arena_format(test_arena(), __VA_ARGS__)
#define CUDA "Program Files/NVIDIA GPU Computing Toolkit/CUDA/"
#define CUDNN "Program Files/NVIDIA/CUDNN/"
#define MACHINE_VARIABLES "[HKLM\\SYSTEM\\CurrentControlSet\\Control\\Session Manager\\Environment]\n"
#define USER_VARIABLES "[HKCU\\Environment]\n"

typedef struct {
    bool under_wine;
    InventoryRequest request;
    Inventory inventory;
    Evidence evidence;
} Rig;

extern Rig rig;

// For TestSuite's .init.
void rig_start(void);
void rig_start_under_wine(void);

// The path as the machine's programs see it.
const char *at(const char *path);
// Each returns where the file lies on this machine.
const char *put_text(const char *path, const char *text);
const char *put_pe(const char *path, MadeUpPe made_up);
// In this process only. In `value`, each ~ stands for the system drive.
void set(const char *name, const char *value);

// `release` is "12.8". The libraries alone, or a whole toolkit with nvcc and headers.
void put_cuda_libraries(const char *folder, const char *release);
void put_toolkit(const char *folder, const char *release);
// `version` is "9.8.0". Up to 8.4 it imports zlibwapi.dll, and up to 8.8 it does so late.
void put_cudnn(const char *folder, const char *version, int cuda_major);
void put_cudnn_header(const char *folder, const char *version);
// One of the two builds that NVIDIA's installer leaves, with its headers and import library.
void put_installed_cudnn(const char *version, const char *cuda);
// CUDA 12.8 with cuDNN 9.8 copied in, and the variables of its installer.
void put_healthy_machine(void);
// Five toolkits, and cuDNN in ten folders.
void put_crowded_machine(void);

const Inventory *take(void);
// The path of a component's chosen copy; "" when there is none.
const char *chosen(Component component);
// `expected` is every WARN and FAIL about files and paths: "cudnn.parts FAIL, env.path WARN". Returns their
// wording, which has no gap and nothing of Linux in it. Loading is taken to succeed unless `rig.evidence`
// says otherwise.
const char *expect(const char *expected);
void assert_for_windows(const char *text);
