#include "fleet/parts.h"

#include "base/json.h"
#include "os/clock.h"
#include "result/private_names.h"
#include "result/verdict.h"

static json_t *results_json(const Report *const *reports, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) {
        const Report *report = reports[i];
        json_t *json = json_pack("{s:s, s:s, s:s, s:o}", "command", report->command, "time", report->time,
                                 "verdict", verdict_name(report->verdict), "path", json_text(report->path));
        if (report->is_quick)
            json_object_set_new(json, "quick", json_true());
        if (*report->selection)
            json_object_set_new(json, "partial", json_true());
        json_array_append_new(list, json);
    }
    return list;
}

// How many of each name.
static json_t *gpus_json(const Node *node) {
    json_t *counts = json_object();
    LIST_EACH (const NodeGpu, gpu, &node->gpus)
        json_object_set_new(counts, gpu->newest->name,
                            json_integer(json_get_int(counts, gpu->newest->name, 0) + 1));
    return counts;
}

static json_t *stack_json(const Node *node) {
    static const Component components[] = STACK_COMPONENTS;
    json_t *stack = json_object();
    for (size_t i = 0; i < COUNT_OF(components); i++) {
        const char *version = node->stack[components[i]];
        if (!version || *version)
            json_object_set_new(stack, component_name(components[i]), json_text(version));
    }
    return stack;
}

static const char *state_of(const Node *node) {
    bool has[STATUS_COUNT] = {false};
    for (size_t i = 0; i < json_array_size(node->findings); i++)
        has[status_named(json_get_text(json_array_get(node->findings, i), "status"))] = true;
    return node->reports.count == 0 ? "MISSING"
           : has[STATUS_FAIL]       ? "FAIL"
           : has[STATUS_SKIP]       ? "INCOMPLETE"
           : has[STATUS_WARN]       ? "WARN"
                                    : "PASS";
}

static json_t *node_json(const Node *node) {
    json_t *json =
        json_pack("{s:o, s:s, s:o, s:o, s:O, s:o}", "name", json_text(node->name), "state", state_of(node),
                  "gpus", gpus_json(node), "stack", stack_json(node), "findings", node->findings, "results",
                  results_json(node->reports.items, node->reports.count));
    if (node->replaced.count)
        json_object_set_new(json, "replaced", results_json(node->replaced.items, node->replaced.count));
    return json;
}

static void judge(Fleet *fleet, bool strict) {
    result_apply(fleet->result, EVENT_START,
                 json_pack("{s:s, s:s, s:b, s:b}", "command", "fleet", "time", os_utc_time(&fleet->arena),
                           "simulated", fleet->is_simulated, "strict", strict),
                 NULL);
    json_t *nodes = json_array();
    fleet->summary = json_pack("{s:o, s:O}", "nodes", nodes, "refused", fleet->refused);
    fleet_make_nodes(fleet);
    fleet_judge_runs(fleet);
    fleet_judge_stacks(fleet);
    fleet_judge_counts(fleet);
    fleet_judge_speeds(fleet);
    fleet_judge_files(fleet);
    LIST_EACH (Node *, node, &fleet->nodes) {
        json_array_append_new(nodes, node_json(*node));
        json_decref((*node)->findings);
    }
    result_apply(fleet->result, EVENT_END, json_pack("{s:o}", "fleet", fleet->summary), NULL);
}

bool fleet_judge(const FleetRequest *request, Result *result, Error *error) {
    Fleet fleet = {.result = result, .refused = json_array()};
    fleet.reader.private_names = request->is_to_be_redacted ? json_object() : NULL;
    bool usable = fleet_gather(&fleet, request, error);
    if (usable)
        judge(&fleet, request->strict);
    if (usable && fleet.reader.private_names)
        json_object_set(result->document, NOTED_NAMES_KEY, fleet.reader.private_names);
    json_decref(fleet.refused);
    report_reader_free(&fleet.reader);
    arena_free(&fleet.arena);
    return usable;
}

bool fleet_used_all(const Result *result, Error *error) {
    const json_t *refused = json_object_get(json_object_get(result->document, "fleet"), "refused");
    size_t count = json_array_size(refused);
    const char *first = json_get_text(json_array_get(refused, 0), "error");
    return count == 0 || (count == 1 ? error_set(error, "%s", first)
                                     : error_set(error, "%s (the first of %zu such files)", first, count));
}
