// NVML, the library behind nvidia-smi. Any reading may be unsupported, so only the start is required.
#pragma once

#include "nv/loader.h"

#include <nvml.h>

// Older drivers have only the first version, whose name the header gives to the second.
#undef nvmlDeviceGetDriverModel
nvmlReturn_t nvmlDeviceGetDriverModel(nvmlDevice_t device, nvmlDriverModel_t *current,
                                      nvmlDriverModel_t *pending);

#define NVML_FUNCTIONS(F)                                                                                    \
    F(nvmlInit_v2)                                                                                           \
    F(nvmlErrorString)                                                                                       \
    F(nvmlSystemGetDriverVersion)                                                                            \
    F(nvmlDeviceGetHandleByUUID)                                                                             \
    F(nvmlDeviceGetHandleByPciBusId_v2)

#define NVML_OPTIONAL_FUNCTIONS(F)                                                                           \
    F(nvmlDeviceGetPciInfo_v3)                                                                               \
    F(nvmlDeviceGetBAR1MemoryInfo)                                                                           \
    F(nvmlDeviceGetVirtualizationMode)                                                                       \
    F(nvmlDeviceGetDriverModel)                                                                              \
    F(nvmlDeviceGetDriverModel_v2)                                                                           \
    F(nvmlDeviceGetMemoryInfo)                                                                               \
    F(nvmlDeviceGetSerial)                                                                                   \
    F(nvmlDeviceGetVbiosVersion)                                                                             \
    F(nvmlDeviceGetCurrPcieLinkGeneration)                                                                   \
    F(nvmlDeviceGetMaxPcieLinkGeneration)                                                                    \
    F(nvmlDeviceGetCurrPcieLinkWidth)                                                                        \
    F(nvmlDeviceGetMaxPcieLinkWidth)                                                                         \
    F(nvmlDeviceGetGpuMaxPcieLinkGeneration)                                                                 \
    F(nvmlDeviceGetClockInfo)                                                                                \
    F(nvmlDeviceGetCurrentClocksThrottleReasons)                                                             \
    F(nvmlDeviceGetUtilizationRates)                                                                         \
    F(nvmlDeviceGetComputeRunningProcesses_v3)                                                               \
    F(nvmlDeviceGetPowerUsage)                                                                               \
    F(nvmlDeviceGetFanSpeed)                                                                                 \
    F(nvmlDeviceGetPcieReplayCounter)                                                                        \
    F(nvmlDeviceGetTotalEccErrors)                                                                           \
    F(nvmlDeviceGetRemappedRows)                                                                             \
    F(nvmlDeviceGetTemperatureThreshold)                                                                     \
    F(nvmlDeviceGetMarginTemperature)                                                                        \
    F(nvmlDeviceGetFieldValues)                                                                              \
    F(nvmlEventSetCreate)                                                                                    \
    F(nvmlEventSetFree)                                                                                      \
    F(nvmlEventSetWait_v2)                                                                                   \
    F(nvmlDeviceRegisterEvents)                                                                              \
    F(nvmlDeviceGetEnforcedPowerLimit)                                                                       \
    F(nvmlDeviceGetTemperature)

typedef struct {
    NvLibrary library;
    NVML_FUNCTIONS(NV_POINTER)
// The successors of the deprecated ones are missing from most drivers in use.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    NVML_OPTIONAL_FUNCTIONS(NV_POINTER)
#pragma GCC diagnostic pop
} Nvml;

bool nvml_load(Nvml *nvml, const char *path, NvFailure *failure);
