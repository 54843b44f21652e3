#include "burn/tally.h"

#include "base/json.h"
#include "result/entry.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    EVIDENCE_KEPT = 8
};
// Every reader of JSON keeps this exactly. The count stops here, and never wraps round to zero.
static const uint64_t MOST_MISMATCHES = (uint64_t)1 << 53;

void burn_verified(Burn *burn, double work, double seconds) {
    if (burn->repeating || !(work > 0 && isfinite(work)))
        return;
    burn->tally->verified++;
    if (seconds > 0 && isfinite(seconds)) {
        burn->tally->work += work;
        burn->tally->seconds += seconds;
    }
}

static void keep_evidence(Tally *tally, const Burn *source, uint64_t count, const Message *message) {
    json_t *evidence = entry_new("", STATUS_FAIL, NO_DEVICE, message);
    json_array_append_new(tally->evidence,
                          json_pack("{s:O*, s:O, s:I, s:o, s:i, s:I}", "summary",
                                    json_object_get(evidence, "summary"), "message",
                                    json_object_get(evidence, "message"), "errors", (json_int_t)count, "seed",
                                    json_sprintf("0x%016" PRIx64, source->seed), "visit", (int)source->visit,
                                    "step", (json_int_t)source->step));
    json_decref(evidence);
}

void burn_mismatch(Burn *burn, uint64_t count, Message evidence) {
    Tally *tally = burn->tally->under ? burn->tally->under->tally : burn->tally;
    tally->step_was_wrong = true;
    if (burn->repeating)
        return;
    count = MAX_OF(MIN_OF(count, MOST_MISMATCHES), 1);
    if (tally->mismatches == 0)
        tally->first = evidence;
    tally->mismatches = MIN_OF(tally->mismatches + count, MOST_MISMATCHES);
    if (json_array_size(tally->evidence) < EVIDENCE_KEPT)
        keep_evidence(tally, burn, count, &evidence);
}

uint64_t burn_mismatches(const Burn *burn) {
    return (burn->tally->under ? burn->tally->under : burn)->tally->mismatches;
}

json_t *burn_finding(Burn *burn, const char *id, Status status, Message message) {
    json_t *entry = entry_new(id, status, burn->gpu->index, &message);
    json_object_set_new(entry, "metrics", json_array());
    json_array_append_new(burn->tally->phase->tally.findings, entry);
    return json_object_get(entry, "metrics");
}

bool tally_adopt_mismatch(Burn *burn) {
    Message *setback = &burn->gpu->setback.message;
    if (!text_starts_with(setback->key, "mismatch."))
        return false;
    const char *wrong = message_argument(setback, "wrong");
    burn_mismatch(burn, wrong ? strtoull(wrong, NULL, 10) : 1, *setback);
    setback->key = NULL;
    return true;
}

json_t *tally_entry(const Burn *burn, Status status, const Message *message) {
    const Tally *tally = burn->tally;
    json_t *entry = entry_new(tally->phase->workload->id, status, burn->gpu->index, message);
    json_object_set_new(entry, "errors", json_integer((json_int_t)tally->mismatches));
    json_object_set_new(entry, "verified_steps", json_integer((json_int_t)tally->verified));
    if (tally->mismatches == 0)
        return entry;
    Message note =
        message_with("burn.errors", "count=%" PRIu64 " again=%s once=%s", tally->mismatches,
                     tally->repeat == REPEAT_WRONG ? "yes" : "", tally->repeat == REPEAT_RIGHT ? "yes" : "");
    entry_add_note(entry, &note);
    json_object_set_new(entry, "recurs",
                        tally->repeat == REPEAT_NOT_DONE ? json_null()
                                                         : json_boolean(tally->repeat == REPEAT_WRONG));
    json_object_set_new(entry, "evidence", json_deep_copy(tally->evidence));
    return entry;
}
