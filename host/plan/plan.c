#include "plan/plan.h"

#include "base/json.h"
#include "os/clock.h"
#include "os/console.h"
#include "os/system.h"
#include "plan/crew.h"
#include "plan/devices.h"
#include "plan/expect.h"
#include "plan/installs.h"
#include "plan/quick.h"
#include "plan/schedule.h"

#include <math.h>

typedef struct {
    bool runs_checks, shows_all_findings, verifies_all_installs;
    Suite suite; // of the checks that it runs
    const Sequel *sequel;
} Scope;

typedef struct {
    const Request *request;
    Scope scope;
    Result *result;
    Survey survey;
    Checks checks;
    Devices devices; // those under test
    Findings findings;
    Tasks tasks;
} Plan;

json_t *plan_opening(Arena *arena, const Request *request) {
    OsHost host = os_host(arena);
    return json_pack("{s:s, s:s, s:{s:o, s:o, s:o, s:o}, s:I, s:b, s:{s:o, s:o}}", "command",
                     request->command, "time", os_utc_time(arena), "host", "name", json_text(host.name), "os",
                     json_text(host.os), "release", json_text(host.release), "architecture",
                     json_text(host.architecture), "seed", (json_int_t)request->seed, "strict",
                     request->strict, "selection", "only", json_from_strings(&request->selection.only),
                     "skip", json_from_strings(&request->selection.skip));
}

static void record_machine(Plan *plan) {
    static const char *const recorded[] = {"CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER", "CUDA_MODULE_LOADING",
                                           "CUDA_LAUNCH_BLOCKING", PRECISION_VARIABLES};
    const Survey *survey = &plan->survey;
    json_t *variables = json_object();
    for (size_t i = 0; i < COUNT_OF(recorded); i++) {
        const char *value = environment_get(&survey->inventory.request.environment, recorded[i]);
        if (value)
            json_object_set_new(variables, recorded[i], json_text(value));
    }
    // A made-up machine is labelled even when none of its libraries got as far as saying so.
    bool simulated = survey->simulated || plan->request->profile;
    result_apply(plan->result, EVENT_UPDATE,
                 json_pack("{s:b, s:o, s:o}", "simulated", simulated, "environment", variables, "stack",
                           survey_stack(survey)),
                 NULL);
    LIST_EACH (const Device, device, &plan->devices)
        result_apply(plan->result, EVENT_DEVICE,
                     json_incref(json_array_get(survey->devices, (size_t)device->index)), NULL);
}

static bool explains_a_skip(const Plan *plan, const Finding *finding) {
    LIST_EACH (const Task, task, &plan->tasks)
        if (text_equal(json_get_text(task->entry, "cause"), finding->id))
            return true;
    return false;
}

static bool is_subject(const Plan *plan, const char *id) {
    bool is_installs = id_within(id, "toolkit") || id_within(id, "runtime") || id_within(id, "cublas") ||
                       id_within(id, "cudnn");
    return plan->scope.suite == SUITE_CHECK || id_within(id, "driver") || id_within(id, "device") ||
           (plan->request->is_about_install && is_installs);
}

static bool is_shown(const Plan *plan, const Finding *finding) {
    bool on_our_device = finding->device == NO_DEVICE;
    LIST_EACH (const Device, device, &plan->devices)
        on_our_device |= device->index == finding->device;
    // A benchmark is about the card, and the libraries' findings matter only where they keep one from
    // running.
    if (!is_subject(plan, finding->id))
        return on_our_device && explains_a_skip(plan, finding);
    if (!plan->scope.shows_all_findings)
        return on_our_device && (text_equal(finding->id, "driver.init") ||
                                 (finding->blocks & COMPONENT_BIT(COMPONENT_DRIVER)));
    return on_our_device &&
           (selection_has(&plan->request->selection, finding->id) || explains_a_skip(plan, finding));
}

// What --only names is required, at least in part: otherwise a run of nothing but skips would pass. A rule of
// the doctor that finds nothing has no entry, and that is no gap.
static void require_the_named(Plan *plan) {
    LIST_EACH (const char *, term, &plan->request->selection.only) {
        bool has_entry = false, any_ran = false, has_check = false;
        LIST_EACH (const Entry, entry, &plan->result->entries) {
            has_entry |= id_within(entry->id, *term);
            any_ran |= id_within(entry->id, *term) && entry->status != STATUS_SKIP;
        }
        LIST_EACH (const Check *, check, &plan->checks)
            has_check |= id_within((*check)->id, *term);
        Message nothing = message_of("plan.nothing_ran");
        if (has_check && !has_entry)
            result_apply(plan->result, EVENT_CHECK, entry_new(*term, STATUS_SKIP, NO_DEVICE, &nothing), NULL);
        if (!any_ran)
            result_require(plan->result, *term);
    }
}

// Gives the entries of the GPUs that could not be closed.
static json_t *run_checks(Plan *plan) {
    Survey *survey = &plan->survey;
    plan->tasks = tasks_plan(&survey->arena, &plan->checks, &plan->devices, &plan->findings);
    tasks_admit_frameworks(&plan->tasks, &survey->inventory, &plan->findings, &plan->request->selection);
    Aftermath aftermath = schedule_run(survey, &plan->findings, &plan->devices, &plan->tasks);
    survey_refresh_readings(survey);
    strings_sort(&aftermath.mapped);
    result_apply(plan->result, EVENT_UPDATE,
                 json_pack("{s:o}", "mapped", json_from_strings(&aftermath.mapped)), NULL);
    if (aftermath.kernels.count)
        result_apply(plan->result, EVENT_UPDATE,
                     json_pack("{s:o}", "kernels", json_from_strings(&aftermath.kernels)), NULL);
    return aftermath.closings;
}

