// What NVML says about the GPUs of a burn-in. It runs in a worker of its own, since NVML can hang too.
#pragma once

#include "nv/stack.h"
#include "result/device.h"

// Start from a zeroed Sensors.
typedef struct {
    bool is_open;
    nvmlEventSet_t events; // NULL where there are none, as on Windows
    LIST_OF(struct Card) cards;
    Arena arena;
} Sensors;

// One reading for each of `devices`, which are the same at every call. What NVML does not give is absent:
//
//   temperature_c, power_w, power_limit_w, sm_mhz, memory_mhz, fan_percent, reasons (NVML's bits)
//   slowdown_c           where the hardware slows the card down
//   headroom_c           degrees until it does, on a card that gives its limit as a margin
//   replays, ecc_corrected, ecc_uncorrected, rows_corrected, rows_uncorrected        counters
//   rows_pending, rows_failed, lost                                                  flags
//   xids                 those since the last reading
json_t *sensors_read(Sensors *sensors, NvStack *nv, const json_t *devices);
void sensors_close(Sensors *sensors, const NvStack *nv);
// False for NaN, and for a figure that can only be a sensor's glitch.
bool sensors_is_temperature(double celsius);
