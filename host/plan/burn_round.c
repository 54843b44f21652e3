// Takes GPUs through the phases together. The time is cut into slots: each phase once, or in a long run once
// for each cycle.
#include "plan/burn_trial.h"

#include "base/json.h"
#include "burn/service.h"
#include "os/clock.h"
#include "os/console.h"
#include "plan/schedule.h"
#include "plan/steps.h"
#include "words/duration.h"

#include <math.h>

static const double LONGEST_CYCLE = 30 * 60;
// The others do not wait for a GPU that has been silent for this long: it may have hung.
static const double STRAGGLER_SECONDS = 2;
// For a dismissed worker to finish its step and answer.
static const double FAREWELL_SECONDS = 5, HASTY_FAREWELL_SECONDS = 1;
static const double GRACE_IN_PATIENCES = 3;

typedef struct {
    Round round;
    size_t slot_count;
    size_t slots_begun;
    double slot_start, slot_seconds; // of the last that was begun
    double asleep_before;
} Timetable;

size_t burn_cycles(double seconds) {
    return (size_t)ceil(seconds / LONGEST_CYCLE);
}

static const Workload *workload_of(const Trial *trial, size_t slot) {
    return trial->workloads.items[slot % trial->workloads.count];
}

static double patience_of(const Trial *trial, double usual) {
    return trial->request->timeout > 0 ? trial->request->timeout : usual;
}

// A slot takes its share of the time that is left, so the run ends on time whatever earlier ones took. It
// keeps at least half of what it was due.
static void begin_slot(Timetable *table, size_t slot) {
    Trial *trial = table->round.trial;
    size_t count = trial->workloads.count, cycles = table->slot_count / count, cycle = slot / count;
    double all = 0, to_come = 0, share = workload_of(trial, slot)->share, seconds = trial->options->seconds;
    for (size_t i = 0; i < count; i++) {
        all += trial->workloads.items[i]->share;
        to_come += i >= slot % count ? trial->workloads.items[i]->share : 0;
    }
    to_come += all * (double)(cycles - 1 - cycle);
    table->slots_begun = slot + 1;
    table->slot_start = os_seconds();
    table->slot_seconds = fmax((table->round.began + seconds - table->slot_start) * share / to_come,
                               seconds * share / (all * (double)cycles) / 2);
    json_t *mark =
        json_pack("{s:s, s:I}", "id", workload_of(trial, slot)->id, "cycle", (json_int_t)cycle + 1);
    json_set_number(mark, "seconds", trial_seconds(trial), 0.01);
    if (trial->options->each)
        json_set_number(mark, "device", table->round.lanes->device->index, 1);
    result_apply(trial->result, EVENT_PHASE, mark, NULL);
}

static bool is_at_work(const BurnLane *lane) {
    return !lane->has_ended && !lane->why_stopped.key &&
           !(lane->step && os_seconds() - lane->heard_at > STRAGGLER_SECONDS);
}

static bool must_wait(const Round *round, const BurnLane *lane) {
    for (const BurnLane *other = round->lanes; other < round->lanes + round->count; other++)
        if (other->slot < lane->slot && is_at_work(other))
            return true;
    return false;
}

static int peer_of(const Round *round, const BurnLane *lane) {
    for (size_t i = 1; i < round->count; i++) {
        const BurnLane *other = &round->lanes[((size_t)(lane - round->lanes) + i) % round->count];
        if (other->slot == lane->slot && is_at_work(other) && other->earlier_errors == 0)
            return other->device->index;
    }
    return NO_DEVICE;
}

static void ask_visit(Timetable *table, BurnLane *lane) {
    const Trial *trial = table->round.trial;
    const Workload *workload = workload_of(trial, lane->slot);
    if (lane->slot >= table->slots_begun)
        begin_slot(table, lane->slot);
    // One that has fallen behind does only the least work, until it has caught up.
    bool is_behind = lane->slot + 1 < table->slots_begun;
    Visit visit = {.id = workload->id,
                   .number = (unsigned)(lane->slot / trial->workloads.count),
                   .start = table->slot_start - (is_behind ? table->slot_seconds : 0),
                   .seconds = table->slot_seconds,
                   .grace = GRACE_IN_PATIENCES * patience_of(trial, DEFAULT_PATIENCE),
                   .stop_on_error = trial->options->stop_on_error,
                   .peer = peer_of(&table->round, lane)};
    bool loads_libraries = workload->needs || workload->takes_load;
    worker_ask(*lane->worker, STEP_VISIT, visit_to_json(&visit),
               patience_of(trial, loads_libraries ? LIBRARY_PATIENCE : DEFAULT_PATIENCE));
    lane->step = workload->id;
}

