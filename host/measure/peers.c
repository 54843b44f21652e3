// What takes several GPUs: copies between every pair, and all host links at once. Neither gets a floor, since
// both depend on how the machine is wired.
#include "base/json.h"
#include "gpu/buffer.h"
#include "gpu/copy.h"
#include "gpu/peer.h"
#include "gpu/together.h"
#include "measure/judge.h"
#include "os/affinity.h"

// Sixteen GPUs then stay within 1 GiB of host memory.
static const size_t COPY_SIZE = 24 * MIB;

typedef struct {
    Gpu *gpus;
    size_t count;
    size_t copy_size; // that suits the smallest
} Group;

static bool open_all(CheckRun *run, Group *group) {
    for (size_t i = 0; i < group->count; i++) {
        Gpu *gpu = &group->gpus[i];
        *gpu = (Gpu){.nv = run->gpu->nv,
                     .index = device_from_json(json_array_get(run->job->devices, i)).index,
                     .beat = run->gpu->beat,
                     .effort = &EFFORT_QUICK};
        if (!gpu_open(gpu))
            return false;
        group->copy_size = copy_size_for(gpu, group->copy_size);
    }
    return true;
}

// Hands the first GPU's setback, if any had one, to the check.
static bool with_all_gpus(CheckRun *run, bool (*work)(CheckRun *run, const Group *group)) {
    size_t count = json_array_size(run->job->devices);
    Group group = {arena_alloc(run->arena, count * sizeof(Gpu)), count, COPY_SIZE};
    bool finished = open_all(run, &group) && work(run, &group);
    for (int closing = 0; closing <= 1; closing++) {
        for (Gpu *gpu = group.gpus; gpu < group.gpus + count; gpu++) {
            if (closing && gpu->context)
                finished &= gpu_use(gpu) && gpu_close(gpu);
            if (gpu->setback.message.key && !run->gpu->setback.message.key)
                run->gpu->setback = gpu->setback;
        }
    }
    return finished;
}

static bool measure_pair(CheckRun *run, const Peer *from, const Peer *to, unsigned char *returned,
                         size_t *direct_pairs, Text *matrix) {
    Rates rates;
    bool direct = false;
    if (!peer_measure(from, to, returned, &direct, &rates)) {
        Message *why = &from->gpu->setback.message;
        if (direct && text_starts_with(why->key, "mismatch."))
            *why = message_around("peers.corrupt", "seen", why);
        return false;
    }
    const char *name = arena_format(run->arena, "gpu%d_to_gpu%d", from->gpu->index, to->gpu->index);
    json_object_set_new(figure_record(run, &(Figure){.name = name, .unit = "GB/s", .rates = &rates}),
                        "direct", json_boolean(direct));
    text_add_format(matrix, " %6s%c", check_number(run, rates_median(&rates)), direct ? ' ' : '*');
    *direct_pairs += direct;
    return true;
}

static bool measure_pairs(CheckRun *run, const Group *group) {
    Peer *peers = arena_alloc(run->arena, group->count * sizeof *peers);
    unsigned char *returned = buffer_pageable(group->gpus, group->copy_size);
    bool measured = returned != NULL;
    for (size_t i = 0; measured && i < group->count; i++)
        measured = peer_prepare(&group->gpus[i], group->copy_size, run->job->seed, &peers[i]);
    Text matrix = {0};
    size_t direct = 0, pairs = group->count * (group->count - 1);
    text_add(&matrix, "   ");
    for (size_t to = 0; to < group->count; to++)
        text_add_format(&matrix, " %6d ", group->gpus[to].index);
    for (size_t from = 0; measured && from < group->count; from++) {
        text_add_format(&matrix, "\n%2d:", group->gpus[from].index);
        for (size_t to = 0; measured && to < group->count; to++)
            if (to == from)
                text_add_format(&matrix, " %6s ", "-");
            else
                measured = measure_pair(run, &peers[from], &peers[to], returned, &direct, &matrix);
    }
    Message message = message_with("peers.pass", "staged=%s none_direct=%s matrix=%s",
                                   direct < pairs ? "yes" : "", direct ? "" : "yes", text_string(&matrix));
    text_free(&matrix);
    return measured && check_pass(run, message);
}

static bool measure_links(CheckRun *run, const Group *group, CopyRoute route, Rates *rates) {
    Copy *copies = arena_alloc(run->arena, group->count * sizeof *copies);
    Part *parts = arena_alloc(run->arena, group->count * sizeof *parts);
    size_t *marks = arena_alloc(run->arena, group->count * sizeof *marks);
    for (size_t i = 0; i < group->count; i++) {
        Gpu *gpu = &group->gpus[i];
        marks[i] = gpu_mark(gpu);
        os_run_on_cpus(
            json_get_text(device_from_json(json_array_get(run->job->devices, i)).properties, "local_cpus"));
        if (!(gpu_use(gpu) && copy_prepare(gpu, route, group->copy_size, run->job->seed + i, &copies[i])))
            return false;
        parts[i] = (Part){gpu, gpu->stream, copy_operation(&copies[i]), NULL};
    }
    bool measured = together_measure(parts, group->count, rates);
    for (size_t i = 0; measured && i < group->count; i++)
        measured = gpu_use(&group->gpus[i]) && gpu_release(&group->gpus[i], marks[i]);
    return measured;
}

static bool measure_all_links(CheckRun *run, const Group *group) {
    Rates up, down;
    if (!(measure_links(run, group, COPY_UP_PINNED, &up) &&
          measure_links(run, group, COPY_DOWN_PINNED, &down)))
        return false;
    const char *to_device = check_metric(run, "to_device", "GB/s", &up);
    return check_pass(run, message_with("peers.all_links", "count=%zu up=%s down=%s", group->count, to_device,
                                        check_metric(run, "from_device", "GB/s", &down)));
}

static bool run_peers(CheckRun *run) {
    return with_all_gpus(run, measure_pairs);
}

static bool run_all_links(CheckRun *run) {
    return with_all_gpus(run, measure_all_links);
}

const Check bench_peers = {
    .id = "bandwidth.peer",
    .title = "with several GPUs: verified copies between every pair",
    .suite = SUITE_BENCH,
    .place = PLACE_ALL_GPUS,
    .required = true,
    .after = "kernel.copy",
    .patience = 60,
    .hang_key = "peers.hung",
    .run = run_peers,
};

const Check bench_all_links = {
    .id = "bandwidth.all_links",
    .title = "with several GPUs: all their links to the host at once",
    .suite = SUITE_BENCH,
    .place = PLACE_ALL_GPUS,
    .required = true,
    .after = "kernel.copy",
    .patience = 60,
    .run = run_all_links,
};
