#include "plan/turns.h"

#include "os/console.h"
#include "plan/repeats.h"

typedef struct {
    Runs runs;
    Message refusal; // has a key once the plan has refused one of its runs
} Record;

// The sequence of Thue and Morse.
static bool goes_backwards(size_t round) {
    bool backwards = false;
    for (; round; round &= round - 1)
        backwards = !backwards;
    return backwards;
}

// A later refusal means that the machine has changed, as when the GPU that --device names has dropped out.
// What the earlier runs found is then worth the most.
static bool take_turn(Arena *arena, const Turns *turns, const Contender *contender, Record *record,
                      Error *error) {
    Result run = {0};
    bool accepted = turns->plan(&contender->request, &run, error);
    if (accepted || record->runs.count == 0)
        *LIST_ADD(arena, &record->runs) = run;
    else
        result_free(&run);
    if (!accepted)
        record->refusal = message_with("repeats.refused", "error=%s", error_cause(error));
    return accepted;
}

static void conclude(Record *record, const Turns *turns, Result *result) {
    repeats_fold(&record->runs, result);
    if (record->refusal.key)
        repeats_fall_short(result, &record->refusal);
    if (os_interrupted() && record->runs.count < turns->rounds)
        result_apply(result, EVENT_END, json_pack("{s:b}", "interrupted", true), NULL);
    LIST_EACH (Result, run, &record->runs)
        result_free(run);
}

bool turns_take(const Turns *turns, Contenders *contenders, Error *error) {
    Arena arena = {0};
    size_t count = contenders->count;
    Record *records = arena_alloc(&arena, count * sizeof *records);
    bool usable = true;
    for (size_t round = 0, turn = 0; round < turns->rounds; round++) {
        // The first round is always whole: after an interrupt a plan returns at once, with a result that says
        // so.
        for (size_t place = 0; usable && place < count && (round == 0 || !os_interrupted()); place++) {
            size_t who = goes_backwards(round) ? count - 1 - place : place;
            turns->announce(&contenders->items[who], ++turn, count * turns->rounds);
            usable = take_turn(&arena, turns, &contenders->items[who], &records[who], error) || turn > 1;
        }
    }
    for (size_t who = 0; who < count; who++)
        if (records[who].runs.count)
            conclude(&records[who], turns, &contenders->items[who].result);
    arena_free(&arena);
    return usable;
}
