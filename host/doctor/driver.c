// The driver's rule: either CUDA lists a GPU, or exactly one finding says why it does not.
#include "doctor/driver.h"

#include "facts/architecture.h"
#include "facts/card.h"
#include "facts/driver_command.h"

// The deepest cause comes first, since mending a later one would not help while it stands.
static DriverCause *const causes[] = {
    cause_wsl1,
    cause_no_card,
    cause_passed_through,
    cause_container,
    cause_stub,
    cause_wsl,
    cause_not_installed,
    cause_card_unsupported,
    cause_module_flavour,
    cause_module_missing,
    cause_card_claimed,
    cause_module_not_loaded,
    cause_library_missing,
    cause_library_broken,
    cause_compat,
    cause_mismatch,
    cause_job,
    cause_hidden,
    cause_fabric,
    cause_nodes,
    cause_suspend,
    cause_hmm,
    cause_answer,
};

static DriverCause *const windows_causes[] = {
    cause_switched_off,     cause_no_card_on_windows, cause_card_state, cause_stray_library,
    cause_windows_card_age, cause_windows_library,    cause_hidden,     cause_windows_answer,
};

Version driver_card_capability(const PciCard *card) {
    CardFacts facts;
    return card && facts_card_by_pci_id(card->id, &facts) ? facts.capability : (Version){0};
}

const char *driver_card_title(const DriverCase *driver, const PciCard *card) {
    CardFacts facts = {0};
    if (text_starts_with(card->description, "NVIDIA "))
        return card->description;
    const char *place = *card->address ? arena_format(driver->arena, " (%s)", card->address) : "";
    if (facts_card_by_pci_id(card->id, &facts) && facts.name)
        return arena_format(driver->arena, "%s%s", facts.name, place);
    const char *architecture = facts_architecture(facts.capability);
    return arena_format(driver->arena, "%s GPU 10de:%04x%s", architecture ? architecture : "NVIDIA", card->id,
                        place);
}

bool driver_card_is_passed_through(const PciCard *card) {
    return text_contains(card->holder, "vfio") || text_equal(card->holder, "pci-stub") ||
           text_equal(card->holder, "pciback");
}

const PciCard *driver_main_card(const DriverCase *driver) {
    LIST_EACH (const PciCard, card, &driver->kernel->cards)
        if (!driver_card_is_passed_through(card))
            return card;
    return NULL;
}

bool driver_uses_module(const DriverCase *driver) {
    const KernelSide *kernel = driver->kernel;
    return !kernel->is_windows && kernel->wsl.kind == WSL_NONE && !kernel->is_jetson &&
           driver_main_card(driver);
}

const Library *driver_real_library(const DriverCase *driver) {
    if (driver->choice->library && !driver->choice->library->is_stub)
        return driver->choice->library;
    LIST_EACH (const Library *, library, &driver->diagnosis->inventory->libraries)
        if (text_equal((*library)->name, "cuda") && !(*library)->is_stub && (*library)->health == FILE_SOUND)
            return *library;
    return NULL;
}

const char *driver_command(const DriverCase *driver, const char *task) {
    int branch = driver->version.part[0];
    if (branch == 0)
        branch = facts_branch_for(driver_card_capability(driver_main_card(driver)), 0);
    return facts_driver_command(driver->arena, &driver->kernel->os_ids, task, branch);
}

static const char *cards_title(const DriverCase *driver) {
    const PciCard *card = driver_main_card(driver);
    if (!card && driver->kernel->cards.count)
        card = driver->kernel->cards.items;
    return card ? driver_card_title(driver, card) : "GPU";
}

// "cuInit: 100 CUDA_ERROR_NO_DEVICE"
static const char *answer_of(const DriverCase *driver) {
    const Probe *probe = driver->probe;
    if (probe->state == PROBE_CALL_FAILED)
        return arena_format(driver->arena, "%s: %d %s", probe->call, probe->code, probe->detail);
    return probe->state == PROBE_OK ? "cuDeviceGetCount: 0" : "";
}

void driver_add_install(const DriverCase *driver, Message *message, Version capability, int at_least) {
    const KernelSide *kernel = driver->kernel;
    bool is_guest = kernel->wsl.kind != WSL_NONE || kernel->in_container;
    bool is_plain = !is_guest && !kernel->is_jetson && !kernel->is_windows;
    message_add(message, "install",
                is_plain ? facts_driver_install(driver->arena, &kernel->os_ids, capability, at_least) : "");
    message_add(message, "reinstall", is_plain ? driver_command(driver, "library") : "");
    message_add(message, "linux", is_plain ? "Linux" : "");
    message_add(message, "wsl", kernel->wsl.kind != WSL_NONE ? "WSL" : "");
    message_add(message, "container", kernel->in_container ? "container" : "");
    message_add(message, "jetson", kernel->is_jetson ? "Jetson" : "");
}

