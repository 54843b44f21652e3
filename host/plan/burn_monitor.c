// The readings of a round: asks NVML's worker, and turns its answers into samples and findings.
#include "plan/burn_trial.h"

#include "base/json.h"
#include "burn/service.h"
#include "os/clock.h"
#include "os/console.h"

#include <math.h>

// Once a second, but a short run gets enough readings to tell what is sustained.
static const double LONGEST_INTERVAL = 1, SHORTEST_INTERVAL = 0.02, FEWEST_READINGS = 40;
static const double LONGEST_GAP = 15;
enum {
    MOST_RESTARTS = 3,
    MOST_MISSED_TEMPERATURES = 2
};

static Worker *monitor_of(const Round *round) {
    return round->workers[round->count];
}

static void record_health(Round *round, const BurnLane *lane, bool is_final) {
    Arena arena = {0};
    for (size_t i = 0; health_rule(i); i++) {
        const char *id = health_rule(i)->id;
        Message message;
        json_t *metrics = json_array();
        Status status = health_rule(i)->judge(&lane->health, &arena, &message, metrics);
        const Entry *earlier = result_entry(round->trial->result, id, lane->device->index);
        if (is_final || (status >= STATUS_WARN && (!earlier || status > earlier->status))) {
            json_t *entry = entry_new(id, status, lane->device->index, &message);
            json_object_set(entry, "metrics", metrics);
            trial_record(round->trial, entry);
        }
        json_decref(metrics);
    }
    arena_free(&arena);
}

static void copy_keys(json_t *to, const json_t *from, const char *const *keys, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (json_object_get(from, keys[i]))
            json_object_set(to, keys[i], json_object_get(from, keys[i]));
}

static void add_sample(const Round *round, const BurnLane *lane, const json_t *reading) {
    static const char *const of_work[] = {"activity", "rate", "unit"};
    static const char *const of_card[] = {"temperature_c", "power_w",     "sm_mhz",
                                          "memory_mhz",    "fan_percent", "reasons"};
    Trial *trial = round->trial;
    json_t *sample = json_pack("{s:i}", "device", lane->device->index);
    json_set_number(sample, "seconds", trial_seconds(trial), 0.01);
    if (lane->has_ended)
        json_object_set_new(sample, "ended", json_true());
    else
        json_set_number(sample, "left", fmax(0, round->began + trial->options->seconds - os_seconds()), 0.1);
    if (lane->step && workload_find(lane->step)) {
        json_set_text(sample, "phase", lane->step);
        copy_keys(sample, lane->progress, of_work, COUNT_OF(of_work));
    }
    json_set_number(sample, "errors",
                    lane->earlier_errors + fmax(0, json_get_number(lane->progress, "errors")), 1);
    copy_keys(sample, reading, of_card, COUNT_OF(of_card));
    if (json_object_get(reading, "temperature_c"))
        json_set_number(sample, "max_temp_c", health_limit(&lane->health), 1);
    if (json_object_get(reading, "replays"))
        json_set_number(sample, "replays", lane->health.replays.rise, 1);
    result_apply(trial->result, EVENT_SAMPLE, sample, NULL);
}

// Readings that stop half way are not the same as none: whatever stopped them goes unseen.
static void record_gap(Round *round, int device, Message why) {
    trial_skip(round->trial, "burn.health.monitor", device, why, true);
    trial_announce(round->trial, entry_new("burn.health.monitor", STATUS_SKIP, device, &why));
}

// NVML may live on and answer only with errors. A card that has ever told its temperature must go on doing
// so.
static void expect_temperature(Round *round, BurnLane *lane, const json_t *reading) {
    bool has_told = !isnan(lane->health.peak_c) ||
                    sensors_is_temperature(json_get_number(lane->device->properties, "temperature_c"));
    bool is_missed = has_told && !json_object_get(reading, "temperature_c") && !lane->health.is_lost;
    lane->missed_temperatures = is_missed ? lane->missed_temperatures + 1 : 0;
    if (lane->missed_temperatures <= MOST_MISSED_TEMPERATURES || lane->was_unwatched)
        return;
    lane->was_unwatched = true;
    record_gap(round, lane->device->index, message_of("health.temperature_lost"));
}

