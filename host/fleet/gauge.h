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

// Those of one id stand together.
extern const Gauge gauges[GAUGE_COUNT];
