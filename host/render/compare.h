// The views of a comparison. Its tables are made once, and laid out for a terminal or on a sheet.
#pragma once

#include "render/view.h"

extern const CommandView compare_view;

typedef struct {
    Page *page;
    Arena *arena;
    Sheet *sheet;       // NULL for a terminal
    const json_t *json; // the result's "comparison"
    size_t sides;
} Compared;

Compared compared_of(Page *page, Sheet *sheet, const Result *result);
// What heads the side's columns: its label when all are short, or else a letter.
const char *compared_name(const Compared *compared, size_t side);
const json_t *compared_list(const Compared *compared, const char *key);

Table table_of_sides(const Compared *compared);
Table table_of_stack(const Compared *compared);
Table table_of_statuses(const Compared *compared);
Table table_of_numerics(const Compared *compared);
Table table_of_unpaired(const Compared *compared);
Table table_of_figures(const Compared *compared);
Table table_of_cards(const Compared *compared);
Table table_of_slower_cards(const Compared *compared);
// One row for each figure on each side, then one for each entry.
Table csv_of_comparison(Page *page, const Result *result);

// What the JSON calls an outcome or a cause, for people.
const char *compared_word(const Compared *compared, const char *name);
// Its badge. Nothing for a cell without one.
void add_outcome(const Compared *compared, Table *table, const json_t *cell);
// "node7 GPU 1".
const char *card_place(Arena *arena, const json_t *card);
// That, the model and UUID, as three cells.
void add_card(Table *table, const json_t *card);
// "+2.5%". "" for NaN.
const char *signed_percent(Arena *arena, double share);
