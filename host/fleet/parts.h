// What the files of fleet/ share. fleet.c calls the steps in the order in which they stand here.
#pragma once

#include "fleet/fleet.h"
#include "fleet/report.h"

// The components whose versions are compared.
#define STACK_COMPONENTS                                                                                     \
    { COMPONENT_DRIVER, COMPONENT_RUNTIME, COMPONENT_CUBLAS, COMPONENT_CUDNN }

// One card of a node, over all of the node's reports.
typedef struct {
    const Card *newest;
    const Card *measured[GAUGE_COUNT]; // the newest that has this reading; or NULL
} NodeGpu;

typedef struct {
    const char *name;
    bool is_expected;
    LIST_OF(const Report *) reports; // those that count, newest first. None for a node that never reported
    LIST_OF(const Report *) replaced;
    LIST_OF(NodeGpu) gpus;
    const char *stack[COMPONENT_COUNT]; // as in a Report
    bool differs[COMPONENT_COUNT];      // from what most nodes have
    json_t *findings;                   // {"id", "status"} of each entry that names the node
} Node;

typedef LIST_OF(Node *) Nodes;

typedef struct {
    Arena arena;
    ReportReader reader;
    LIST_OF(Report) reports;
    Strings expected;
    json_t *refused;     // {"path", "error"} of each file that could not be used
    Strings passed_over; // the paths of results that are about other results
    bool is_simulated;
    Nodes nodes; // by name
    Result *result;
    json_t *summary; // the result's "fleet"
} Fleet;

// gather.c: reads the files and the expected nodes.
bool fleet_gather(Fleet *fleet, const FleetRequest *request, Error *error);
// nodes.c: sorts the reports into nodes, and settles which of them count.
void fleet_make_nodes(Fleet *fleet);
// The rest add the entries: findings.c, stacks.c, counts.c and lag.c.
void fleet_judge_runs(Fleet *fleet);
void fleet_judge_stacks(Fleet *fleet);
void fleet_judge_counts(Fleet *fleet);
void fleet_judge_speeds(Fleet *fleet);
void fleet_judge_files(Fleet *fleet);

// findings.c: notes the entry on each of the nodes, and names them in it.
void fleet_mark(json_t *entry, const Nodes *nodes);
// Takes over `entry`.
void fleet_record(Fleet *fleet, json_t *entry);
// As a list of hosts.
const char *fleet_names(Fleet *fleet, const Nodes *nodes);
