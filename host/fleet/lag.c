// Which cards are slower than others of their model. Medians throughout, so that the slow cards themselves
// hardly move the yardstick.
#include "fleet/parts.h"

#include "base/json.h"
#include "result/statistics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FEWEST_CARDS = 3,
    MOST_ENTRIES = 10 // the result's "laggards" has them all
};
// 8,000 cards make 200,000 readings. At six deviations, chance flags one in 5,000 such fleets.
static const double DEVIATIONS = 6, MAD_TO_DEVIATION = 1.4826;
// However widely a model scatters, a card at half of its speed is not ordinary.
static const double WIDEST_MARGIN = 0.45;

typedef struct {
    Node *node;
    const NodeGpu *gpu;
    size_t rank; // keeps the nodes in their order
    bool lags[GAUGE_COUNT];
    size_t worst;         // the gauge in which it is furthest behind,
    double share, median; // its share of the median there (0 unless it lags), and that median
    bool is_compared;
    json_t *entry;
} Member;

// The cards of one model.
typedef struct {
    Member *items;
    size_t count;
    double *scratch; // has room for a number for each
} Model;

static int compare_models(const Member *first, const Member *second) {
    const Card *a = first->gpu->newest, *b = second->gpu->newest;
    int order = strcmp(a->name, b->name);
    // Some names cover cards with fewer SMs or a narrower bus.
    order = order ? order : (a->sm_count > b->sm_count) - (a->sm_count < b->sm_count);
    return order ? order
                 : (a->memory_bus_bits > b->memory_bus_bits) - (a->memory_bus_bits < b->memory_bus_bits);
}

static int by_model(const void *a, const void *b) {
    const Member *first = a, *second = b;
    int order = compare_models(first, second);
    return order ? order : first->rank < second->rank ? -1 : 1;
}

static int slowest_first(const void *a, const void *b) {
    const Member *first = a, *second = b;
    return first->share < second->share ? -1 : first->share > second->share ? 1 : by_model(a, b);
}

static double reading_of(const Member *member, size_t gauge) {
    const Card *card = member->gpu->measured[gauge];
    return card ? card->readings[gauge].value : 0;
}

// Overwrites the values. A few cards tell little about the spread, so they get a wider margin.
static double floor_of(const Gauge *gauge, double median, double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        values[i] = fabs(values[i] / median - 1);
    double scatter = DEVIATIONS * MAD_TO_DEVIATION * statistics_median(values, count);
    return median * (1 - fmin(fmax(gauge->margin * (1 + 2.0 / (double)count), scatter), WIDEST_MARGIN));
}

// Gives the figure's row in the result, or NULL when too few cards have it.
static json_t *compare_by(Fleet *fleet, const Model *model, size_t gauge) {
    size_t count = 0;
    double lowest = INFINITY, highest = 0;
    LIST_EACH (const Member, member, model) {
        double value = reading_of(member, gauge);
        if (value > 0) {
            model->scratch[count++] = value;
            lowest = fmin(lowest, value);
            highest = fmax(highest, value);
        }
    }
    double median = count < FEWEST_CARDS ? NAN : statistics_median(model->scratch, count);
    if (!isfinite(median))
        return NULL;
    double floor = floor_of(&gauges[gauge], median, model->scratch, count);
    LIST_EACH (Member, member, model) {
        double value = reading_of(member, gauge), share = fmax(value / median, 1e-9);
        member->is_compared |= value > 0;
        member->lags[gauge] = value > 0 && value < floor;
        if (member->lags[gauge] && (member->share == 0 || share < member->share)) {
            member->worst = gauge;
            member->share = share;
            member->median = median;
        }
    }
    return json_pack("{s:s, s:s, s:s, s:I, s:f, s:f, s:f, s:f}", "id", gauges[gauge].id, "metric",
                     gauges[gauge].metric, "unit", fleet->reader.units[gauge], "cards", (json_int_t)count,
                     "median", median, "lowest", lowest, "highest", highest, "floor", floor);
}

typedef enum {
    SETTING_POWER,
    SETTING_WIDTH,
    SETTING_GENERATION,
    SETTING_COUNT
} Setting;

static int setting_of(const Card *card, Setting setting) {
    return setting == SETTING_POWER   ? card->power_limit_w
           : setting == SETTING_WIDTH ? card->link_width
                                      : card->link_generation;
}

static double usual_setting(const Model *model, Setting setting) {
    size_t count = 0;
    LIST_EACH (const Member, member, model)
        if (setting_of(member->gpu->newest, setting) > 0)
            model->scratch[count++] = setting_of(member->gpu->newest, setting);
    return count ? statistics_median(model->scratch, count) : 0;
}

static void add_if(Message *message, bool holds, const char *name, const char *value) {
    if (holds && !message_argument(message, name))
        message_add(message, name, value);
}

// Only what bears on this gauge: a narrow link does not slow a matrix product.
static void explain(Arena *arena, Message *message, const Member *member, size_t gauge, const double *usual) {
    static const char *const names[SETTING_COUNT][2] = {
        {"power", "usual_power"}, {"width", "usual_width"}, {"generation", "usual_generation"}};
    const Card *card = member->gpu->measured[gauge];
    const Node *node = member->node;
    bool on_link = gauges[gauge].subject == GAUGE_LINK;
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        int own = setting_of(card, setting);
        bool is_lower = on_link == (setting != SETTING_POWER) && own > 0 && own < usual[setting];
        add_if(message, is_lower, names[setting][0], arena_format(arena, "%d", own));
        add_if(message, is_lower, names[setting][1], arena_format(arena, "%.0f", usual[setting]));
    }
    unsigned held = on_link ? 0 : card->readings[gauge].held;
    add_if(message, held & HELD_BY_POWER, "power_cap", "yes");
    add_if(message, held & HELD_BY_HEAT, "thermal_cap", "yes");
    add_if(message, held & HELD_BY_BRAKE, "brake", "yes");
    add_if(message, node->differs[COMPONENT_DRIVER], "driver", node->stack[COMPONENT_DRIVER]);
    add_if(message, gauges[gauge].subject == GAUGE_CUBLAS && node->differs[COMPONENT_CUBLAS], "cublas",
           node->stack[COMPONENT_CUBLAS]);
    add_if(message, gauges[gauge].subject == GAUGE_CUDNN && node->differs[COMPONENT_CUDNN], "cudnn",
           node->stack[COMPONENT_CUDNN]);
}

