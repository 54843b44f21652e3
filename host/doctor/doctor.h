// The diagnosis: rules that are functions of the evidence alone, and touch neither disk nor library.
#pragma once

#include "install/inventory.h"
#include "install/trust.h"
#include "result/device.h"
#include "result/probe.h"
#include "result/status.h"
#include "words/message.h"

typedef struct {
    const Inventory *inventory;
    Trust trust;
    Components wanted; // by the command
    Probe probes[COMPONENT_COUNT];
    Devices devices; // all that CUDA lists
} Evidence;

typedef struct {
    const char *id;
    Status status;
    int device; // NO_DEVICE for the whole machine
    // Checks that need one of these components are skipped (on `device` alone, if there is one), and point
    // here. Blocking the driver means that there is no GPU to run on.
    Components blocks;
    Message message;
} Finding;

typedef LIST_OF(Finding) Findings;

// The finding that root was kept from something. Nothing is known of that, so the run cannot pass.
#define ID_UNTRUSTED "env.root"

// Every component that is absent, or that cannot work, is blocked by one finding: SKIP when absent, FAIL when
// broken. One that works gets a PASS under its `.load` id, and the driver under `driver.init`.
Findings doctor_diagnose(Arena *arena, const Evidence *evidence);

typedef struct {
    const char *id, *title;
} FindingKind;

// Every id that a finding can have, for `list`, --only and --skip. NULL past the last.
const FindingKind *doctor_finding_kind(size_t index);