bool driver_fail(const DriverCase *driver, const char *id, Message message) {
    message_add(&message, "card", cards_title(driver));
    message_add(&message, "answer", answer_of(driver));
    driver_add_install(driver, &message, driver_card_capability(driver_main_card(driver)), 0);
    diagnosis_add(driver->diagnosis, id, STATUS_FAIL,
                  COMPONENT_BIT(COMPONENT_DRIVER) | COMPONENT_BIT(COMPONENT_NVML), message);
    return true;
}

static Version version_of_driver(const DriverCase *driver) {
    const KernelModules *modules = &driver->kernel->modules;
    const PciCard *card = driver_main_card(driver);
    const Version witnesses[] = {driver->diagnosis->evidence->probes[COMPONENT_NVML].version,
                                 modules->loaded.version, modules->on_disk.version,
                                 card ? card->driver : version_parse(NULL), driver->choice->version};
    for (size_t i = 0; i < COUNT_OF(witnesses); i++)
        if (facts_is_driver_version(witnesses[i]))
            return witnesses[i];
    return (Version){0};
}

static DriverCase case_of(Diagnosis *diagnosis) {
    DriverCase driver = {
        .diagnosis = diagnosis,
        .arena = diagnosis->arena,
        .kernel = &diagnosis->inventory->kernel,
        .environment = &diagnosis->inventory->request.environment,
        .devices = &diagnosis->evidence->devices,
        .probe = &diagnosis->evidence->probes[COMPONENT_DRIVER],
        .choice = &diagnosis->inventory->chosen[COMPONENT_DRIVER],
    };
    if (driver.probe->state == PROBE_CALL_FAILED)
        driver.code = driver.probe->code;
    else if (driver.probe->state == PROBE_OK && driver.devices->count == 0)
        driver.code = INIT_NO_DEVICE;
    driver.version = version_of_driver(&driver);
    return driver;
}

static void name_cause(const DriverCase *driver) {
    bool is_windows = driver->kernel->is_windows;
    size_t count = is_windows ? COUNT_OF(windows_causes) : COUNT_OF(causes);
    for (size_t i = 0; i < count; i++)
        if ((is_windows ? windows_causes : causes)[i](driver))
            return;
}

static void judge(Diagnosis *diagnosis) {
    if (diagnosis_blocked(diagnosis, COMPONENT_DRIVER))
        return;
    const DriverCase driver = case_of(diagnosis);
    if (driver.probe->state != PROBE_OK || driver.devices->count == 0) {
        name_cause(&driver);
        return;
    }
    diagnosis_add(diagnosis, "driver.init", STATUS_PASS, 0, driver_works(&driver));
    judge_driver_age(&driver);
    if (driver.kernel->is_windows) {
        judge_missing_gpus(&driver);
        judge_stopped_cards(&driver);
        judge_windows_nvml(&driver);
        judge_driver_models(&driver);
        return;
    }
    judge_nvml_mismatch(&driver);
    judge_missing_gpus(&driver);
    judge_ptx_compiler(&driver);
    judge_unversioned_name(&driver);
    judge_container_host(&driver);
}

static const FindingKind kinds[] = {
    {"driver.init", "The driver starts and lists a GPU"},
    {"driver.absent", "A card has its driver installed"},
    {"driver.version", "The driver is new enough for the toolkit"},
    {"driver.ptx", "The driver can compile PTX"},
    {"driver.card", "The driver's branch supports the card"},
    {"driver.load", "The driver's library is there and loads"},
    {"driver.stub", "A toolkit's stub does not hide the driver"},
    {"driver.compat", "A forward-compatibility package suits the card and the driver"},
    {"driver.mismatch", "The driver's library and kernel module are of one version"},
    {"driver.module", "The kernel module is built and loaded"},
    {"driver.open_module", "The kernel module, open or closed, suits the card"},
    {"driver.secure_boot", "Secure Boot lets the kernel module load"},
    {"driver.claimed", "No other driver holds the card"},
    {"driver.nodes", "The device nodes exist and may be opened"},
    {"driver.suspend", "The driver has survived suspend"},
    {"driver.hmm", "The driver starts with HMM"},
    {"driver.fabric", "The fabric manager has brought NVSwitch up"},
    {"driver.gpus", "CUDA lists every GPU on the bus"},
    {"driver.job", "The job was given a GPU"},
    {"driver.container", "The container was given a GPU"},
    {"driver.container_toolkit", "The host can give its containers a GPU"},
    {"driver.wsl", "WSL uses the Windows driver"},
    {"driver.device", "Windows has the card switched on, enabled and started"},
    {"driver.nvml", "Windows: NVML, which gives temperatures and clocks, loads"},
    {"driver.model", "Windows: WDDM, TCC or MCDM, and what follows from it"},
    {"driver.time_out", "Windows allows kernels the usual time"},
    {"env.visible_devices", "CUDA_VISIBLE_DEVICES hides no GPU by mistake"},
};

const Rule driver_rules = {judge, kinds, COUNT_OF(kinds)};
