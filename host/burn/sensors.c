#include "burn/sensors.h"

#include "base/json.h"
#include "probe/readings.h"

struct Card {
    nvmlDevice_t handle; // NULL where NVML does not know it
    bool reports_xids;
};

enum {
    // Outside these a figure is a sensor's glitch, or a margin where a temperature was asked for.
    HOTTEST = 150,
    LOWEST_LIMIT = 60,
    MOST_EVENTS_AT_ONCE = 64
};

// Whether an optional function is there, and succeeds.
#define ASK(nvml, function, ...) ((nvml)->function && (nvml)->function(__VA_ARGS__) == NVML_SUCCESS)

static void open_cards(Sensors *sensors, NvStack *nv, const json_t *devices) {
    const Nvml *nvml = &nv->nvml;
    NvFailure ignored;
    bool started = nv_stack_load(nv, COMPONENT_NVML, &ignored) && nvml->nvmlInit_v2() == NVML_SUCCESS;
    if (!(started && nvml->nvmlEventSetWait_v2 && ASK(nvml, nvmlEventSetCreate, &sensors->events)))
        sensors->events = NULL;
    for (size_t i = 0; i < json_array_size(devices); i++) {
        Device device = device_from_json(json_array_get(devices, i));
        struct Card *card = LIST_ADD(&sensors->arena, &sensors->cards);
        if (!(started && readings_find_card(nvml, &device, &card->handle)))
            card->handle = NULL;
        card->reports_xids =
            card->handle && sensors->events &&
            ASK(nvml, nvmlDeviceRegisterEvents, card->handle, nvmlEventTypeXidCriticalError, sensors->events);
    }
    sensors->is_open = true;
}

// From Ada on, the limit may be given only as degrees beyond the point at which the margin is zero.
static bool read_headroom(const Nvml *nvml, nvmlDevice_t card, int *headroom) {
    nvmlMarginTemperature_t margin = {.version = nvmlMarginTemperature_v1};
    nvmlFieldValue_t slowdown = {.fieldId = NVML_FI_DEV_TEMPERATURE_SLOWDOWN_TLIMIT};
    if (!(ASK(nvml, nvmlDeviceGetMarginTemperature, card, &margin) &&
          ASK(nvml, nvmlDeviceGetFieldValues, card, 1, &slowdown) && slowdown.nvmlReturn == NVML_SUCCESS))
        return false;
    long long left = (long long)margin.marginTemperature - slowdown.value.siVal;
    *headroom = (int)left;
    return left > -HOTTEST && left < HOTTEST;
}

bool sensors_is_temperature(double celsius) {
    return celsius > 0 && celsius <= HOTTEST;
}

static void read_temperature(const Nvml *nvml, nvmlDevice_t card, json_t *reading) {
    unsigned celsius = 0, limit = 0;
    int headroom = 0;
    nvmlReturn_t status = nvml->nvmlDeviceGetTemperature
                              ? nvml->nvmlDeviceGetTemperature(card, NVML_TEMPERATURE_GPU, &celsius)
                              : NVML_ERROR_NOT_SUPPORTED;
    if (status == NVML_ERROR_GPU_IS_LOST)
        json_object_set_new(reading, "lost", json_true());
    if (status != NVML_SUCCESS || !sensors_is_temperature(celsius))
        return;
    json_set_number(reading, "temperature_c", celsius, 1);
    if (read_headroom(nvml, card, &headroom) && (int)celsius + headroom >= LOWEST_LIMIT)
        json_set_number(reading, "headroom_c", headroom, 1);
    else if (ASK(nvml, nvmlDeviceGetTemperatureThreshold, card, NVML_TEMPERATURE_THRESHOLD_SLOWDOWN,
                 &limit) &&
             limit >= LOWEST_LIMIT && limit <= HOTTEST)
        json_set_number(reading, "slowdown_c", limit, 1);
}

