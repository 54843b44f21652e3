#include "probe/readings.h"

#include "base/json.h"
#include "facts/table.h"

#include <string.h>

typedef nvmlReturn_t (*NumberReader)(nvmlDevice_t card, unsigned *value);

bool readings_find_card(const Nvml *nvml, const Device *device, nvmlDevice_t *card) {
    return (text_starts_with(device->uuid, "GPU-") &&
            nvml->nvmlDeviceGetHandleByUUID(device->uuid, card) == NVML_SUCCESS) ||
           (*device->pci_address &&
            nvml->nvmlDeviceGetHandleByPciBusId_v2(device->pci_address, card) == NVML_SUCCESS);
}

// Virtual machines answer zero where they do not know.
static void add_number(json_t *readings, const char *key, NumberReader read, nvmlDevice_t card) {
    unsigned value = 0;
    if (read && read(card, &value) == NVML_SUCCESS && value > 0)
        json_object_set_new(readings, key, json_integer(value));
}

// The maker of the board, who gives the warranty.
static void add_board(json_t *readings, unsigned subsystem) {
    char vendor[8];
    snprintf(vendor, sizeof vendor, "%04X", subsystem & 0xFFFF);
    json_object_set_new(readings, "pci_subsystem",
                        json_sprintf("%04x:%04x", subsystem & 0xFFFF, subsystem >> 16));
    for (FactRow row = facts_rows("board-vendors"); facts_next(&row);)
        if (text_equal(facts_text(&row, "id"), vendor))
            json_set_text(readings, "board_vendor", facts_text(&row, "name"));
}

// GeForce cards give none, and some boards give only zeros.
static void add_serial(json_t *readings, const Nvml *nvml, nvmlDevice_t card) {
    char serial[NVML_DEVICE_SERIAL_BUFFER_SIZE + 1] = "";
    if (nvml->nvmlDeviceGetSerial &&
        nvml->nvmlDeviceGetSerial(card, serial, sizeof serial - 1) == NVML_SUCCESS &&
        serial[strspn(serial, "0")])
        json_set_text(readings, "serial", serial);
}

static void add_identity(json_t *readings, const Nvml *nvml, nvmlDevice_t card) {
    nvmlPciInfo_t pci = {0};
    if (nvml->nvmlDeviceGetPciInfo_v3 && nvml->nvmlDeviceGetPciInfo_v3(card, &pci) == NVML_SUCCESS &&
        pci.pciDeviceId >> 16)
        json_object_set_new(readings, "pci_id", json_sprintf("%04x", pci.pciDeviceId >> 16));
    if (pci.pciSubSystemId)
        add_board(readings, pci.pciSubSystemId);
    nvmlGpuVirtualizationMode_t mode = NVML_GPU_VIRTUALIZATION_MODE_NONE;
    if (nvml->nvmlDeviceGetVirtualizationMode &&
        nvml->nvmlDeviceGetVirtualizationMode(card, &mode) == NVML_SUCCESS)
        json_object_set_new(readings, "vgpu", json_boolean(mode == NVML_GPU_VIRTUALIZATION_MODE_VGPU));
}

// BAR1 is the CPU's window on the card's memory. Resizable BAR widens it from 256 MiB to all of that memory.
static void add_bar(json_t *readings, const Nvml *nvml, nvmlDevice_t card, const Device *device) {
    nvmlBAR1Memory_t bar = {0};
    if (!nvml->nvmlDeviceGetBAR1MemoryInfo || nvml->nvmlDeviceGetBAR1MemoryInfo(card, &bar) != NVML_SUCCESS ||
        bar.bar1Total == 0)
        return;
    json_object_set_new(readings, "bar1_bytes", json_integer((json_int_t)bar.bar1Total));
    double memory = 0;
    if (device_number(device, "memory_bytes", &memory) && !text_starts_with(device->uuid, "MIG-"))
        json_object_set_new(readings, "resizable_bar", json_boolean((double)bar.bar1Total >= memory));
}

// Only Windows has these. The first version of the call knows no MCDM.
static void add_driver_model(json_t *readings, const Nvml *nvml, nvmlDevice_t card) {
    static const char *const names[] = {
        [NVML_DRIVER_WDDM] = "WDDM", [NVML_DRIVER_WDM] = "TCC", [NVML_DRIVER_MCDM] = "MCDM"};
    nvmlReturn_t (*read)(nvmlDevice_t, nvmlDriverModel_t *, nvmlDriverModel_t *) =
        nvml->nvmlDeviceGetDriverModel_v2 ? nvml->nvmlDeviceGetDriverModel_v2
                                          : nvml->nvmlDeviceGetDriverModel;
    nvmlDriverModel_t current = NVML_DRIVER_WDDM, pending = NVML_DRIVER_WDDM;
    if (read && read(card, &current, &pending) == NVML_SUCCESS && (size_t)current < COUNT_OF(names))
        json_set_text(readings, "driver_model", names[current]);
}

json_t *readings_take(const Nvml *nvml, const Device *device) {
    json_t *readings = json_object();
    nvmlDevice_t card = NULL;
    if (!readings_find_card(nvml, device, &card))
        return readings;
    char vbios[NVML_DEVICE_VBIOS_VERSION_BUFFER_SIZE + 1] = "";
    if (nvml->nvmlDeviceGetVbiosVersion &&
        nvml->nvmlDeviceGetVbiosVersion(card, vbios, sizeof vbios - 1) == NVML_SUCCESS)
        json_set_text(readings, "vbios", vbios);
    add_serial(readings, nvml, card);
    add_identity(readings, nvml, card);
    add_bar(readings, nvml, card, device);
    add_driver_model(readings, nvml, card);
    add_number(readings, "link_generation", nvml->nvmlDeviceGetCurrPcieLinkGeneration, card);
    add_number(readings, "link_width", nvml->nvmlDeviceGetCurrPcieLinkWidth, card);
    add_number(readings, "link_generation_max", nvml->nvmlDeviceGetMaxPcieLinkGeneration, card);
    add_number(readings, "link_width_max", nvml->nvmlDeviceGetMaxPcieLinkWidth, card);
    add_number(readings, "power_limit_mw", nvml->nvmlDeviceGetEnforcedPowerLimit, card);
    add_number(readings, "link_generation_card", nvml->nvmlDeviceGetGpuMaxPcieLinkGeneration, card);
    nvmlUtilization_t use;
    if (nvml->nvmlDeviceGetUtilizationRates &&
        nvml->nvmlDeviceGetUtilizationRates(card, &use) == NVML_SUCCESS)
        json_object_set_new(readings, "busy_percent", json_integer(use.gpu));
    // Given no room for the list, it answers with the count.
    unsigned processes = 0;
    nvmlReturn_t counted = nvml->nvmlDeviceGetComputeRunningProcesses_v3
                               ? nvml->nvmlDeviceGetComputeRunningProcesses_v3(card, &processes, NULL)
                               : NVML_ERROR_NOT_SUPPORTED;
    if (counted == NVML_SUCCESS || counted == NVML_ERROR_INSUFFICIENT_SIZE)
        json_object_set_new(readings, "processes", json_integer(processes));
    unsigned celsius = 0;
    if (nvml->nvmlDeviceGetTemperature &&
        nvml->nvmlDeviceGetTemperature(card, NVML_TEMPERATURE_GPU, &celsius) == NVML_SUCCESS)
        json_object_set_new(readings, "temperature_c", json_integer(celsius));
    return readings;
}
