// Shared by the driver*.c files alone.
#pragma once

#include "doctor/rule.h"

// What cuInit can return, as in cuda.h.
enum {
    INIT_OUT_OF_MEMORY = 2,
    INIT_NOT_INITIALIZED = 3,
    INIT_STUB_LIBRARY = 34,
    INIT_INSUFFICIENT_DRIVER = 35,
    INIT_DEVICE_UNAVAILABLE = 46,
    INIT_NO_DEVICE = 100,
    INIT_INVALID_DEVICE = 101,
    INIT_NOT_LICENSED = 102,
    INIT_ECC_UNCORRECTABLE = 214,
    INIT_OPERATING_SYSTEM = 304,
    INIT_NOT_FOUND = 500,
    INIT_NOT_PERMITTED = 800,
    INIT_NOT_SUPPORTED = 801,
    INIT_SYSTEM_NOT_READY = 802,
    INIT_DRIVER_MISMATCH = 803,
    INIT_COMPAT_NOT_SUPPORTED = 804,
    INIT_FIRST_MPS_ERROR = 805,
    INIT_LAST_MPS_ERROR = 810,
    INIT_UNKNOWN = 999,
};

typedef struct {
    Diagnosis *diagnosis;
    Arena *arena;
    const KernelSide *kernel;
    const Environment *environment;
    const Devices *devices;
    const Probe *probe;
    const Choice *choice; // libcuda
    int code;             // of the call that failed, INIT_NO_DEVICE for an empty list; otherwise 0
    Version version;      // the driver's, from the best witness; may be unknown
} DriverCase;

// One reason why CUDA has no GPU. When it applies it adds the finding, through driver_fail, and returns true.
typedef bool DriverCause(const DriverCase *driver);

// Adds the arguments of {@driver.part.install}, which tells how to install a driver from where we are.
void driver_add_install(const DriverCase *driver, Message *message, Version capability, int at_least);
// Blocks the driver. Adds {card}, {answer}, and the arguments above.
bool driver_fail(const DriverCase *driver, const char *id, Message message);
// The command for a task of facts/driver_command.h, on the installed branch.
const char *driver_command(const DriverCase *driver, const char *task);
// Unknown for a card that the tables lack.
Version driver_card_capability(const PciCard *card);
// "GeForce RTX 4090 (0000:01:00.0)"
const char *driver_card_title(const DriverCase *driver, const PciCard *card);
bool driver_card_is_passed_through(const PciCard *card);
// The first card that is not reserved for a virtual machine. NULL when there is none.
const PciCard *driver_main_card(const DriverCase *driver);
// Whether this is Linux with its own nvidia.ko for a card on the bus, unlike WSL and Jetson.
bool driver_uses_module(const DriverCase *driver);
// A libcuda that is no stub, wherever it is. NULL when there is none.
const Library *driver_real_library(const DriverCase *driver);

// driver_platform.c
DriverCause cause_wsl1, cause_no_card, cause_wsl, cause_container;
void judge_container_host(const DriverCase *driver);

// driver_module.c
DriverCause cause_passed_through, cause_not_installed, cause_card_unsupported, cause_module_flavour,
    cause_module_missing, cause_card_claimed, cause_module_not_loaded;
// Negative when the installed driver is too old for the card, positive when too new, 0 when it fits or
// nothing is known.
int driver_misfit(const DriverCase *driver, const PciCard *card);
// The flavour of the module, where it cannot drive the card. Otherwise FLAVOUR_UNKNOWN.
ModuleFlavour driver_wrong_flavour(const DriverCase *driver, const PciCard *card);

// driver_library.c
DriverCause cause_stub, cause_library_missing, cause_library_broken, cause_compat, cause_mismatch;
void judge_nvml_mismatch(const DriverCase *driver);
void judge_ptx_compiler(const DriverCase *driver);
void judge_unversioned_name(const DriverCase *driver);

// driver_access.c
DriverCause cause_job, cause_nodes, cause_hidden;
void judge_missing_gpus(const DriverCase *driver);

// driver_init.c. The last always applies.
DriverCause cause_fabric, cause_suspend, cause_hmm, cause_answer;

// driver_version.c
Message driver_works(const DriverCase *driver);
void judge_driver_age(const DriverCase *driver);

// driver_windows.c. The last cause always applies.
DriverCause cause_stray_library, cause_windows_card_age, cause_windows_library, cause_windows_answer;
void judge_windows_nvml(const DriverCase *driver);

// driver_windows_device.c
DriverCause cause_switched_off, cause_no_card_on_windows, cause_card_state;
void judge_stopped_cards(const DriverCase *driver);

// driver_windows_model.c
void judge_driver_models(const DriverCase *driver);
