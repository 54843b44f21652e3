// The entries about the nodes' own verdicts, and about the files.
#include "fleet/parts.h"

#include "base/hostlist.h"
#include "base/json.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_FILES_NAMED = 10,
    LONGEST_LIST = 400
};

typedef struct {
    const Problem *problem;
    const Report *report;
    Node *node;
    size_t rank; // keeps the nodes in their order
} Occurrence;

const char *fleet_names(Fleet *fleet, const Nodes *nodes) {
    Strings names = {0};
    LIST_EACH (Node *, node, nodes)
        *LIST_ADD(&fleet->arena, &names) = (*node)->name;
    // A message would cut a long list anywhere, even within its brackets. The table has every node.
    const char *list = hostlist_fold(&fleet->arena, &names);
    while (strlen(list) > LONGEST_LIST && names.count > 1) {
        names.count /= 2;
        list = hostlist_fold(&fleet->arena, &names);
    }
    return names.count < nodes->count ? arena_format(&fleet->arena, "%s,...", list) : list;
}

void fleet_mark(json_t *entry, const Nodes *nodes) {
    json_t *names = json_array(), *mark = json_pack("{s:O, s:O}", "id", json_object_get(entry, "id"),
                                                    "status", json_object_get(entry, "status"));
    LIST_EACH (Node *, node, nodes) {
        json_t *findings = (*node)->findings;
        json_array_append_new(names, json_text((*node)->name));
        if (!json_equal(json_array_get(findings, json_array_size(findings) - 1), mark))
            json_array_append(findings, mark);
    }
    json_decref(mark);
    json_object_set_new(entry, "nodes", names);
}

void fleet_record(Fleet *fleet, json_t *entry) {
    result_apply(fleet->result, EVENT_CHECK, entry, NULL);
}

static void record_note(Fleet *fleet, const char *id, Status status, Message message) {
    fleet_record(fleet, entry_new(id, status, NO_DEVICE, &message));
}

static json_t *required(json_t *entry) {
    json_object_set_new(entry, "required", json_true());
    return entry;
}

// What keeps the fleet from passing, though nothing failed. Nothing is recorded for no nodes.
static void record_gap(Fleet *fleet, const char *id, Message message, const Nodes *nodes) {
    if (nodes->count == 0)
        return;
    message_add(&message, "nodes", fleet_names(fleet, nodes));
    json_t *entry = required(entry_new(id, STATUS_SKIP, NO_DEVICE, &message));
    fleet_mark(entry, nodes);
    fleet_record(fleet, entry);
}

static int compare_kinds(const Occurrence *first, const Occurrence *second) {
    int order = (int)second->problem->status - (int)first->problem->status;
    return order ? order : strcmp(first->problem->id, second->problem->id);
}

static int worst_first(const void *a, const void *b) {
    const Occurrence *first = a, *second = b;
    int order = compare_kinds(first, second);
    return order ? order : first->rank < second->rank ? -1 : 1;
}

// In the words of the first node that has it.
static void record_problem(Fleet *fleet, const Occurrence *first, const Nodes *nodes) {
    static const char *const groups[STATUS_COUNT] = {
        [STATUS_SKIP] = "incomplete", [STATUS_WARN] = "warned", [STATUS_FAIL] = "failed"};
    Arena *arena = &fleet->arena;
    const Problem *problem = first->problem;
    Message fallback = message_of("fleet.failed");
    json_t *entry = entry_new(arena_format(arena, "fleet.%s.%s", groups[problem->status], problem->id),
                              problem->status, NO_DEVICE, &fallback);
    json_object_set_new(entry, "summary", json_text(problem->summary));
    if (*problem->fix || problem->status == STATUS_SKIP)
        json_object_del(entry, "fix");
    json_set_text(entry, "fix", problem->fix);
    if (json_is_object(problem->message))
        json_object_set_new(entry, "message", json_deep_copy(problem->message));
    Message where = message_with(
        nodes->count > 1 ? "fleet.on_nodes" : "fleet.on_node", "count=%zu node=%s gpu=%s path=%s",
        nodes->count, first->node->name,
        problem->device == NO_DEVICE ? "" : arena_format(arena, "%d", problem->device), first->report->path);
    message_add(&where, "nodes", fleet_names(fleet, nodes));
    entry_add_note(entry, &where);
    fleet_mark(entry, nodes);
    fleet_record(fleet, problem->status == STATUS_SKIP ? required(entry) : entry);
}

static void record_problems(Fleet *fleet) {
    LIST_OF(Occurrence) all = {0};
    size_t rank = 0;
    LIST_EACH (Node *, node, &fleet->nodes)
        LIST_EACH (const Report *, report, &(*node)->reports)
            LIST_EACH (const Problem, problem, &(*report)->problems)
                *LIST_ADD(&fleet->arena, &all) = (Occurrence){problem, *report, *node, rank++};
    if (all.count)
        qsort(all.items, all.count, sizeof(Occurrence), worst_first);
    for (size_t first = 0, end = 0; first < all.count; first = end) {
        Nodes nodes = {0};
        for (; end < all.count && compare_kinds(&all.items[first], &all.items[end]) == 0; end++)
            if (end == first || all.items[end].node != all.items[end - 1].node)
                *LIST_ADD(&fleet->arena, &nodes) = all.items[end].node;
        record_problem(fleet, &all.items[first], &nodes);
    }
}