static void advance(Timetable *table, BurnLane *lane) {
    if (lane->step || lane->has_ended || (lane->slot < table->slot_count && must_wait(&table->round, lane)))
        return;
    lane->heard_at = os_seconds();
    if (lane->slot < table->slot_count) {
        ask_visit(table, lane);
        return;
    }
    worker_ask(*lane->worker, STEP_CLOSE, NULL, patience_of(table->round.trial, DEFAULT_PATIENCE));
    lane->step = STEP_CLOSE;
}

static void end_lane(Round *round, BurnLane *lane) {
    Trial *trial = round->trial;
    lane->has_ended = true;
    lane->step = NULL;
    if (lane->why_stopped.key) {
        trial_skip(trial, "burn.run", lane->device->index, lane->why_stopped, true);
        return;
    }
    double seconds = os_seconds() - round->began;
    size_t cycles = burn_cycles(trial->options->seconds);
    Message message = message_with("burn.completed", "time=%s", duration_text(&trial->arena, seconds));
    message_add(&message, "cycles", cycles > 1 ? arena_format(&trial->arena, "%zu", cycles) : "");
    json_t *entry = entry_new("burn.run", STATUS_PASS, lane->device->index, &message);
    json_object_set_new(entry, "metrics", json_array());
    metrics_add(json_object_get(entry, "metrics"), "duration", "s", &seconds, 1);
    trial_record(trial, entry);
}

// A phase that has shown wrong results keeps that evidence, and the fate is filed beside it.
static void meet_fate(Round *round, BurnLane *lane, json_t *fate) {
    Trial *trial = round->trial;
    const Entry *earlier = result_entry(trial->result, lane->step, lane->device->index);
    if (earlier && earlier->status >= STATUS_WARN &&
        (earlier->status == STATUS_FAIL || !text_equal(json_get_text(fate, "status"), "FAIL")))
        json_object_set_new(fate, "id", json_sprintf("%s.end", lane->step));
    json_object_set_new(fate, "required", json_true());
    lane->why_stopped = message_with("burn.ended_by", "cause=%s", json_get_text(fate, "id"));
    trial_record(trial, fate);
}

static void hear_news(Round *round, BurnLane *lane) {
    json_t *news = worker_take_news(*lane->worker), *item = NULL;
    size_t index = 0;
    json_array_foreach (news, index, item) {
        lane->heard_at = os_seconds();
        if (json_object_get(item, "entry")) {
            trial_record(round->trial, json_incref(json_object_get(item, "entry")));
            continue;
        }
        json_decref(lane->progress);
        lane->progress = json_incref(item);
        // By then the libraries have loaded all that they will.
        if (json_get_flag(item, "enough"))
            worker_set_patience(*lane->worker, patience_of(round->trial, DEFAULT_PATIENCE));
    }
    json_decref(news);
}

static void take_answer(Round *round, BurnLane *lane) {
    const json_t *answer = worker_answer(*lane->worker);
    json_t *entry = NULL,
           *fate = json_object_get(answer, text_equal(lane->step, STEP_CLOSE) ? "entry" : "fate");
    size_t index = 0;
    json_array_foreach (json_object_get(answer, "entries"), index, entry)
        trial_record(round->trial, json_incref(entry));
    if (fate)
        meet_fate(round, lane, json_incref(fate));
}

static bool has_outstayed(const BurnLane *lane) {
    return lane->dismissed_at > 0 &&
           os_seconds() - lane->dismissed_at > (os_interrupted() ? HASTY_FAREWELL_SECONDS : FAREWELL_SECONDS);
}

static void listen_to(Round *round, BurnLane *lane) {
    if (!lane->step)
        return;
    WorkerState state = worker_poll(*lane->worker);
    hear_news(round, lane);
    if (state == WORKER_BUSY && !has_outstayed(lane))
        return;
    if (state == WORKER_IDLE)
        take_answer(round, lane);
    else if (state != WORKER_BUSY)
        meet_fate(
            round, lane,
            schedule_mishap(&round->trial->arena, *lane->worker, state, lane->step, lane->device->index));
    if (state != WORKER_IDLE)
        workers_kill(lane->worker, 1);
    lane->earlier_errors += fmax(0, json_get_number(lane->progress, "errors"));
    json_decref(lane->progress);
    lane->progress = NULL;
    lane->slot++;
    if (lane->why_stopped.key || text_equal(lane->step, STEP_CLOSE))
        end_lane(round, lane);
    lane->step = NULL;
}

