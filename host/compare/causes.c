// What, other than the software, could explain a change.
#include "compare/change.h"

#include <math.h>

// A clock counts when it moved by this share, and by this part of the change.
static const double LEAST_CLOCK_CHANGE = 0.01, LEAST_PART = 1.0 / 3;
static const double HOTTER_C = 10;

const char *cause_name(Cause cause) {
    static const char *const names[CAUSE_COUNT] = {
        "sm_clock",    "memory_clock", "power_cap", "thermal_cap", "hardware_brake", "shared",
        "temperature", "power_limit",  "link",      "other_card",  "size",           "algorithm"};
    return names[cause];
}

json_t *causes_to_json(unsigned causes) {
    json_t *names = json_array();
    for (Cause cause = 0; cause < CAUSE_COUNT; cause++)
        if (causes & CAUSE_BIT(cause))
            json_array_append_new(names, json_string(cause_name(cause)));
    return names;
}

static bool clock_explains(Reading slower, Reading faster, double change) {
    return log(reading_mean(faster) / reading_mean(slower)) >= fmax(LEAST_CLOCK_CHANGE, LEAST_PART * change);
}

static bool is_below(Reading a, Reading b) {
    return reading_mean(a) < reading_mean(b);
}

static bool both_known_and_differ(uint64_t a, uint64_t b) {
    return a && b && a != b;
}

static bool crosses_the_link(const Topic *topic) {
    static const char *const marks[] = {"host", "link", "peer"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (text_contains(topic->key, marks[i]))
            return true;
    return false;
}

unsigned causes_of(const Row *row, const Match *match, size_t side) {
    size_t base = row_base(row, match, side);
    const FigureRecord *from = row_record(row, match, base), *to = row_record(row, match, side);
    double change = to->runs.mean - from->runs.mean;
    bool got_slower = (change > 0) == lower_is_better(row->topic);
    const FigureRecord *slow = got_slower ? to : from, *fast = got_slower ? from : to;
    const Subject *slow_card = match->on[got_slower ? side : base];
    const Subject *fast_card = match->on[got_slower ? base : side];
    const bool holds[CAUSE_COUNT] = {
        [CAUSE_SM_CLOCK] = clock_explains(slow->sm_mhz, fast->sm_mhz, fabs(change)),
        [CAUSE_MEMORY_CLOCK] = clock_explains(slow->memory_mhz, fast->memory_mhz, fabs(change)),
        [CAUSE_TEMPERATURE] =
            reading_mean(slow_card->temperature) >= reading_mean(fast_card->temperature) + HOTTER_C,
        [CAUSE_POWER_LIMIT] = is_below(slow_card->power_limit, fast_card->power_limit),
        [CAUSE_LINK] = crosses_the_link(row->topic) &&
                       (is_below(slow_card->link_lanes, fast_card->link_lanes) ||
                        is_below(slow_card->link_generation, fast_card->link_generation)),
        [CAUSE_OTHER_CARD] = match->by_place && !text_equal(slow_card->uuid, fast_card->uuid),
        [CAUSE_SIZE] = both_known_and_differ(from->size, to->size),
        [CAUSE_ALGORITHM] = both_known_and_differ(from->algorithm, to->algorithm),
    };
    // A card under load sits at its power cap as a rule, so that explains nothing where both did.
    unsigned causes = slow->met & ~(fast->met & CAUSE_BIT(CAUSE_POWER_CAP));
    for (Cause cause = 0; cause < CAUSE_COUNT; cause++)
        causes |= holds[cause] ? CAUSE_BIT(cause) : 0;
    return causes;
}
