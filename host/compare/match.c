// Which card and which machine of one side is which of another, and what that leaves without a partner.
#include "base/json.h"
#include "compare/comparison.h"

static Subject *first_of(const Comparison *comparison, const Match *match) {
    size_t side = 0;
    while (side + 1 < comparison->count && !match->on[side])
        side++;
    return match->on[side];
}

bool has_earlier_side(const Match *match, size_t side) {
    while (side && !match->on[side - 1])
        side--;
    return side > 0;
}

static void join(Comparison *comparison, size_t number, size_t side, Subject *subject) {
    comparison->matches.items[number].on[side] = subject;
    subject->match = number;
}

// Joins the match that `numbers` has under `key`, or else a new one.
static void place(Comparison *comparison, json_t *numbers, const char *key, size_t side, Subject *subject) {
    size_t number = 0;
    if (!number_of(numbers, key, &number) || comparison->matches.items[number].on[side]) {
        number = comparison->matches.count;
        bool is_card = subject->machine != NULL;
        // NOLINTNEXTLINE(bugprone-sizeof-expression): a list of pointers
        Subject **on = arena_alloc(&comparison->arena, comparison->count * sizeof *on);
        *LIST_ADD(&comparison->arena, &comparison->matches) = (Match){.on = on, .is_card = is_card};
        ++*(is_card ? &comparison->cards : &comparison->machines);
        json_object_set_new(numbers, key, json_integer((json_int_t)number));
    }
    join(comparison, number, side, subject);
}

// Whether the side is one machine's, in which each card has a number of its own.
static bool is_one_machine(const Gathered *gathered) {
    const Subjects *cards = &gathered->cards;
    for (size_t i = 0; gathered->machines.count == 1 && i < cards->count; i++)
        for (size_t j = 0; j < i; j++)
            if (cards->items[i]->index == cards->items[j]->index)
                return false;
    return gathered->machines.count == 1;
}

// A machine whose cards are all unknown is compared with the first side's by their numbers.
static void match_by_place(Comparison *comparison, json_t *numbers, size_t side) {
    const Gathered *first = comparison->sides[0].gathered, *own = comparison->sides[side].gathered;
    if (!is_one_machine(first) || !is_one_machine(own))
        return;
    size_t number = 0;
    LIST_EACH (Subject *, card, &own->cards)
        if (number_of(numbers, card_key(&comparison->arena, *card), &number))
            return;
    LIST_EACH (Subject *, card, &own->cards)
        LIST_EACH (Subject *, partner, &first->cards)
            if ((*card)->index == (*partner)->index || (own->cards.count == 1 && first->cards.count == 1))
                json_object_set_new(numbers, card_key(&comparison->arena, *card),
                                    json_integer((json_int_t)(*partner)->match));
}

static bool is_other_card(const Subject *a, const Subject *b) {
    return !text_equal(a->name, b->name) || (*a->uuid && *b->uuid && !text_equal(a->uuid, b->uuid));
}

static void match_cards(Comparison *comparison, json_t *numbers, size_t side) {
    if (side > 0)
        match_by_place(comparison, numbers, side);
    LIST_EACH (Subject *, card, &comparison->sides[side].gathered->cards) {
        place(comparison, numbers, card_key(&comparison->arena, *card), side, *card);
        Match *match = &comparison->matches.items[(*card)->match];
        // A driver may rename a card, which its UUID still tells.
        const Subject *first = first_of(comparison, match);
        match->by_place |=
            !(*first->uuid && text_equal(first->uuid, (*card)->uuid)) && is_other_card(first, *card);
    }
}

// The machine that an earlier side has with this one's card. A host's name is the second choice, since it may
// change; but it is all that is left of a machine whose driver broke.
static const Subject *earlier_machine(const Comparison *comparison, size_t side, const Subject *machine) {
    const Subjects *first = &comparison->sides[0].gathered->machines;
    if (side > 0 && first->count == 1 && comparison->sides[side].gathered->machines.count == 1)
        return first->items[0];
    const Subject *card = machine->first_card;
    const Subject *partner = card ? first_of(comparison, &comparison->matches.items[card->match]) : NULL;
    return partner != card ? partner->machine : NULL;
}

static void match_machines(Comparison *comparison, json_t *numbers, size_t side) {
    LIST_EACH (Subject *, machine, &comparison->sides[side].gathered->machines) {
        const Subject *earlier = earlier_machine(comparison, side, *machine);
        if (earlier && !comparison->matches.items[earlier->match].on[side])
            join(comparison, earlier->match, side, *machine);
        else
            place(comparison, numbers, (*machine)->host, side, *machine);
    }
}

void match_subjects(Comparison *comparison) {
    json_t *cards = json_object(), *machines = json_object();
    for (size_t side = 0; side < comparison->count; side++) {
        match_cards(comparison, cards, side);
        match_machines(comparison, machines, side);
    }
    json_decref(cards);
    json_decref(machines);
}

const char *match_place(Comparison *comparison, const Match *match) {
    // A card that has moved is looked for where it is now.
    const Subject *subject = first_of(comparison, match);
    for (size_t side = 0; side < comparison->count; side++)
        subject = match->on[side] ? match->on[side] : subject;
    const char *host = comparison->machines > 1 ? subject->host : "";
    if (!match->is_card || comparison->cards == 1)
        return host;
    return arena_format(&comparison->arena, "%s%sGPU %d", host, *host ? " " : "", subject->index);
}