static void read_load(const Nvml *nvml, nvmlDevice_t card, json_t *reading) {
    unsigned value = 0;
    unsigned long long reasons = 0;
    if (ASK(nvml, nvmlDeviceGetPowerUsage, card, &value) && value)
        json_set_number(reading, "power_w", value / 1e3, 0.1);
    if (ASK(nvml, nvmlDeviceGetEnforcedPowerLimit, card, &value) && value)
        json_set_number(reading, "power_limit_w", value / 1e3, 0.1);
    if (ASK(nvml, nvmlDeviceGetClockInfo, card, NVML_CLOCK_SM, &value) && value)
        json_set_number(reading, "sm_mhz", value, 1);
    if (ASK(nvml, nvmlDeviceGetClockInfo, card, NVML_CLOCK_MEM, &value) && value)
        json_set_number(reading, "memory_mhz", value, 1);
    if (ASK(nvml, nvmlDeviceGetFanSpeed, card, &value))
        json_set_number(reading, "fan_percent", value, 1);
    if (ASK(nvml, nvmlDeviceGetCurrentClocksThrottleReasons, card, &reasons))
        json_set_number(reading, "reasons", (double)(reasons & 0xFFFF), 1);
}

static void read_counters(const Nvml *nvml, nvmlDevice_t card, json_t *reading) {
    unsigned replays = 0, corrected = 0, uncorrected = 0, pending = 0, failed = 0;
    unsigned long long errors = 0;
    if (ASK(nvml, nvmlDeviceGetPcieReplayCounter, card, &replays))
        json_set_number(reading, "replays", replays, 1);
    if (ASK(nvml, nvmlDeviceGetTotalEccErrors, card, NVML_MEMORY_ERROR_TYPE_CORRECTED, NVML_VOLATILE_ECC,
            &errors))
        json_set_number(reading, "ecc_corrected", (double)errors, 1);
    if (ASK(nvml, nvmlDeviceGetTotalEccErrors, card, NVML_MEMORY_ERROR_TYPE_UNCORRECTED, NVML_VOLATILE_ECC,
            &errors))
        json_set_number(reading, "ecc_uncorrected", (double)errors, 1);
    if (ASK(nvml, nvmlDeviceGetRemappedRows, card, &corrected, &uncorrected, &pending, &failed))
        json_object_update_new(reading,
                               json_pack("{s:I, s:I, s:b, s:b}", "rows_corrected", (json_int_t)corrected,
                                         "rows_uncorrected", (json_int_t)uncorrected, "rows_pending",
                                         pending != 0, "rows_failed", failed != 0));
}

// False if the events could not be asked for.
static bool read_xids(const Sensors *sensors, const Nvml *nvml, json_t *readings) {
    for (int count = 0; sensors->events && count < MOST_EVENTS_AT_ONCE; count++) {
        nvmlEventData_t event;
        nvmlReturn_t status = nvml->nvmlEventSetWait_v2(sensors->events, &event, 0);
        if (status != NVML_SUCCESS)
            return status == NVML_ERROR_TIMEOUT || count > 0;
        for (size_t i = 0; i < sensors->cards.count; i++)
            if (sensors->cards.items[i].handle == event.device &&
                event.eventType == nvmlEventTypeXidCriticalError)
                json_array_append_new(json_object_get(json_array_get(readings, i), "xids"),
                                      json_integer((json_int_t)event.eventData));
    }
    return true;
}

json_t *sensors_read(Sensors *sensors, NvStack *nv, const json_t *devices) {
    if (!sensors->is_open)
        open_cards(sensors, nv, devices);
    json_t *readings = json_array();
    LIST_EACH (const struct Card, card, &sensors->cards) {
        json_t *reading = json_object();
        if (card->handle) {
            read_temperature(&nv->nvml, card->handle, reading);
            read_load(&nv->nvml, card->handle, reading);
            read_counters(&nv->nvml, card->handle, reading);
        }
        if (card->reports_xids)
            json_object_set_new(reading, "xids", json_array());
        json_array_append_new(readings, reading);
    }
    // An empty list would say that there were none.
    if (!read_xids(sensors, &nv->nvml, readings))
        for (size_t i = 0; i < json_array_size(readings); i++)
            json_object_del(json_array_get(readings, i), "xids");
    return readings;
}

void sensors_close(Sensors *sensors, const NvStack *nv) {
    if (sensors->events && nv->nvml.nvmlEventSetFree)
        nv->nvml.nvmlEventSetFree(sensors->events);
    arena_free(&sensors->arena);
}
