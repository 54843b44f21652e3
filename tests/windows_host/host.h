// A made-up Windows machine whose root is the sandbox, read and judged in this process, where the sanitizers
// see it. The test states what the probes found.
#pragma once

#include "doctor/doctor.h"
#include "install/windows_host.h"
#include "support/run.h"
#include "support/sandbox.h"

#include <criterion/criterion.h>

typedef struct {
    Inventory inventory;
    Evidence evidence;
    Survey survey;
} Host;

extern Host host;

// Nothing is installed. For TestSuite's .init.
void host_start(void);
void host_set(const char *variable, const char *value);
// A driver for CUDA 12.6 that lists one more GPU.
Device *host_gpu(const char *name, const char *capability);

typedef struct {
    const char *summary, *fix;
} Said;

// `expected` is every finding whose id starts with `prefix`, in order: "driver.init PASS, driver.gpus WARN".
// Returns the last one's wording, which is whole and has nothing of Linux in it.
Said host_expect(const char *prefix, const char *expected);
// Fails the test if the text has a gap, or advice that is for Linux.
void assert_worded_for_windows(const char *text);