static void examine(Plan *plan) {
    plan->findings = doctor_diagnose(&plan->survey.arena, &plan->survey.evidence);
    if (plan->request->is_quick)
        quick_spare_busy(&plan->survey, &plan->findings);
    json_t *closings = plan->scope.runs_checks ? run_checks(plan) : NULL, *closing = NULL;
    LIST_EACH (const Finding, finding, &plan->findings)
        if (is_shown(plan, finding))
            result_apply(plan->result, EVENT_CHECK,
                         entry_new(finding->id, finding->status, finding->device, &finding->message), NULL);
    result_require(plan->result, ID_UNTRUSTED);
    if (plan->scope.verifies_all_installs)
        installs_verify(&plan->survey, &plan->findings, plan->result);
    expect_judge(&plan->survey, &plan->devices, plan->result);
    LIST_EACH (const Task, task, &plan->tasks)
        result_apply(plan->result, EVENT_CHECK, task->entry, NULL);
    size_t index = 0;
    json_array_foreach (closings, index, closing)
        result_apply(plan->result, EVENT_CHECK, json_incref(closing), NULL);
    json_decref(closings);
    if (plan->scope.runs_checks)
        require_the_named(plan);
}

static void record_obstacle(Plan *plan) {
    json_t *entry = entry_new("env.survey", STATUS_SKIP, NO_DEVICE, &plan->survey.obstacle);
    json_object_set_new(entry, "required", json_true());
    result_apply(plan->result, EVENT_CHECK, entry, NULL);
}

// No benchmark calls the Runtime, which is part of an install all the same.
static Checks with_runtime_checks(Arena *arena, const Checks *offered) {
    Checks checks = {0};
    size_t next = 0;
    for (size_t i = 0; check_at(i); i++) {
        bool is_offered = next < offered->count && offered->items[next] == check_at(i);
        next += is_offered;
        if (is_offered || id_within(check_at(i)->id, "runtime"))
            *LIST_ADD(arena, &checks) = check_at(i);
    }
    return checks;
}

static bool carry_out(const Request *request, Scope scope, Result *result, Error *error) {

    double started = os_seconds();
    Plan plan = {.request = request, .scope = scope, .result = result};
    Survey *survey = &plan.survey;
    result_apply(result, EVENT_START, plan_opening(&survey->arena, request), NULL);
    Checks offered = scope.runs_checks ? suite_checks(&survey->arena, scope.suite) : (Checks){0};
    if (request->is_about_install)
        offered = with_runtime_checks(&survey->arena, &offered);
    plan.checks = selection_checks(&survey->arena, &request->selection, &offered);
    Components wanted =
        selection_components(&request->selection, &plan.checks, is_subject(&plan, "toolkit")) |
        (request->is_about_install ? COMPONENT_BIT(COMPONENT_NVRTC) : 0) |
        (scope.sequel ? scope.sequel->wanted : 0);
    bool usable =
        selection_validate(&request->selection, &offered, error) &&
        expect_validate(&request->expectations, error) &&
        survey_take(survey, request, wanted | expect_components(&request->expectations), error) &&
        devices_choose(&survey->arena, &survey->evidence.devices, &request->devices, &plan.devices, error);
    if (usable) {
        record_machine(&plan);
        (survey->obstacle.key ? record_obstacle : examine)(&plan);
        if (scope.sequel && !survey->obstacle.key)
            scope.sequel->run(scope.sequel->context, survey, &plan.findings, &plan.devices);
    }
    survey_close(survey);
    result_apply(result, EVENT_END,
                 json_pack("{s:f, s:b}", "seconds", round((os_seconds() - started) * 1e3) / 1e3,
                           "interrupted", os_interrupted()),
                 NULL);
    return usable;
}

bool plan_check(const Request *request, Result *result, Error *error) {
    return plan_check_then(request, NULL, result, error);
}

bool plan_check_then(const Request *request, const Sequel *sequel, Result *result, Error *error) {
    return carry_out(request, (Scope){.runs_checks = true, .shows_all_findings = true, .sequel = sequel},
                     result, error);
}

bool plan_bench(const Request *request, Result *result, Error *error) {
    return carry_out(request, (Scope){.runs_checks = true, .shows_all_findings = true, .suite = SUITE_BENCH},
                     result, error);
}

bool plan_basics(const Request *request, const Sequel *sequel, Result *result, Error *error) {
    return carry_out(
        request,
        (Scope){.runs_checks = true, .shows_all_findings = true, .suite = SUITE_EVERY, .sequel = sequel},
        result, error);
}

bool plan_doctor(const Request *request, Result *result, Error *error) {
    return carry_out(request, (Scope){.shows_all_findings = true}, result, error);
}

bool plan_doctor_all(const Request *request, Result *result, Error *error) {
    return carry_out(request, (Scope){.shows_all_findings = true, .verifies_all_installs = true}, result,
                     error);
}

bool plan_info(const Request *request, Result *result, Error *error) {
    return carry_out(request, (Scope){0}, result, error);
}
