#include "plan/schedule.h"

#include "base/json.h"
#include "os/clock.h"
#include "os/console.h"
#include "plan/crew.h"
#include "plan/steps.h"
#include "result/entry.h"
#include "run/program.h"

#include <math.h>

// A GPU's worker holds about 100 MiB of buffers, and the run stays below 1 GiB.
enum {
    MOST_GPUS_AT_ONCE = 8
};

// Tasks that share a worker, and so take turns.
typedef struct {
    Task *next, *end;
    int device;
    Worker **worker;
    const char *step; // that the worker is on; NULL when it is idle
    double asked_at;
    bool has_context;
} Lane;

typedef struct {
    Survey *survey;
    Tasks *tasks;
    Crew crew;
    LIST_OF(Lane) lanes;
    Worker **workers; // one for each lane
    Aftermath aftermath;
} Schedule;

static void ask(Schedule *schedule, Lane *lane, const char *step, double patience) {
    if (!*lane->worker)
        *lane->worker = crew_start(&schedule->crew, lane->device, 0);
    double timeout = schedule->survey->request->timeout;
    worker_ask(*lane->worker, step, NULL, timeout > 0 ? timeout : patience > 0 ? patience : DEFAULT_PATIENCE);
    lane->step = step;
    lane->asked_at = os_seconds();
}

static const char *hang_key(const Check *check) {
    if (check && check->hang_key)
        return check->hang_key;
    return check && check->needs ? "plan.hung_in_library" : "plan.hung";
}

json_t *schedule_mishap(Arena *arena, const Worker *worker, WorkerState state, const char *id, int device) {
    Message message = message_with(state == WORKER_LOST   ? "plan.lost"
                                   : state == WORKER_HUNG ? hang_key(check_find(id))
                                                          : "plan.crashed",
                                   "fate=%s output=%s", worker_fate(worker),
                                   output_last_lines(arena, worker_output(worker), 4));
    return entry_new(id, state == WORKER_LOST ? STATUS_SKIP : STATUS_FAIL, device, &message);
}

static void gather(Arena *arena, const Worker *worker, const char *key, Strings *all) {
    Strings answered = json_get_strings(arena, worker_answer(worker), key);
    LIST_EACH (const char *, item, &answered)
        strings_add_once(arena, all, *item);
}

static json_t *entry_of(Schedule *schedule, const Lane *lane, WorkerState state) {
    Arena *arena = &schedule->survey->arena;
    const Worker *worker = *lane->worker;
    if (state == WORKER_IDLE) {
        gather(arena, worker, "mapped", &schedule->aftermath.mapped);
        gather(arena, worker, "kernels", &schedule->aftermath.kernels);
        return json_incref(json_object_get(worker_answer(worker), "entry"));
    }
    return schedule_mishap(arena, worker, state, lane->step, lane->device);
}

static void finish_step(Schedule *schedule, Lane *lane, WorkerState state) {
    json_t *json = entry_of(schedule, lane, state);
    Entry entry;
    bool valid = entry_from_json(json, &entry, NULL) && text_equal(entry.id, lane->step);
    bool closing = text_equal(lane->step, STEP_CLOSE);
    if (valid)
        json_object_set_new(json, "seconds", json_real(round((os_seconds() - lane->asked_at) * 1e3) / 1e3));
    if (closing && valid) {
        json_array_append(schedule->aftermath.closings, json);
    } else if (valid) {
        task_end(lane->next, json_incref(json));
    } else if (!closing) {
        Message garbled = message_with("plan.lost", "fate=%s", "its answer was garbled");
        task_skip(lane->next, &garbled);
    }
    // Optional means that it may be absent, not that it may be cut short.
    if (!closing && (state == WORKER_LOST || !valid))
        json_object_set_new(lane->next->entry, "required", json_true());
    // After a fault the context is spoiled for good, so what follows gets a new worker.
    if (closing || !valid || state != WORKER_IDLE || entry.status == STATUS_FAIL ||
        entry.status == STATUS_SKIP) {
        workers_stop(lane->worker, 1);
        lane->has_context = false;
    }
    lane->step = NULL;
    json_decref(json);
}

static bool has_room_for(const Schedule *schedule, const Lane *lane) {
    size_t working = 0;
    LIST_EACH (const Lane, other, &schedule->lanes)
        working += other != lane && other->has_context;
    return working < MOST_GPUS_AT_ONCE;
}

// False once the lane has nothing left to do.
static bool advance(Schedule *schedule, Lane *lane) {
    if (lane->step) {
        WorkerState state = worker_poll(*lane->worker);
        if (state == WORKER_BUSY)
            return true;
        finish_step(schedule, lane, state);
    }
    while (lane->next < lane->end && task_settle(schedule->tasks, lane->next) && lane->next->entry)
        lane->next++;
    const Check *check = lane->next < lane->end ? lane->next->check : NULL;
    // A card in exclusive mode admits one context, so ours goes before a program makes its own.
    if (lane->has_context && (!check || check->place != PLACE_GPU)) {
        ask(schedule, lane, STEP_CLOSE, 0);
    } else if (check && task_settle(schedule->tasks, lane->next) &&
               (check->place != PLACE_GPU || has_room_for(schedule, lane))) {
        lane->has_context = check->place == PLACE_GPU;
        ask(schedule, lane, check->id, check->patience);
    }
    return check || lane->step;
}

static void show_progress(const Schedule *schedule) {
    size_t done = 0;
    const char *activity = "";
    LIST_EACH (const Task, task, schedule->tasks)
        done += task->entry != NULL;
    LIST_EACH (const Lane, lane, &schedule->lanes)
        activity = lane->step ? lane->step : activity;
    schedule->survey->request->progress(activity, done, schedule->tasks->count);
}

static void lay_out_lanes(Schedule *schedule) {
    Arena *arena = &schedule->survey->arena;
    schedule->workers = arena_alloc(arena, schedule->tasks->count * sizeof(Worker *));
    Lane *lane = NULL;
    LIST_EACH (Task, task, schedule->tasks) {
        if (!lane || task->device == NO_DEVICE || task->device != lane->device) {
            lane = LIST_ADD(arena, &schedule->lanes);
            *lane = (Lane){.next = task,
                           .device = task->device,
                           .worker = &schedule->workers[schedule->lanes.count - 1]};
        }
        lane->end = task + 1;
    }
}

Aftermath schedule_run(Survey *survey, const Findings *findings, const Devices *devices, Tasks *tasks) {
    Schedule schedule = {.survey = survey,
                         .crew = crew_prepare(survey, findings, devices),
                         .tasks = tasks,
                         .aftermath.closings = json_array()};
    // GPUs that are measured side by side share the host's memory and links, and slow each other.
    bool in_turn = false;
    LIST_EACH (const Task, task, tasks)
        in_turn |= task->check->suite == SUITE_BENCH;
    if (in_turn)
        survey_settle(survey);
    lay_out_lanes(&schedule);
    for (bool busy = true; busy && !os_interrupted();) {
        workers_wait(schedule.workers, schedule.lanes.count);
        busy = false;
        LIST_EACH (Lane, lane, &schedule.lanes)
            if (!(busy && in_turn))
                busy |= advance(&schedule, lane);
        show_progress(&schedule);
    }
    workers_stop(schedule.workers, schedule.lanes.count);
    crew_release(&schedule.crew);
    Message interrupted = message_of("plan.interrupted");
    LIST_EACH (Task, task, tasks)
        if (!task->entry)
            task_skip(task, &interrupted);
    return schedule.aftermath;
}