static void stop_if_due(Round *round, BurnLane *lane) {
    const Trial *trial = round->trial;
    if (lane->has_ended || lane->why_stopped.key)
        return;
    if (os_interrupted())
        lane->why_stopped = message_of("plan.interrupted");
    else if (lane->health.is_lost)
        lane->why_stopped = message_with("burn.ended_by", "cause=%s", "burn.health.xid");
    else if (!isnan(lane->health.stopped_at))
        lane->why_stopped = message_with("burn.ended_by", "cause=%s", "burn.health.temperature");
    else if (trial->options->max_temp > 0 &&
             (lane->was_unwatched || (round->monitors_lost && !round->workers[round->count])))
        lane->why_stopped = message_with("burn.ended_by", "cause=%s", "burn.health.monitor");
    else if (trial->options->stop_on_error && trial->has_error)
        lane->why_stopped = message_of("burn.stopped_on_error");
    else
        return;
    lane->dismissed_at = os_seconds();
    if (lane->step)
        worker_dismiss(*lane->worker);
    else
        end_lane(round, lane);
}

// A context does not survive the machine's sleep, so what the workers would report next is not the cards'
// doing.
static void stop_if_slept(Timetable *table) {
    Round *round = &table->round;
    if (os_seconds_asleep() < table->asleep_before + 1)
        return;
    for (BurnLane *lane = round->lanes; lane < round->lanes + round->count; lane++) {
        if (lane->has_ended)
            continue;
        workers_kill(lane->worker, 1);
        json_decref(lane->progress);
        lane->progress = NULL;
        lane->why_stopped = message_of("burn.slept");
        end_lane(round, lane);
    }
}

// False once every lane has ended.
static bool take_turn(Timetable *table, double *pause) {
    Round *round = &table->round;
    BurnLane *end = round->lanes + round->count;
    bool goes_on = false;
    stop_if_slept(table);
    for (BurnLane *lane = round->lanes; lane < end; lane++)
        listen_to(round, lane);
    *pause = monitor_poll(round);
    for (BurnLane *lane = round->lanes; lane < end; lane++)
        stop_if_due(round, lane);
    for (BurnLane *lane = round->lanes; lane < end; lane++) {
        advance(table, lane);
        goes_on |= !lane->has_ended;
    }
    trial_publish(round->trial);
    return goes_on;
}

// The last reading comes after the work, and may be the one that reaches the limit.
static void heed_last_reading(Round *round) {
    for (BurnLane *lane = round->lanes; lane < round->lanes + round->count; lane++)
        if (!lane->why_stopped.key && !isnan(lane->health.stopped_at))
            trial_skip(round->trial, "burn.run", lane->device->index,
                       message_with("burn.ended_by", "cause=%s", "burn.health.temperature"), true);
}

void round_run(Trial *trial, const Device *devices, size_t count) {
    Timetable table = {.round = {.trial = trial,
                                 .lanes = arena_alloc(&trial->arena, count * sizeof(BurnLane)),
                                 .count = count,
                                 .workers = arena_alloc(&trial->arena, (count + 1) * sizeof(Worker *)),
                                 .began = os_seconds()},
                       .asleep_before = os_seconds_asleep(),
                       .slot_count = burn_cycles(trial->options->seconds) * trial->workloads.count};
    Round *round = &table.round;
    for (size_t i = 0; i < count; i++) {
        round->workers[i] = crew_start(&trial->crew, devices[i].index, trial->withheld);
        round->lanes[i] = (BurnLane){.device = &devices[i],
                                     .worker = &round->workers[i],
                                     .health = health_begin(trial->options->max_temp)};
        round->lanes[i].health.rated_mhz = json_get_int(devices[i].properties, "clock_khz", 0) / 1e3;
    }
    monitor_start(round);
    round->began = os_seconds();
    for (double pause = 0; take_turn(&table, &pause);)
        workers_wait_at_most(round->workers, count + 1, pause);
    monitor_finish(round);
    heed_last_reading(round);
    trial_publish(trial);
    (os_interrupted() ? workers_kill : workers_stop)(round->workers, count + 1);
}
