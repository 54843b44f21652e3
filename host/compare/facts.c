// The set-up of each side: its stack, its options, and what its cards said of themselves.
#include "base/component.h"
#include "base/json.h"
#include "compare/comparison.h"

#include <string.h>

static const char PATH_SUFFIX[] = ".path";

static void note(Gathered *gathered, const char *name, const char *value) {
    if (!*value)
        return;
    if (!json_object_get(gathered->facts, name))
        json_object_set_new(gathered->facts, name, json_object());
    json_object_set_new(json_object_get(gathered->facts, name), value, json_null());
}

static const char *value_text(Arena *arena, const json_t *value) {
    if (json_is_number(value))
        return arena_format(arena, "%.15g", json_number_value(value));
    if (json_is_boolean(value))
        return json_is_true(value) ? "true" : "false";
    return json_is_string(value) ? json_string_value(value) : "";
}

static void note_stack(Gathered *gathered, Subject *machine, Arena *arena, const json_t *stack) {
    for (Component component = 0; component < COMPONENT_COUNT; component++) {
        const char *name = component_name(component);
        const json_t *item = json_object_get(stack, name);
        note(gathered, name, json_get_text(item, "version"));
        if (component == COMPONENT_DRIVER)
            note(gathered, "driver.cuda", json_get_text(item, "cuda"));
        note(gathered, arena_format(arena, "%s%s", name, PATH_SUFFIX), json_get_text(item, "path"));
        uint64_t version = hash_json(0, json_object_get(item, "version")),
                 *known = &machine->versions[component];
        machine->mixed |= version && *known && version != *known;
        *known = version ? version : *known;
    }
}

void gather_facts(Gathered *gathered, Subject *machine, const Result *result) {
    static const char *const properties[] = {
        "vbios",      "power_limit_mw",      "clock_khz", "memory_clock_khz",
        "link_width", "link_generation_max", "ecc",       "tcc",
        "mps"};
    Arena arena = {0};
    const json_t *document = result->document, *host = json_object_get(document, "host");
    note_stack(gathered, machine, &arena, json_object_get(document, "stack"));
    note(gathered, "gpuvet", json_get_text(json_object_get(document, "tool"), "version"));
    note(gathered, "command", json_get_text(document, "command"));
    note(gathered, "seed", value_text(&arena, json_object_get(document, "seed")));
    note(gathered, "os", json_get_text(host, "os"));
    note(gathered, "os.release", json_get_text(host, "release"));
    Strings kernels = json_get_strings(&arena, document, "kernels");
    LIST_EACH (const char *, origin, &kernels)
        note(gathered, "kernels", *origin);
    const char *variable = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(document, "environment"), variable, value)
        note(gathered, arena_format(&arena, "$%s", variable), value_text(&arena, value));
    LIST_EACH (const Device, device, &result->devices) {
        note(gathered, "gpu", device->name);
        for (size_t i = 0; i < COUNT_OF(properties); i++)
            note(gathered, arena_format(&arena, "gpu.%s", properties[i]),
                 value_text(&arena, json_object_get(device->properties, properties[i])));
    }
    arena_free(&arena);
}

static json_t *values_of(Comparison *comparison, size_t side, const char *name) {
    Strings values = {0};
    const char *value = NULL;
    json_t *unused = NULL;
    json_object_foreach (json_object_get(comparison->sides[side].gathered->facts, name), value, unused)
        strings_add(&comparison->arena, &values, value);
    strings_sort(&values);
    return json_from_strings(&values);
}

static bool differs(const Comparison *comparison, const char *name) {
    const json_t *first = json_object_get(comparison->sides[0].gathered->facts, name);
    for (size_t side = 1; side < comparison->count; side++) {
        const json_t *own = json_object_get(comparison->sides[side].gathered->facts, name);
        if ((first || own) && !json_equal(first, own))
            return true;
    }
    return false;
}

// A path is news only where the version stays.
static bool is_worth_a_row(Comparison *comparison, const char *name) {
    if (!text_ends_with(name, PATH_SUFFIX))
        return true;
    return differs(comparison, name) &&
           !differs(comparison, arena_copy_n(&comparison->arena, name, strlen(name) - strlen(PATH_SUFFIX)));
}

static void add_row(Comparison *comparison, json_t *rows, const char *name) {
    json_t *values = json_array();
    for (size_t side = 0; side < comparison->count; side++)
        json_array_append_new(values, values_of(comparison, side, name));
    json_array_append_new(rows, json_pack("{s:s, s:b, s:o}", "name", name, "changed",
                                          differs(comparison, name), "values", values));
}

static void add_temperatures(Comparison *comparison) {
    for (size_t side = 0; side < comparison->count; side++) {
        Reading all = {0};
        LIST_EACH (Subject *, card, &comparison->sides[side].gathered->cards)
            reading_add(&all, reading_mean((*card)->temperature));
        json_set_number(json_array_get(json_object_get(comparison->json, "sides"), side), "temperature_c",
                        reading_mean(all), 1);
    }
}

void compare_facts(Comparison *comparison) {
    json_t *rows = comparison_list(comparison, "stack"), *names = json_object(), *unused = NULL;
    for (size_t side = 0; side < comparison->count; side++)
        json_object_update(names, comparison->sides[side].gathered->facts);
    const char *name = NULL;
    json_object_foreach (names, name, unused)
        if (is_worth_a_row(comparison, name))
            add_row(comparison, rows, name);
    json_decref(names);
    add_temperatures(comparison);
}
