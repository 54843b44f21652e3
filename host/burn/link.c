// Copies to and from the host, and to the next GPU, while this one computes. A riser or a contact that passes
// on an idle card can fail when the card draws its full current.
#include "burn/load.h"
#include "burn/tally.h"
#include "gpu/buffer.h"
#include "gpu/copy.h"
#include "gpu/peer.h"
#include "result/entry.h"

#include <math.h>

// A step's copies and its load then take about as long as each other.
static const size_t COPY_SIZE = 64 * MIB;
// On a card with little free memory they are smaller, and leave most of it to the load.
static const size_t SHARE_OF_FREE = 8;
static const double LOAD_SECONDS = 0.01;

typedef enum {
    WAY_UP,
    WAY_DOWN,
    WAY_PEER,
    WAY_COUNT,
} WayKind;

typedef struct {
    Operation operation;
    CUstream stream;
    CUevent started, finished;
} Way;

typedef struct {
    Load load;
    Copy copies[WAY_PEER];
    Way ways[WAY_COUNT];
    Gpu other;
    Peer sender, receiver;
    PeerCopy peer_copy;
    bool has_peer, is_direct;
    // Over all visits:
    double gigabytes[WAY_COUNT], seconds[WAY_COUNT];
    Message peer_obstacle;
} Link;

static bool open_way(Gpu *gpu, Way *way) {
    return gpu_new_stream(gpu, &way->stream) && gpu_new_event(gpu, &way->started) &&
           gpu_new_event(gpu, &way->finished);
}

// Trouble on the other GPU is that one's worker's to report. This one goes on without it.
static bool drop_peer(Gpu *gpu, Link *link) {
    if (link->other.context) {
        gpu_use(&link->other);
        gpu_close(&link->other);
    }
    if (link->other.setback.message.key)
        link->peer_obstacle = link->other.setback.message;
    link->has_peer = false;
    return gpu_use(gpu);
}

static bool open_peer(Burn *burn, Link *link, size_t size) {
    Gpu *gpu = burn->gpu;
    Way *way = &link->ways[WAY_PEER];
    link->other = (Gpu){.nv = gpu->nv, .index = burn_visit(burn)->peer, .beat = gpu->beat};
    link->has_peer = false;
    if (link->other.index == NO_DEVICE)
        return true;
    if (!(gpu_open(&link->other) && peer_prepare(&link->other, size, burn->seed, &link->receiver)))
        return drop_peer(gpu, link);
    link->has_peer = peer_prepare(gpu, size, burn->seed, &link->sender) && open_way(gpu, way) &&
                     peer_connect(gpu, &link->other, &link->is_direct);
    link->peer_copy = (PeerCopy){&link->sender, &link->receiver, buffer_pageable(gpu, size), way->stream};
    way->operation = peer_operation(&link->peer_copy);
    return link->has_peer && link->peer_copy.returned;
}

static void close_link(Burn *burn) {
    Link *link = burn->state;
    load_close(&link->load);
    drop_peer(burn->gpu, link);
}

static bool open_link(Burn *burn) {
    Link *link = burn->state;
    Gpu *gpu = burn->gpu;
    size_t free_bytes = 0;
    if (!buffer_free_bytes(gpu, &free_bytes))
        return false;
    size_t size =
        copy_size_for(gpu, MIN_OF(COPY_SIZE, MAX_OF(free_bytes / SHARE_OF_FREE / MIB, 1) * MIB / 2));
    for (WayKind kind = 0; kind < WAY_PEER; kind++) {
        Copy *copy = &link->copies[kind];
        if (!(open_way(gpu, &link->ways[kind]) &&
              copy_prepare(gpu, kind == WAY_UP ? COPY_UP_PINNED : COPY_DOWN_PINNED, size, burn->seed, copy)))
            return false;
        copy->stream = link->ways[kind].stream;
        link->ways[kind].operation = copy_operation(copy);
    }
    if (!load_open(burn, MIN_OF(burn->step_seconds, LOAD_SECONDS), &link->load))
        return false;
    bool opened = open_peer(burn, link, size);
    if (!opened)
        close_link(burn);
    return opened;
}

static bool start_copy(Gpu *gpu, const Way *way) {
    return DRIVER_CALL(gpu, cuEventRecord, way->started, way->stream) &&
           way->operation.queue(gpu, way->operation.context) &&
           DRIVER_CALL(gpu, cuEventRecord, way->finished, way->stream);
}

// A direct copy that is damaged points to the mainboard's settings, not to a card.
static void explain_peer_mismatch(Burn *burn) {
    Message *why = &burn->gpu->setback.message;
    if (!text_starts_with(why->key, "mismatch."))
        return;
    burn_mismatch(burn, 1, message_around("peers.corrupt", "seen", why));
    why->key = NULL;
}

