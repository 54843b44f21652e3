#include "plan/quick.h"

#include "base/json.h"
#include "os/clock.h"
#include "os/console.h"
#include "os/system.h"
#include "plan/plan.h"
#include "plan/steps.h"
#include "plan/table.h"
#include "run/service.h"

#include <math.h>

static const char DEADLINE_ID[] = "env.deadline";
// The end of the time is for stopping the GPUs' workers, so that what they found is not lost.
static const double LONGEST_GRACE = 8, GRACE_SHARE = 0.25;

void quick_spare_busy(Survey *survey, Findings *findings) {
    survey_settle(survey);
    LIST_EACH (const Device, device, &survey->evidence.devices) {
        int percent = json_get_int(device->properties, "busy_percent", 0);
        // A job that is loading its data still owns the card. A desktop's programs merely hold contexts.
        bool is_held = json_get_int(device->properties, "processes", 0) > 0 &&
                       !json_get_flag(device->properties, "kernel_time_limit");
        if (percent >= DEVICE_BUSY_PERCENT || is_held)
            *LIST_ADD(&survey->arena, findings) =
                (Finding){"device.busy", STATUS_SKIP, device->index, COMPONENT_BIT(COMPONENT_DRIVER),
                          message_with("quick.busy", "percent=%d", percent)};
    }
}

static void tell_progress(const char *activity, size_t done, size_t total) {
    static char told[128];
    (void)done, (void)total;
    if (*activity && !text_equal(activity, told))
        service_tell(json_pack("{s:s}", "activity", activity));
    snprintf(told, sizeof told, "%s", activity);
    if (service_is_dismissed())
        os_interrupt();
}

// Before the last workers are stopped, which takes seconds for each that is stuck.
static void tell_result(void *result, Survey *survey, const Findings *findings, const Devices *devices) {
    (void)survey, (void)findings, (void)devices;
    service_tell(json_pack("{s:O}", "result", ((const Result *)result)->document));
}

static Strings without_slow_parts(Arena *arena, const Strings *skipped) {
    Strings skip = strings_split(arena, "toolkit,python", ',');
    for (size_t i = 0; check_at(i); i++)
        if (check_at(i)->needs & (COMPONENT_BIT(COMPONENT_NVCC) | COMPONENT_BIT(COMPONENT_NVRTC)))
            strings_add(arena, &skip, check_at(i)->id);
    LIST_EACH (const char *, term, skipped)
        strings_add(arena, &skip, *term);
    return skip;
}

bool quick_serve(Arena *arena, const Request *request, Error *error) {
    Request quick = *request;
    quick.is_quick = true;
    quick.progress = tell_progress;
    quick.selection.skip = without_slow_parts(arena, &request->selection.skip);
    Result result = {0};
    bool usable = plan_check_then(&quick, &(Sequel){.run = tell_result, .context = &result}, &result, error);
    if (usable)
        tell_result(&result, NULL, NULL, NULL);
    result_free(&result);
    return usable;
}

typedef struct {
    Arena arena;
    Worker *worker;
    WorkerState state;
    const char *activity;
    json_t *document; // the worker's result, once it has one
    bool is_overdue;
} Watch;

static void take_news(Watch *watch) {
    json_t *news = worker_take_news(watch->worker), *item = NULL;
    size_t index = 0;
    json_array_foreach (news, index, item) {
        if (json_object_get(item, "activity"))
            watch->activity = arena_copy(&watch->arena, json_get_text(item, "activity"));
        else if (!watch->document)
            watch->document = json_incref(json_object_get(item, "result"));
    }
    json_decref(news);
}

static void await(Watch *watch, double deadline) {
    double end = os_seconds() + deadline, grace = fmin(deadline * GRACE_SHARE, LONGEST_GRACE);
    bool is_dismissed = false;
    do {
        workers_wait_at_most(&watch->worker, 1, end - os_seconds());
        watch->state = worker_poll(watch->worker);
        take_news(watch);
        if (!is_dismissed && (os_interrupted() || os_seconds() > end - grace)) {
            is_dismissed = true;
            watch->is_overdue = !watch->document && !os_interrupted();
            end = fmin(end, os_seconds() + grace);
            worker_dismiss(watch->worker);
        }
    } while (watch->state == WORKER_BUSY && os_seconds() < end);
}

static void add_gap(Result *result, const char *id, Message why) {
    json_t *entry = entry_new(id, STATUS_SKIP, NO_DEVICE, &why);
    json_object_set_new(entry, "required", json_true());
    result_apply(result, EVENT_CHECK, entry, NULL);
}

// The worker knows only that it was told to stop.
static void blame_the_deadline(json_t *checks) {
    size_t index = 0;
    json_t *entry = NULL;
    json_array_foreach (checks, index, entry) {
        Message why = message_with("plan.blocked", "cause=%s", DEADLINE_ID);
        if (!text_equal(json_get_text(json_object_get(entry, "message"), "key"), "plan.interrupted"))
            continue;
        json_object_update_new(entry, entry_new(json_get_text(entry, "id"), STATUS_SKIP,
                                                json_get_int(entry, "device", NO_DEVICE), &why));
        json_set_text(entry, "cause", DEADLINE_ID);
    }
}

static void make_result(Watch *watch, const Request *request, double deadline, Result *result) {
    json_t *opening = plan_opening(&watch->arena, request);
    if (watch->is_overdue)
        blame_the_deadline(json_object_get(watch->document, "checks"));
    if (watch->document) {
        result_adopt(result, watch->document, NULL);
        // As the user gave it.
        json_object_set(result->document, "selection", json_object_get(opening, "selection"));
        json_decref(opening);
    } else {
        json_object_set_new(opening, "simulated", json_boolean(request->profile));
        result_apply(result, EVENT_START, opening, NULL);
    }
    if (watch->is_overdue)
        add_gap(result, DEADLINE_ID,
                message_with("quick.overdue", "seconds=%g activity=%s", deadline, watch->activity));
    else if (!watch->document)
        add_gap(result, "env.survey",
                os_interrupted() ? message_of("plan.interrupted")
                                 : message_with("plan.lost", "fate=%s", worker_fate(watch->worker)));
}

bool plan_quick(const Request *request, const Strings *line, double deadline, Result *result, Error *error) {
    double started = os_seconds();
    Watch watch = {.activity = ""};
    Environment environment = os_environment(&watch.arena);
    json_t *words = json_array();
    LIST_EACH (const char *, word, line)
        json_array_append_new(words, json_from_bytes(*word));
    watch.worker = worker_start(&(Job){.device = NO_DEVICE}, &environment);
    worker_ask(watch.worker, STEP_QUICK, words, INFINITY);
    await(&watch, deadline - (os_seconds() - started));
    const char *refusal = json_to_bytes(&watch.arena, json_object_get(worker_answer(watch.worker), "error"));
    if (refusal) {
        error_set(error, "%s", refusal);
    } else {
        make_result(&watch, request, deadline, result);
        result_apply(result, EVENT_END,
                     json_pack("{s:b, s:f, s:b}", "quick", true, "seconds",
                               round((os_seconds() - started) * 1e3) / 1e3, "interrupted", os_interrupted()),
                     NULL);
    }
    workers_stop(&watch.worker, 1);
    arena_free(&watch.arena);
    return !refusal;
}