json_t *subject_to_json(const Subject *subject) {
    json_t *json = json_pack("{s:o}", "host", json_text(subject->host));
    if (subject->machine) {
        json_object_set_new(json, "index", json_integer(subject->index));
        json_set_text(json, "name", subject->name);
        json_set_text(json, "uuid", subject->uuid);
    }
    return json;
}

static const char *card_title(Comparison *comparison, const Subject *card) {
    return arena_format(&comparison->arena, "%s GPU %d (%s)", card->host, card->index,
                        *card->uuid ? card->uuid : card->name);
}

static void list_unpaired(Comparison *comparison) {
    json_t *list = comparison_list(comparison, "unpaired");
    LIST_EACH (const Match, match, &comparison->matches) {
        json_t *sides = json_array();
        for (size_t side = 0; match->is_card && side < comparison->count; side++)
            if (match->on[side])
                json_array_append_new(sides, json_integer((json_int_t)side));
        if (match->is_card && json_array_size(sides) < comparison->count) {
            json_t *card = subject_to_json(first_of(comparison, match));
            json_object_set(card, "sides", sides);
            json_array_append_new(list, card);
        }
        json_decref(sides);
    }
}

static bool is_gone(const Match *match, size_t side) {
    return !match->on[side] && has_earlier_side(match, side);
}

// Whether a card that is new on this side has its place, or may be the same card but for redaction.
static bool has_successor(const Comparison *comparison, const Subject *gone, size_t side) {
    LIST_EACH (Subject *, card, &comparison->sides[side].gathered->cards) {
        bool has_its_place = (*card)->machine->match == gone->machine->match && (*card)->index == gone->index;
        if (!has_earlier_side(&comparison->matches.items[(*card)->match], side) &&
            (has_its_place || !*gone->uuid || !*(*card)->uuid))
            return true;
    }
    return false;
}

static void report_gone(Comparison *comparison, size_t side, size_t added) {
    Arena *arena = &comparison->arena;
    Strings gone = {0};
    bool are_succeeded = true;
    LIST_EACH (const Match, match, &comparison->matches) {
        const Subject *first = first_of(comparison, match);
        // A machine with cards is named by them.
        if (!is_gone(match, side) || first->first_card)
            continue;
        strings_add(arena, &gone, match->is_card ? card_title(comparison, first) : first->host);
        are_succeeded = are_succeeded && match->is_card && has_successor(comparison, first, side);
    }
    comparison_report_list(comparison, "compare.cards.gone",
                           are_succeeded && added >= gone.count ? STATUS_WARN : STATUS_SKIP, side,
                           message_of("compare.cards_gone"), &gone);
}

static void report_cards(Comparison *comparison, size_t side) {
    Arena *arena = &comparison->arena;
    Strings added = {0}, others = {0}, nameless = {0};
    LIST_EACH (const Match, match, &comparison->matches) {
        const Subject *first = first_of(comparison, match), *own = match->on[side];
        if (!match->is_card)
            continue;
        if (own && own == first)
            strings_add(arena, &added, card_title(comparison, own));
        else if (own && match->by_place && is_other_card(first, own))
            strings_add(
                arena, &others,
                arena_format(arena, "%s (%s) -> %s (%s)", first->name, first->uuid, own->name, own->uuid));
        else if (own && (!*own->uuid || !*first->uuid))
            strings_add(arena, &nameless, card_title(comparison, own));
    }
    report_gone(comparison, side, added.count);
    comparison_report_list(comparison, "compare.cards.added", STATUS_WARN, side,
                           message_of("compare.cards_added"), &added);
    comparison_report_list(comparison, "compare.cards.differ", STATUS_WARN, side,
                           message_of("compare.cards_differ"), &others);
    comparison_report_list(comparison, "compare.cards.unknown", STATUS_WARN, side,
                           message_of("compare.cards_unknown"), &nameless);
}

static void report_machines(Comparison *comparison, size_t side) {
    Arena *arena = &comparison->arena;
    Strings mixed = {0}, unfinished = {0}, newly = {0}, as_before = {0};
    LIST_EACH (const Match, match, &comparison->matches) {
        const Subject *first = first_of(comparison, match), *own = match->on[side];
        if (own && own->mixed)
            strings_add(arena, &mixed, own->host);
        if (own && own->unfinished && side > 0)
            strings_add(arena, &unfinished, own->host);
        else if (own && own->incomplete && side > 0)
            strings_add(arena, own != first && first->incomplete ? &as_before : &newly, own->host);
    }
    comparison_report_list(comparison, "compare.stack.mixed", STATUS_WARN, side, message_of("compare.mixed"),
                           &mixed);
    comparison_report_list(comparison, "compare.incomplete", STATUS_SKIP, side,
                           message_of("compare.unfinished"), &unfinished);
    comparison_report_list(comparison, "compare.incomplete", STATUS_SKIP, side,
                           message_of("compare.incomplete"), &newly);
    comparison_report_list(comparison, "compare.still_incomplete", STATUS_WARN, side,
                           message_of("compare.still_incomplete"), &as_before);
}

void compare_subjects(Comparison *comparison) {
    list_unpaired(comparison);
    for (size_t side = 0; side < comparison->count; side++) {
        if (side > 0)
            report_cards(comparison, side);
        report_machines(comparison, side);
    }
}
