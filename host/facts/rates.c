#include "facts/rates.h"

#include "base/compiler.h"
#include "base/text.h"
#include "facts/table.h"

static bool names_any(const char *name, const char *const *parts, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (text_contains(name, parts[i]))
            return true;
    return false;
}

bool facts_has_mma(Version capability, const char *name) {
    // The TU116 and TU117 chips are 7.5 too.
    static const char *const without[] = {"GTX",   " MX",    " T400",  " T500",  " T550",
                                          " T600", " T1000", " T1200", " T2000", "30HX"};
    int architecture = capability.part[0] * 10 + capability.part[1];
    return architecture > 75 || (architecture == 75 && !names_any(name, without, COUNT_OF(without)));
}

// Cards that are sold with a unit held back: for mining, or for export.
static bool is_capped(Unit unit, const char *name) {
    bool is_h20 = text_contains(name, "H20") && !text_contains(name, "H200");
    return text_contains(name, "CMP") || (is_h20 && unit != UNIT_FP32) ||
           (unit == UNIT_FP64 && text_contains(name, "H800"));
}

SmRate facts_sm_rate(Unit unit, Version capability, const char *name) {
    FactRow row = facts_rows("architectures");
    if (!facts_seek(&row, capability) || is_capped(unit, name) ||
        (unit == UNIT_MMA && !facts_has_mma(capability, name)))
        return (SmRate){0};
    SmRate rate = {.is_due = true};
    if (unit == UNIT_MMA) {
        rate.flop = facts_number(&row, "mma_flop");
        rate.full_flop = text_contains(name, "GeForce") ? 0 : facts_number(&row, "mma_flop_full");
        // The data-centre chips from Hopper on reach their rating only with newer instructions.
        rate.is_due &= capability.part[0] < 9 || capability.part[0] == 12;
    } else {
        rate.flop = 2 * facts_number(&row, unit == UNIT_FP32 ? "fp32_lanes" : "fp64_lanes");
    }
    rate.is_due &= rate.flop > 0;
    return rate;
}

double facts_memory_peak(double mhz, int bus_bits) {
    return 2 * mhz * bus_bits / 8 / 1e3;
}