// `readings` is NULL when there are none.
static void take_samples(Round *round, const json_t *readings) {
    for (size_t i = 0; i < round->count; i++) {
        BurnLane *lane = &round->lanes[i];
        const json_t *reading = json_array_get(readings, i);
        bool at_full_load = lane->step && text_equal(json_get_text(lane->progress, "activity"), ACTIVITY_HOT);
        health_add(&lane->health, reading, os_seconds() - round->began, at_full_load);
        if (reading && !lane->has_ended)
            expect_temperature(round, lane, reading);
        add_sample(round, lane, reading);
        record_health(round, lane, false);
    }
}

static void ask(Round *round) {
    json_t *devices = json_array();
    for (size_t i = 0; i < round->count; i++)
        json_array_append(devices, round->lanes[i].device->json);
    double timeout = round->trial->request->timeout;
    worker_ask(monitor_of(round), STEP_SENSORS, devices, timeout > 0 ? timeout : DEFAULT_PATIENCE);
    round->is_reading = true;
    round->asked_at = os_seconds();
}

// The cards must stay guarded, so it is started again. If it keeps failing, a --max-temp cannot be kept.
static void lose_monitor(Round *round) {
    record_gap(round, NO_DEVICE,
               message_with("health.monitor_lost", "fate=%s", worker_fate(monitor_of(round))));
    workers_kill(&round->workers[round->count], 1);
    if (++round->monitors_lost <= MOST_RESTARTS)
        round->workers[round->count] = crew_start(&round->trial->crew, NO_DEVICE, 0);
}

static void collect(Round *round) {
    WorkerState state = round->is_reading ? worker_poll(monitor_of(round)) : WORKER_BUSY;
    if (state == WORKER_BUSY)
        return;
    round->is_reading = false;
    if (state == WORKER_IDLE)
        take_samples(round, worker_answer(monitor_of(round)));
    else
        lose_monitor(round);
}

static void await_reading(Round *round) {
    for (collect(round); round->is_reading && !os_interrupted(); collect(round))
        workers_wait(&round->workers[round->count], 1);
}

static void sample_now(Round *round) {
    await_reading(round);
    if (monitor_of(round) && !os_interrupted())
        ask(round);
    else
        take_samples(round, NULL);
    await_reading(round);
}

void monitor_start(Round *round) {
    const Crew *crew = &round->trial->crew;
    for (size_t lane = 0; lane < round->count; lane++)
        for (size_t i = 0; health_rule(i); i++)
            trial_skip(round->trial, health_rule(i)->id, round->lanes[lane].device->index,
                       message_of("burn.not_reached"), false);
    if (crew->job.paths[COMPONENT_NVML])
        round->workers[round->count] = crew_start(crew, NO_DEVICE, 0);
    sample_now(round);
}

double monitor_poll(Round *round) {
    collect(round);
    double now = os_seconds();
    if (now < round->next_sample)
        return round->next_sample - now;
    if (round->next_sample > 0 && now - round->next_sample > LONGEST_GAP)
        record_gap(round, NO_DEVICE,
                   message_with("health.unwatched", "seconds=%.0f", now - round->next_sample));
    double interval =
        fmin(LONGEST_INTERVAL, fmax(SHORTEST_INTERVAL, round->trial->options->seconds / FEWEST_READINGS));
    round->next_sample = fmax(round->next_sample + interval, now + interval / 2);
    if (monitor_of(round) && !round->is_reading)
        ask(round);
    else if (!round->is_reading || now - round->asked_at > LONGEST_INTERVAL)
        take_samples(round, NULL);
    return round->next_sample - now;
}

void monitor_finish(Round *round) {
    sample_now(round);
    for (size_t i = 0; i < round->count; i++)
        record_health(round, &round->lanes[i], true);
}
