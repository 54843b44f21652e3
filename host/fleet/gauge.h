// The figures by which a card is held against others of its model. A higher one is always better. Latencies
// and pageable copies are left out, since they measure the host.
#pragma once

typedef struct {
    const char *id, *metric;
    double margin; // a card lags only when it is at least this far below the median, as a share of that
    enum {
        GAUGE_CARD,
        GAUGE_LINK,
        GAUGE_CUBLAS,
        GAUGE_CUDNN,
    } subject;
} Gauge;

enum {
    GAUGE_COUNT = 29
};

extern const Gauge gauges[GAUGE_COUNT];

// Why a card may have been slow, as a set of bits.
enum {
    HELD_BY_POWER = 1,
    HELD_BY_HEAT = 2,
    HELD_BY_BRAKE = 4
};

typedef struct {
    double value; // 0 when it was not measured, or another program shared the card
    unsigned held;
} Reading;
