#include "fleet/parts.h"

#include "base/hostlist.h"
#include "base/json.h"

#include <stdlib.h>
#include <string.h>

// Machines that share a name, as containers may, all count. This keeps thousands of them from being compared
// in pairs.
enum {
    MOST_SUCCESSORS_TRIED = 64
};

// An index is a JSON object that gives a position in a list.
static size_t position_in(json_t *index, const char *key, size_t fresh) {
    const json_t *known = json_object_get(index, key);
    if (known)
        return (size_t)json_integer_value(known);
    json_object_set_new_nocheck(index, key, json_integer((json_int_t)fresh));
    return fresh;
}

static Node *add_node(Fleet *fleet, const char *name) {
    Node *node = arena_alloc(&fleet->arena, sizeof *node);
    *node = (Node){.name = name, .findings = json_array()};
    *LIST_ADD(&fleet->arena, &fleet->nodes) = node;
    return node;
}

// Of one run's two files, the finished one comes first. Of two runs in one second, the worse does.
static int newest_first(const void *a, const void *b) {
    const Report *first = a, *second = b;
    int order = strcmp(second->time, first->time);
    order = order ? order : (int)second->verdict / VERDICT_FAIL - (int)first->verdict / VERDICT_FAIL;
    order = order ? order : first->is_unfinished - second->is_unfinished;
    order = order ? order : (int)second->verdict - (int)first->verdict;
    return order ? order : strcmp(first->path, second->path);
}

// A card may have been replaced since, but with no card in common it may as well be another machine.
static bool covers_cards(const Report *newer, const Report *older) {
    bool shares_one = older->cards.count == 0;
    LIST_EACH (const Card, old, &older->cards) {
        bool is_covered = false;
        LIST_EACH (const Card, card, &newer->cards) {
            is_covered |= text_equal(card->slot, old->slot) || text_equal(card->uuid, old->uuid);
            shares_one |= text_equal(card->uuid, old->uuid);
        }
        if (!is_covered)
            return false;
    }
    return shares_one;
}

// A run that tested less must not bury an earlier failure.
static bool replaces(const Report *newer, const Report *older) {
    bool is_as_wide = (!newer->is_quick || older->is_quick) &&
                      (!*newer->selection || text_equal(newer->selection, older->selection));
    return text_equal(newer->command, older->command) && is_as_wide && covers_cards(newer, older) &&
           (older->verdict != VERDICT_FAIL || report_clears(newer, older));
}

static void add_report(Arena *arena, Node *node, const Report *report) {
    for (size_t i = 0; i < MIN_OF(node->reports.count, (size_t)MOST_SUCCESSORS_TRIED); i++) {
        if (replaces(node->reports.items[i], report)) {
            *LIST_ADD(arena, &node->replaced) = report;
            return;
        }
    }
    *LIST_ADD(arena, &node->reports) = report;
}

static void merge_cards(Arena *arena, Node *node) {
    json_t *index = json_object();
    LIST_EACH (const Report *, report, &node->reports) {
        LIST_EACH (const Card, card, &(*report)->cards) {
            const char *key = *card->uuid ? card->uuid : arena_format(arena, "%d", card->index);
            size_t position = position_in(index, key, node->gpus.count);
            if (position == node->gpus.count)
                LIST_ADD(arena, &node->gpus)->newest = card;
            NodeGpu *gpu = &node->gpus.items[position];
            for (size_t i = 0; i < GAUGE_COUNT; i++)
                if (!gpu->measured[i] && card->readings[i].value > 0)
                    gpu->measured[i] = card;
        }
    }
    json_decref(index);
}

// A health check runs outside any job, and may see other libraries than jobs do.
static void choose_stack(Node *node) {
    const Report *source = NULL;
    LIST_EACH (const Report *, report, &node->reports)
        if (!source || (source->is_quick && !(*report)->is_quick))
            source = *report;
    for (Component component = 0; component < COMPONENT_COUNT; component++)
        node->stack[component] = source ? source->stack[component] : "";
}

static const char *short_name(Arena *arena, const char *name) {
    return arena_copy_n(arena, name, strcspn(name, "."));
}

// Either side may leave the domain out, but two different domains are two nodes.
static void add_expected(Fleet *fleet, json_t *index) {
    Arena *arena = &fleet->arena;
    json_t *by_short_name = json_object();
    for (size_t i = 0; i < fleet->nodes.count; i++)
        if (*fleet->nodes.items[i]->reports.items[0]->host)
            position_in(by_short_name, short_name(arena, arena_lower(arena, fleet->nodes.items[i]->name)), i);
    size_t reported = fleet->nodes.count;
    LIST_EACH (const char *, name, &fleet->expected) {
        const char *key = arena_lower(arena, *name);
        const json_t *match = json_object_get(index, key);
        if (!match)
            match = strchr(key, '.') ? json_object_get(index, short_name(arena, key))
                                     : json_object_get(by_short_name, key);
        size_t position = (size_t)json_integer_value(match);
        // One result cannot stand for two nodes.
        bool is_taken = match && !json_object_get(index, key) &&
                        (position >= reported || fleet->nodes.items[position]->is_expected);
        position = position_in(index, key, match && !is_taken ? position : fleet->nodes.count);
        (position < fleet->nodes.count ? fleet->nodes.items[position] : add_node(fleet, *name))->is_expected =
            true;
    }
    json_decref(by_short_name);
}

static int by_name(const void *a, const void *b) {
    return hostlist_compare((*(Node *const *)a)->name, (*(Node *const *)b)->name);
}

void fleet_make_nodes(Fleet *fleet) {
    Arena *arena = &fleet->arena;
    json_t *index = json_object();
    if (fleet->reports.count)
        qsort(fleet->reports.items, fleet->reports.count, sizeof(Report), newest_first);
    LIST_EACH (const Report, report, &fleet->reports) {
        // A result without a host is a node of its own, under a key that no host has.
        const char *key =
            *report->host ? arena_lower(arena, report->host) : arena_format(arena, " %s", report->path);
        size_t position = position_in(index, key, fleet->nodes.count);
        if (position == fleet->nodes.count)
            add_node(fleet, *report->host ? report->host : report->path);
        add_report(arena, fleet->nodes.items[position], report);
    }
    add_expected(fleet, index);
    json_decref(index);
    LIST_EACH (Node *, node, &fleet->nodes) {
        merge_cards(arena, *node);
        choose_stack(*node);
    }
    if (fleet->nodes.count)
        qsort(fleet->nodes.items, fleet->nodes.count, sizeof(Node *), by_name);
}