static bool has_run(const Node *node, const char *command) {
    LIST_EACH (const Report *, report, &node->reports)
        if (text_equal((*report)->command, command))
            return true;
    return false;
}

static bool is_tested(const Node *node) {
    return has_run(node, "check") || has_run(node, "bench") || has_run(node, "burn");
}

// A node that passed the check, and then died in the burn-in, has reported only in part.
static void record_absent_run(Fleet *fleet, const char *command) {
    Nodes without = {0};
    size_t with = 0;
    LIST_EACH (Node *, node, &fleet->nodes) {
        if (!(*node)->is_expected || !is_tested(*node))
            continue;
        if (has_run(*node, command))
            with++;
        else
            *LIST_ADD(&fleet->arena, &without) = *node;
    }
    if (with && with >= without.count)
        record_gap(fleet, arena_format(&fleet->arena, "fleet.missing.%s", command),
                   message_with("fleet.missing_run", "command=%s", command), &without);
}

static void record_attendance(Fleet *fleet) {
    Nodes silent = {0}, untested = {0};
    size_t expected = 0;
    LIST_EACH (Node *, node, &fleet->nodes) {
        expected += (*node)->is_expected;
        if (!is_tested(*node)) {
            Nodes *list = (*node)->reports.count ? &untested : &silent;
            *LIST_ADD(&fleet->arena, list) = *node;
        }
    }
    record_gap(fleet, "fleet.missing",
               message_with("fleet.missing", "count=%zu expected=%zu", silent.count, expected), &silent);
    record_gap(fleet, "fleet.untested", message_of("fleet.untested"), &untested);
    record_absent_run(fleet, "check");
    record_absent_run(fleet, "bench");
    record_absent_run(fleet, "burn");
    if (expected == 0)
        record_note(fleet, "fleet.missing", STATUS_SKIP, message_of("fleet.no_list"));
    else if (silent.count == 0)
        record_note(fleet, "fleet.missing", STATUS_PASS,
                    message_with("fleet.all_reported", "count=%zu", expected));
}

static void record_passes(Fleet *fleet) {
    size_t nodes = 0, gpus = 0;
    LIST_EACH (Node *, node, &fleet->nodes) {
        bool passed = is_tested(*node);
        LIST_EACH (const Report *, report, &(*node)->reports)
            passed &= (*report)->verdict == VERDICT_PASS;
        nodes += passed;
        gpus += passed ? (*node)->gpus.count : 0;
    }
    if (nodes)
        record_note(fleet, "fleet.passed", STATUS_PASS,
                    message_with("fleet.passed", "nodes=%zu gpus=%zu", nodes, gpus));
}

void fleet_judge_runs(Fleet *fleet) {
    record_problems(fleet);
    record_attendance(fleet);
    record_passes(fleet);
}

static void record_refused(Fleet *fleet) {
    size_t count = json_array_size(fleet->refused), named = MIN_OF(count, (size_t)MOST_FILES_NAMED);
    Strings errors = {0};
    for (size_t i = 0; i < named; i++)
        strings_add(&fleet->arena, &errors, json_get_text(json_array_get(fleet->refused, i), "error"));
    Message message = message_with("fleet.refused", "more=%s errors=%s",
                                   count > named ? arena_format(&fleet->arena, "%zu", count - named) : "",
                                   strings_join(&fleet->arena, &errors, "\n"));
    if (count)
        fleet_record(fleet, required(entry_new("fleet.refused", STATUS_SKIP, NO_DEVICE, &message)));
}

static void record_replaced(Fleet *fleet) {
    Nodes nodes = {0}, had_failed = {0};
    size_t count = 0;
    LIST_EACH (Node *, node, &fleet->nodes) {
        bool failed = false;
        LIST_EACH (const Report *, report, &(*node)->replaced)
            failed |= (*report)->verdict == VERDICT_FAIL;
        count += (*node)->replaced.count;
        if ((*node)->replaced.count)
            *LIST_ADD(&fleet->arena, &nodes) = *node;
        if (failed)
            *LIST_ADD(&fleet->arena, &had_failed) = *node;
    }
    if (count)
        record_note(fleet, "fleet.replaced", had_failed.count ? STATUS_WARN : STATUS_SKIP,
                    message_with(had_failed.count ? "fleet.replaced_failure" : "fleet.replaced",
                                 "count=%zu failed=%s nodes=%s", count, fleet_names(fleet, &had_failed),
                                 fleet_names(fleet, &nodes)));
}

void fleet_judge_files(Fleet *fleet) {
    size_t nameless = 0;
    LIST_EACH (const Report, report, &fleet->reports)
        nameless += !*report->host;
    record_refused(fleet);
    record_replaced(fleet);
    if (nameless)
        record_note(fleet, "fleet.nameless", STATUS_SKIP,
                    message_with("fleet.nameless", "count=%zu", nameless));
    if (fleet->passed_over.count)
        record_note(fleet, "fleet.passed_over", STATUS_SKIP,
                    message_with("fleet.passed_over", "paths=%s",
                                 strings_join(&fleet->arena, &fleet->passed_over, ", ")));
}
