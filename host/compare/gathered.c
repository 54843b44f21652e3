#include "compare/gathered.h"

#include <math.h>
#include <string.h>

bool number_of(const json_t *numbers, const char *key, size_t *number) {
    const json_t *found = json_object_get(numbers, key);
    *number = (size_t)json_integer_value(found);
    return found != NULL;
}

bool topic_number(const Gathered *gathered, Kind kind, const Topic *topic, size_t *number) {
    return number_of(gathered->topics[kind].numbers, topic->key, number);
}

void *record_at(const Subject *subject, Kind kind, size_t number) {
    return subject && number < subject->records[kind].count ? subject->records[kind].items[number] : NULL;
}

static size_t enlist(Gathered *gathered, Kind kind, Topic topic) {
    Arena *arena = &gathered->arena;
    Topics *topics = &gathered->topics[kind];
    Text key = {0};
    const char *const parts[] = {topic.id, "\n", topic.name, "\n", topic.unit};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        text_add(&key, parts[i]);
    size_t number = 0;
    if (!number_of(topics->numbers, key.data, &number)) {
        number = topics->list.count;
        json_object_set_new(topics->numbers, key.data, json_integer((json_int_t)number));
        *LIST_ADD(arena, &topics->list) =
            (Topic){arena_copy(arena, key.data), arena_copy(arena, topic.id), arena_copy(arena, topic.name),
                    arena_copy(arena, topic.unit)};
    }
    text_free(&key);
    return number;
}

void *record_for(Gathered *gathered, Subject *subject, Kind kind, Topic topic, size_t size) {
    size_t number = enlist(gathered, kind, topic);
    while (subject->records[kind].count <= number)
        *LIST_ADD(&gathered->arena, &subject->records[kind]) = NULL;
    void **record = &subject->records[kind].items[number];
    if (!*record)
        *record = arena_alloc(&gathered->arena, size);
    return *record;
}

void reading_add(Reading *reading, double value) {
    if (value > 0 && value < HUGE_VAL) {
        reading->sum += value;
        reading->count++;
    }
}

double reading_mean(Reading reading) {
    return reading.count > 0 ? reading.sum / reading.count : NAN;
}

// FNV-1a.
static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    hash ^= 0xcbf29ce484222325U;
    for (const unsigned char *byte = bytes; size--; byte++)
        hash = (hash ^ *byte) * 0x100000001b3U;
    return hash;
}

// NOLINTNEXTLINE(misc-no-recursion): the parser bounds the depth
uint64_t hash_json(uint64_t hash, const json_t *json) {
    if (json_is_string(json))
        return hash_bytes(hash, json_string_value(json), json_string_length(json));
    if (json_is_number(json)) {
        // By value, since a tool that reformats JSON may write 8.0 as 8.
        double number = json_number_value(json);
        return hash_bytes(hash, &number, sizeof number);
    }
    size_t index = 0;
    const char *key = NULL;
    json_t *item = NULL;
    json_array_foreach (json, index, item)
        hash = hash_json(hash, item);
    uint64_t members = 0;
    json_object_foreach ((json_t *)json, key, item)
        members += hash_json(hash_bytes(0, key, strlen(key)), item);
    return members ? hash_bytes(hash, &members, sizeof members) : hash;
}

const char *card_key(Arena *arena, const Subject *card) {
    return *card->uuid ? card->uuid : arena_format(arena, "%s\n%d\n%s", card->host, card->index, card->name);
}

static bool is_rate(const char *unit) {
    return text_ends_with(unit, "/s");
}

bool is_speed(const char *id, const char *unit) {
    return is_rate(unit) || text_equal(unit, "ns") || text_equal(unit, "us") || text_equal(unit, "ms") ||
           (text_equal(unit, "s") && id_within(id, "latency"));
}

bool lower_is_better(const Topic *figure) {
    return !is_rate(figure->unit);
}
