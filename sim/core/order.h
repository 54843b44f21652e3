// What is known to happen before what. Each piece of work has a number, from 1 in the order of the calls.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    SIM_MAX_STREAMS = 80
};

typedef struct {
    int stream;
    uint64_t number;
} SimTicket;

// A vector clock: for each stream, the last of its work that is sure to have finished.
typedef struct {
    uint64_t finished[SIM_MAX_STREAMS];
} SimOrder;

static inline bool sim_order_covers(const SimOrder *order, SimTicket ticket) {
    return order->finished[ticket.stream] >= ticket.number;
}

static inline void sim_order_merge(SimOrder *into, const SimOrder *other) {
    for (int i = 0; i < SIM_MAX_STREAMS; i++)
        if (into->finished[i] < other->finished[i])
            into->finished[i] = other->finished[i];
}