static const char *figure_text(Arena *arena, double value) {
    return arena_format(arena, value >= 100 && value < 1e9 ? "%.0f" : "%.3g", value);
}

static json_t *laggard_entry(const Fleet *fleet, const Member *member, const double *usual) {
    Arena arena = {0};
    const Gauge *worst = &gauges[member->worst];
    const Card *card = member->gpu->measured[member->worst];
    double value = reading_of(member, member->worst);
    Message message = message_with(
        "fleet.lags", "node=%s gpu=%d name=%s id=%s value=%s median=%s unit=%s share=%.0f",
        member->node->name, card->index, card->name, worst->id, figure_text(&arena, value),
        figure_text(&arena, member->median), fleet->reader.units[member->worst], 100 * member->share);
    Strings others = {0};
    for (size_t gauge = 0; gauge < GAUGE_COUNT; gauge++) {
        if (member->lags[gauge])
            explain(&arena, &message, member, gauge, usual);
        if (member->lags[gauge] && !text_equal(gauges[gauge].id, worst->id))
            strings_add_once(&arena, &others, gauges[gauge].id);
    }
    add_if(&message, others.count, "others", arena_format(&arena, "%zu", others.count));
    json_t *entry = entry_new("fleet.lag", STATUS_WARN, NO_DEVICE, &message);
    json_t *facts =
        json_pack("{s:i, s:s, s:s, s:s, s:s, s:f, s:f, s:o}", "index", card->index, "name", card->name, "id",
                  worst->id, "metric", worst->metric, "unit", fleet->reader.units[member->worst], "value",
                  value, "median", member->median, "also", json_from_strings(&others));
    json_set_text(facts, "uuid", card->uuid);
    json_object_set_new(entry, "card", facts);
    fleet_mark(entry, &(Nodes){.items = (Node *[]){member->node}, .count = 1});
    arena_free(&arena);
    return entry;
}

static json_t *judge_model(Fleet *fleet, const Model *model) {
    json_t *figures = json_array();
    for (size_t gauge = 0; gauge < GAUGE_COUNT; gauge++)
        json_array_append_new(figures, compare_by(fleet, model, gauge));
    double usual[SETTING_COUNT];
    for (Setting setting = 0; setting < SETTING_COUNT; setting++)
        usual[setting] = usual_setting(model, setting);
    LIST_EACH (Member, member, model)
        if (member->share > 0)
            member->entry = laggard_entry(fleet, member, usual);
    return json_pack("{s:s, s:I, s:o}", "name", model->items->gpu->newest->name, "cards",
                     (json_int_t)model->count, "figures", figures);
}

static void record_laggards(Fleet *fleet, const Model *all) {
    json_t *laggards = json_array();
    Nodes rest = {0};
    size_t compared = 0;
    qsort(all->items, all->count, sizeof(Member), slowest_first);
    LIST_EACH (const Member, member, all) {
        compared += member->is_compared;
        if (member->entry && json_array_size(laggards) < MOST_ENTRIES)
            fleet_record(fleet, json_incref(member->entry));
        else if (member->entry)
            *LIST_ADD(&fleet->arena, &rest) = member->node;
        json_array_append_new(laggards, member->entry);
    }
    Message message = rest.count ? message_with("fleet.more_lag", "count=%zu nodes=%s", rest.count,
                                                fleet_names(fleet, &rest))
                      : compared ? message_with("fleet.none_lags", "count=%zu all=%zu", compared, all->count)
                                 : message_with("fleet.too_few", "fewest=%d", FEWEST_CARDS);
    Status status = rest.count ? STATUS_WARN : compared ? STATUS_PASS : STATUS_SKIP;
    if (rest.count || json_array_size(laggards) == 0)
        fleet_record(fleet, entry_new("fleet.lag", status, NO_DEVICE, &message));
    json_object_set_new(fleet->summary, "laggards", laggards);
}

void fleet_judge_speeds(Fleet *fleet) {
    size_t count = 0;
    LIST_EACH (Node *, node, &fleet->nodes)
        count += (*node)->gpus.count;
    Model all = {.items = arena_alloc(&fleet->arena, count * sizeof(Member)),
                 .scratch = arena_alloc(&fleet->arena, count * sizeof(double))};
    LIST_EACH (Node *, node, &fleet->nodes)
        for (size_t i = 0; i < (*node)->gpus.count; i++, all.count++)
            all.items[all.count] = (Member){.node = *node, .gpu = &(*node)->gpus.items[i], .rank = all.count};
    qsort(all.items, count, sizeof(Member), by_model);
    json_t *models = json_array();
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_models(&all.items[first], &all.items[end]) == 0)
            end++;
        json_array_append_new(models,
                              judge_model(fleet, &(Model){all.items + first, end - first, all.scratch}));
    }
    json_object_set_new(fleet->summary, "models", models);
    record_laggards(fleet, &all);
}
