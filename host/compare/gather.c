// side_add: whose each entry of a result is, and its status.
#include "base/json.h"
#include "base/memory.h"
#include "compare/gathered.h"

#include <inttypes.h>
#include <stdlib.h>

static Gathered *gathered_new(void) {
    Gathered *gathered = memory_alloc(sizeof *gathered);
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        gathered->topics[kind].numbers = json_object();
    gathered->card_numbers = json_object();
    gathered->machine_numbers = json_object();
    gathered->fingerprints = json_object();
    gathered->facts = json_object();
    return gathered;
}

void side_free(Side *side) {
    Gathered *gathered = side->gathered;
    if (!gathered)
        return;
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        json_decref(gathered->topics[kind].numbers);
    json_decref(gathered->card_numbers);
    json_decref(gathered->machine_numbers);
    json_decref(gathered->fingerprints);
    json_decref(gathered->facts);
    arena_free(&gathered->arena);
    free(gathered);
    side->gathered = NULL;
}

// A copy of a file, or a burn-in's journal beside its result, would pass for a run that agrees perfectly.
static bool is_duplicate(Gathered *gathered, const Result *result, const char *name) {
    static const char *const telling[] = {"time", "host", "stack", "devices", "checks"};
    uint64_t hash = result->verdict;
    for (size_t i = 0; i < COUNT_OF(telling); i++)
        hash = hash_json(hash, json_object_get(result->document, telling[i]));
    char key[24];
    snprintf(key, sizeof key, "%" PRIx64, hash);
    if (json_object_get(gathered->fingerprints, key))
        return true;
    json_object_set_new(gathered->fingerprints, key, json_text(name));
    gathered->identity += hash;
    return false;
}

static Subject *subject_for(Gathered *gathered, Subjects *subjects, json_t *numbers, const char *key,
                            Subject fresh) {
    size_t number = 0;
    if (number_of(numbers, key, &number))
        return subjects->items[number];
    Arena *arena = &gathered->arena;
    Subject *subject = arena_alloc(arena, sizeof *subject);
    *subject = (Subject){.host = arena_copy(arena, fresh.host),
                         .name = arena_copy(arena, fresh.name),
                         .uuid = arena_copy(arena, fresh.uuid),
                         .index = fresh.index};
    json_object_set_new(numbers, key, json_integer((json_int_t)subjects->count));
    *LIST_ADD(arena, subjects) = subject;
    return subject;
}

static const char *host_of(const Result *result) {
    return json_get_text(json_object_get(result->document, "host"), "name");
}

static Subject *card_for(Gathered *gathered, const Result *result, const Device *device, Arena *scratch) {
    // What --redact leaves of a UUID tells no card from another.
    const char *uuid = json_get_flag(result->document, "redacted") ? "" : device->uuid;
    Subject fresh = {.host = host_of(result), .name = device->name, .uuid = uuid, .index = device->index};
    Subject *card =
        subject_for(gathered, &gathered->cards, gathered->card_numbers, card_key(scratch, &fresh), fresh);
    reading_add(&card->temperature, json_get_number(device->properties, "temperature_c"));
    reading_add(&card->power_limit, json_get_number(device->properties, "power_limit_mw"));
    reading_add(&card->link_lanes, json_get_number(device->properties, "link_width"));
    reading_add(&card->link_generation, json_get_number(device->properties, "link_generation_max"));
    return card;
}

// A container has a new host name on each run, so a known card tells the machine better.
static Subject *machine_for(Gathered *gathered, const char *host, const Subjects *cards) {
    Subject *machine = NULL;
    LIST_EACH (Subject *, card, cards)
        machine = machine ? machine : (*card)->machine;
    if (!machine)
        machine = subject_for(gathered, &gathered->machines, gathered->machine_numbers, host,
                              (Subject){.host = host, .name = "", .uuid = "", .index = NO_DEVICE});
    LIST_EACH (Subject *, card, cards) {
        (*card)->machine = (*card)->machine ? (*card)->machine : machine;
        machine->first_card = machine->first_card ? machine->first_card : *card;
    }
    return machine;
}

static void gather_status(Gathered *gathered, Subject *subject, const Entry *entry) {
    CheckRecord *record = record_for(gathered, subject, KIND_CHECK,
                                     (Topic){.id = entry->id, .name = "", .unit = ""}, sizeof *record);
    bool is_new = record->status == STATUS_SKIP && !record->summary;
    record->runs += entry->status != STATUS_SKIP;
    record->failures += entry->status == STATUS_FAIL;
    if (!is_new && entry->status <= record->status)
        return;
    bool passed = entry->status == STATUS_PASS;
    char *message = passed ? NULL : json_dumps(entry->message, JSON_COMPACT);
    *record = (CheckRecord){.status = entry->status,
                            .summary = passed ? NULL : arena_copy(&gathered->arena, entry->summary),
                            .fix = passed ? NULL : arena_copy(&gathered->arena, entry->fix),
                            .message = arena_copy(&gathered->arena, message),
                            .runs = record->runs,
                            .failures = record->failures};
    free(message);
}

static void gather_entries(Gathered *gathered, const Result *result, Subject *machine,
                           const Subjects *cards) {
    const json_t *checks = json_object_get(result->document, "checks");
    for (size_t i = 0; i < result->entries.count; i++) {
        const Entry *entry = &result->entries.items[i];
        Subject *subject = machine;
        for (size_t card = 0; card < cards->count; card++)
            if (result->devices.items[card].index == entry->device)
                subject = cards->items[card];
        gather_status(gathered, subject, entry);
        if (entry->status != STATUS_SKIP)
            gather_numerics(gathered, subject, entry->id,
                            json_object_get(json_array_get(checks, i), "numerics"));
        // Only verified work has a speed.
        if (entry->status == STATUS_PASS || entry->status == STATUS_WARN)
            gather_figures(gathered, subject, entry, result->document);
    }
}

static void gather(Gathered *gathered, const Result *result) {
    Arena scratch = {0};
    Subjects cards = {0};
    LIST_EACH (const Device, device, &result->devices)
        *LIST_ADD(&scratch, &cards) = card_for(gathered, result, device, &scratch);
    Subject *machine = machine_for(gathered, host_of(result), &cards);
    gather_facts(gathered, machine, result);
    gather_scope(gathered, machine, result->document);
    machine->unfinished |=
        json_get_flag(result->document, "interrupted") || *json_get_text(result->document, "unfinished");
    machine->incomplete |= result->verdict == VERDICT_INCOMPLETE;
    gathered->verdict = MAX_OF(gathered->verdict, result->verdict);
    gathered->results++;
    gather_entries(gathered, result, machine, &cards);
    arena_free(&scratch);
}

bool compare_takes(const Result *result) {
    const char *command = json_get_text(result->document, "command");
    return !text_equal(command, "compare") && !text_equal(command, "fleet");
}

bool side_add(Side *side, const Result *result, const char *name, Error *error) {
    if (!compare_takes(result))
        return error_set(
            error, "cannot compare %s: it is a result of `%s`, not of a run such as bench, check or burn",
            name, json_get_text(result->document, "command"));
    Gathered *gathered = side->gathered = side->gathered ? side->gathered : gathered_new();
    const char **example = result_is_simulated(result) ? &gathered->simulated : &gathered->real;
    if (!*example)
        *example = arena_copy(&gathered->arena, name);
    if (is_duplicate(gathered, result, name))
        gathered->duplicates++;
    else
        gather(gathered, result);
    return true;
}
