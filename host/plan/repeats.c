#include "plan/repeats.h"

#include "base/json.h"
#include "plan/repeats_figures.h"

#include <math.h>

// One check on one GPU, as each run that has it saw it.
typedef struct {
    const char *id;
    int device;
    size_t last_run;
    JsonList entries;
} Series;

typedef struct {
    Arena arena;
    const Result *base; // whose GPUs and stack the folded result has
    LIST_OF(Series) series;
    size_t count; // of the runs that got as far as a check
} Fold;

static Status status_of(const json_t *entry) {
    return status_named(json_get_text(entry, "status"));
}

static bool was_cut_short(const Entry *entry) {
    return text_equal(json_get_text(entry->message, "key"), "plan.interrupted");
}

bool repeats_got_anywhere(const Result *run) {
    LIST_EACH (const Entry, entry, &run->entries)
        if (!was_cut_short(entry))
            return true;
    return false;
}

// When a GPU drops out, CUDA renumbers the rest. NO_DEVICE for one that `to` does not have.
static int renumbered(const Result *from, int index, const Result *to) {
    LIST_EACH (const Device, own, &from->devices)
        LIST_EACH (const Device, other, &to->devices)
            if (own->index == index && text_equal(own->uuid, other->uuid) &&
                (*own->uuid || own->index == other->index))
                return other->index;
    return NO_DEVICE;
}

// A finding can come several times in one run, and then has a series for each time.
static Series *series_for(Fold *fold, const char *id, int device) {
    LIST_EACH (Series, series, &fold->series)
        if (series->device == device && series->last_run < fold->count && text_equal(series->id, id))
            return series;
    Series *series = LIST_ADD(&fold->arena, &fold->series);
    *series = (Series){.id = id, .device = device};
    return series;
}

static void add_run(Fold *fold, const Result *run) {
    fold->count++;
    for (size_t i = 0; i < run->entries.count; i++) {
        const Entry *entry = &run->entries.items[i];
        int device = renumbered(run, entry->device, fold->base);
        bool is_strangers = device == NO_DEVICE && entry->device != NO_DEVICE;
        if ((fold->count > 1 && was_cut_short(entry)) || (is_strangers && entry->status < STATUS_WARN))
            continue;
        Series *series = series_for(fold, entry->id, device);
        series->last_run = fold->count;
        *LIST_ADD(&fold->arena, &series->entries) =
            json_array_get(json_object_get(run->document, "checks"), i);
    }
}

// The worst status. A check that was skipped in some runs still has the others' figures.
static json_t *fold_series(Fold *fold, const Series *series) {
    Status worst = STATUS_SKIP;
    JsonList alike = {0};
    double seconds = 0;
    bool unjudged = false;
    LIST_EACH (json_t *, entry, &series->entries) {
        worst = MAX_OF(worst, status_of(*entry));
        seconds += fmax(json_get_number(*entry, "seconds"), 0);
        unjudged |= json_get_flag(*entry, "unjudged");
    }
    LIST_EACH (json_t *, entry, &series->entries)
        if (status_of(*entry) == worst)
            *LIST_ADD(&fold->arena, &alike) = *entry;
    json_t *folded = json_deep_copy(figures_middle(&alike));
    json_object_set_new(folded, "device",
                        series->device == NO_DEVICE ? json_null() : json_integer(series->device));
    if (json_object_get(folded, "seconds"))
        json_set_number(folded, "seconds", seconds, 0.001);
    if (unjudged)
        json_object_set_new(folded, "unjudged", json_true());
    figures_pool(folded, &series->entries);
    if (alike.count < fold->count && worst != STATUS_SKIP) {
        Message note = message_with("repeats.some", "count=%zu runs=%zu", alike.count, fold->count);
        entry_add_note(folded, &note);
    }
    return folded;
}

// What a run lacked that it required. It has no key when that is nothing.
static Message gap_in(const Result *run, size_t number, const Result *base) {
    if (json_get_flag(run->document, "interrupted"))
        return (Message){0};
    LIST_EACH (const Entry, entry, &run->entries)
        if (entry->status == STATUS_SKIP && entry->required)
            return message_with("repeats.gap", "run=%zu id=%s", number, entry->id);
    LIST_EACH (const Device, device, &base->devices)
        if (renumbered(base, device->index, run) == NO_DEVICE)
            return message_with("repeats.lost_gpu", "run=%zu index=%d", number, device->index);
    return (Message){0};
}

// Where the other runs' figures would hide such a gap, it gets an entry of its own.
static void expose_gap(const Runs *runs, const Result *base, Result *folded) {
    for (size_t i = 0; i < runs->count && folded->verdict == VERDICT_PASS; i++) {
        Message gap = gap_in(&runs->items[i], i + 1, base);
        if (gap.key)
            repeats_fall_short(folded, &gap);
    }
}

void repeats_fall_short(Result *folded, const Message *why) {
    json_t *entry = entry_new("env.repeat", STATUS_SKIP, NO_DEVICE, why);
    json_object_set_new(entry, "required", json_true());
    result_apply(folded, EVENT_CHECK, entry, NULL);
}

static void unite(Arena *arena, const Runs *runs, const char *key, json_t *document) {
    Strings all = {0};
    LIST_EACH (const Result, run, runs) {
        Strings own = json_get_strings(arena, run->document, key);
        LIST_EACH (const char *, item, &own)
            strings_add_once(arena, &all, *item);
    }
    if (all.count)
        json_object_set_new(document, key, json_from_strings(&all));
}

static const Result *first_with_most_gpus(const Runs *runs) {
    size_t best = 0;
    for (size_t i = 1; i < runs->count; i++)
        best = runs->items[i].devices.count > runs->items[best].devices.count ? i : best;
    return &runs->items[best];
}

void repeats_fold(const Runs *runs, Result *folded) {
    Fold fold = {.base = first_with_most_gpus(runs)};
    json_t *document = json_copy(fold.base->document), *checks = json_array();
    double seconds = 0;
    LIST_EACH (const Result, run, runs) {
        if (run == runs->items || repeats_got_anywhere(run))
            add_run(&fold, run);
        seconds += json_get_number(run->document, "seconds");
        if (json_get_flag(run->document, "interrupted"))
            json_object_set_new(document, "interrupted", json_true());
    }
    LIST_EACH (const Series, series, &fold.series)
        json_array_append_new(checks, fold_series(&fold, series));
    json_object_update_new(document, json_pack("{s:I, s:o, s:s}", "repeats", (json_int_t)fold.count, "checks",
                                               checks, "verdict", "PASS"));
    json_set_number(document, "seconds", seconds, 0.001);
    unite(&fold.arena, runs, "mapped", document);
    unite(&fold.arena, runs, "kernels", document);
    result_adopt(folded, document, NULL);
    expose_gap(runs, fold.base, folded);
    arena_free(&fold.arena);
}