// Without direct access the copy crosses both cards' links and rests in the other's memory, so it accuses
// neither. Each card's own copies do. And if the other card has gone, that is for its own worker to say.
static bool give_up_on_peer(Burn *burn, Link *link) {
    Gpu *gpu = burn->gpu;
    Message *why = &gpu->setback.message;
    if (text_starts_with(why->key, "mismatch."))
        burn_finding(burn, "burn.link.peer", STATUS_WARN, message_around("link.peer_damaged", "seen", why));
    else
        link->peer_obstacle = *why;
    why->key = NULL;
    return drop_peer(gpu, link) && gpu_finish(gpu);
}

static bool finish_copy(Burn *burn, Link *link, WayKind kind) {
    Gpu *gpu = burn->gpu;
    const Way *way = &link->ways[kind];
    float milliseconds = NAN;
    if (!(DRIVER_CALL(gpu, cuStreamSynchronize, way->stream) &&
          DRIVER_CALL(gpu, cuEventElapsedTime, &milliseconds, way->started, way->finished)))
        return kind == WAY_PEER && give_up_on_peer(burn, link);
    if (!way->operation.verify(gpu, way->operation.context)) {
        if (!gpu->setback.message.key)
            return drop_peer(gpu, link);
        if (kind == WAY_PEER && !link->is_direct)
            return give_up_on_peer(burn, link);
        if (kind == WAY_PEER && burn_mismatches(burn) == 0)
            explain_peer_mismatch(burn);
        return !gpu->setback.message.key || tally_adopt_mismatch(burn);
    }
    burn_verified(burn, way->operation.work, milliseconds / 1e3);
    if (!burn->repeating) {
        link->gigabytes[kind] += way->operation.work;
        link->seconds[kind] += milliseconds / 1e3;
    }
    return timing_is_possible(gpu, milliseconds);
}

static bool poison_all(Gpu *gpu, Link *link) {
    const Operation *to_peer = &link->ways[WAY_PEER].operation;
    if (link->has_peer && !to_peer->poison(gpu, to_peer->context) && !drop_peer(gpu, link))
        return false;
    for (WayKind kind = 0; kind < WAY_PEER; kind++)
        if (!link->ways[kind].operation.poison(gpu, link->ways[kind].operation.context))
            return false;
    return gpu_finish(gpu);
}

static bool step_link(Burn *burn) {
    Link *link = burn->state;
    bool sound = poison_all(burn->gpu, link);
    WayKind count = link->has_peer ? WAY_COUNT : WAY_PEER;
    for (WayKind kind = 0; sound && kind < count; kind++)
        sound = start_copy(burn->gpu, &link->ways[kind]);
    sound = sound && load_step(burn, &link->load);
    for (WayKind kind = 0; sound && kind < count; kind++)
        sound = finish_copy(burn, link, kind);
    burn->enough |= link->load.work > 0 || burn_mismatches(burn);
    return sound;
}

static const char *add_rate(Burn *burn, json_t *metrics, const char *name, WayKind kind) {
    const Link *link = burn->state;
    double rate = link->gigabytes[kind] / link->seconds[kind];
    return isfinite(rate) ? check_number(burn->run, metrics_add(metrics, name, "GB/s", &rate, 1)) : "";
}

static void conclude_link(Burn *burn) {
    const Link *link = burn->state;
    CheckRun *run = burn->run;
    const char *up = add_rate(burn, run->metrics, "to_device", WAY_UP),
               *down = add_rate(burn, run->metrics, "from_device", WAY_DOWN),
               *peer = add_rate(burn, run->metrics, "to_peer", WAY_PEER);
    double total = link->gigabytes[WAY_UP] + link->gigabytes[WAY_DOWN] + link->gigabytes[WAY_PEER];
    check_pass(run, message_with("link.under_load", "gigabytes=%s up=%s down=%s peer=%s",
                                 check_number(run, total), up, down, peer));
    if (link->peer_obstacle.key)
        burn_finding(burn, "burn.link.peer", STATUS_SKIP,
                     *peer ? message_around("link.peer_cut", "why", &link->peer_obstacle)
                           : message_around("link.no_peer", "why", &link->peer_obstacle));
}

const Workload burn_link = {
    .id = "burn.link",
    .title = "verified copies to the host and to other GPUs, under load",
    .share = 8,
    .unit = "GB/s",
    .takes_load = true,
    .state_size = sizeof(Link),
    .open = open_link,
    .step = step_link,
    .close = close_link,
    .conclude = conclude_link,
};
