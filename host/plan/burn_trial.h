// What the files of plan/burn*.c share. A trial is one burn-in. It has one round, or with --each one for each
// GPU, and a round has a lane for each of its GPUs.
#pragma once

#include "burn/health.h"
#include "burn/workload.h"
#include "plan/burn.h"
#include "plan/crew.h"
#include "result/journal.h"

typedef struct {
    const Request *request;
    const BurnOptions *options;
    Result *result;
    Arena arena;
    LIST_OF(const Workload *) workloads; // that are to run
    Selection selection;                 // with each phase's id in full
    Components withheld;                 // by --skip
    Crew crew;
    double began;
    bool has_error; // a GPU has failed

    Journal journal;
    const char *journal_path, *marker_path;
    OsLog *marker;
} Trial;

typedef struct {
    const Device *device;
    Worker **worker;
    size_t slot;         // the one that it is on, or waits for
    const char *step;    // the id of what its worker is doing; NULL when that is idle
    double heard_at;     // the last news
    double dismissed_at; // 0 unless it has been told to stop
    Message why_stopped; // has a key unless the lane may still complete
    bool has_ended;
    json_t *progress; // the last of this visit
    double earlier_errors;
    Health health;
    int missed_temperatures; // in a row
    bool was_unwatched;      // too many were missed
} BurnLane;

typedef struct {
    Trial *trial;
    BurnLane *lanes;
    size_t count;
    Worker **workers; // one for each lane, and then NVML's
    double began, next_sample, asked_at;
    bool is_reading;
    int monitors_lost;
} Round;

// burn_record.c. Each takes over its entry.
double trial_seconds(const Trial *trial);
// Replaces an earlier entry of the same id and GPU. A new warning or failure is announced at once.
void trial_record(Trial *trial, json_t *entry);
void trial_skip(Trial *trial, const char *id, int device, Message why, bool required);
void trial_announce(Trial *trial, json_t *entry);
// Brings the journal and the view up to date.
void trial_publish(Trial *trial);

// burn_journal.c
bool trial_can_journal(const BurnOptions *options, Error *error);
// First mentions any earlier run that never ended.
void trial_open_journal(Trial *trial);
void trial_write_journal(Trial *trial);
void trial_close_journal(Trial *trial);

// burn_round.c
void round_run(Trial *trial, const Device *devices, size_t count);
// How often a run of this length goes through its phases.
size_t burn_cycles(double seconds);

// burn_monitor.c
// Takes the readings from before the load.
void monitor_start(Round *round);
// Takes a sample when one is due. Gives the seconds until the next.
double monitor_poll(Round *round);
// Takes the last sample, and records each GPU's health.
void monitor_finish(Round *round);
