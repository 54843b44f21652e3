// What each run was asked to do, and so whether a check or a figure that it lacks was to be expected.
#include "base/json.h"
#include "compare/comparison.h"

static Strings terms_of(Arena *arena, const json_t *selection, const char *key) {
    Strings terms = json_get_strings(arena, selection, key);
    LIST_EACH (const char *, term, &terms)
        *term = arena_copy(arena, *term);
    return terms;
}

static bool has_scope(const Subject *machine, uint64_t hash) {
    LIST_EACH (const Scope, scope, &machine->scopes)
        if (scope->hash == hash)
            return true;
    return false;
}

void gather_scope(Gathered *gathered, Subject *machine, const json_t *document) {
    Arena *arena = &gathered->arena;
    const json_t *selection = json_object_get(document, "selection");
    bool is_quick = json_get_flag(document, "quick");
    uint64_t hash = hash_json(hash_json(is_quick, json_object_get(document, "command")), selection);
    if (!has_scope(machine, hash))
        *LIST_ADD(arena, &machine->scopes) =
            (Scope){arena_copy(arena, json_get_text(document, "command")), is_quick,
                    terms_of(arena, selection, "only"), terms_of(arena, selection, "skip"), hash};
}

// Skipping a library also skips the checks of other groups that need it, which a result does not name.
static bool may_skip(const char *term, const char *id) {
    for (Component component = 0; component < COMPONENT_COUNT; component++)
        if (text_equal(term, component_name(component)))
            return true;
    return id_within(id, term);
}

static bool selects(const Scope *scope, const char *id) {
    bool is_selected = scope->only.count == 0;
    LIST_EACH (const char *, term, &scope->only)
        is_selected |= id_within(id, *term);
    LIST_EACH (const char *, term, &scope->skip)
        is_selected &= !may_skip(*term, id);
    return is_selected;
}

// Whether `later` should hold the check, given that `earlier` did.
static bool asks_again(const Scope *earlier, const Scope *later, const char *id) {
    return earlier->hash == later->hash || (text_equal(earlier->command, later->command) &&
                                            earlier->is_quick == later->is_quick && selects(later, id));
}

static const Subject *machine_on(const Match *match, size_t side) {
    return match->on[side]->machine ? match->on[side]->machine : match->on[side];
}

bool was_asked_for(const Row *row, const Match *match, size_t side) {
    LIST_EACH (const Scope, earlier, &machine_on(match, row_base(row, match, side))->scopes)
        LIST_EACH (const Scope, later, &machine_on(match, side)->scopes)
            if (asks_again(earlier, later, row->topic->id))
                return true;
    return false;
}
