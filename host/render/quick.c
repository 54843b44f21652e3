#include "render/quick.h"

#include "base/json.h"
#include "render/text.h"
#include "result/verdict.h"

static bool is_amiss(const Result *result, const Entry *entry, Status status) {
    return entry->status == status &&
           (status != STATUS_SKIP || (!*entry->cause && holds_up_the_verdict(result, entry)));
}

// The first such entry in full, and the others by name. "" when there is none.
static const char *describe(Page *page, const Result *result, Status status) {
    const Entry *first = NULL;
    Strings names = {0};
    LIST_EACH (const Entry, entry, &result->entries) {
        if (!is_amiss(result, entry, status))
            continue;
        first = first ? first : entry;
        strings_add(&page->arena, &names,
                    entry->device == NO_DEVICE ? entry->id
                                               : page_word(page, message_with("view.on_gpu", "id=%s index=%d",
                                                                              entry->id, entry->device)));
    }
    if (!first)
        return "";
    Strings lines = strings_split(&page->arena, entry_say(&page->arena, first).summary, '\n');
    Strings others = {.items = names.items + 1, .count = names.count - 1};
    return page_word(page, message_with("quick.finding", "name=%s others=%s summary=%s", names.items[0],
                                        strings_join(&page->arena, &others, ", "),
                                        lines.count ? lines.items[0] : ""));
}

static const char *statement_of(Page *page, const Result *result) {
    const char *failure = describe(page, result, STATUS_FAIL), *warning = describe(page, result, STATUS_WARN),
               *gap = describe(page, result, STATUS_SKIP);
    if (result->verdict == VERDICT_FAIL)
        return *failure ? failure : warning;
    if (result->verdict == VERDICT_INCOMPLETE)
        return *gap ? gap : verdict_of_run(page, result);
    size_t passed = 0;
    LIST_EACH (const Entry, entry, &result->entries)
        passed += entry->status == STATUS_PASS;
    const json_t *selection = json_object_get(result->document, "selection");
    Strings only = json_get_strings(&page->arena, selection, "only"),
            skip = json_get_strings(&page->arena, selection, "skip");
    return page_word(page,
                     message_with("quick.pass", "count=%zu gpus=%zu seconds=%.1f only=%s skip=%s warning=%s",
                                  passed, result->devices.count, json_get_number(result->document, "seconds"),
                                  strings_join(&page->arena, &only, ","),
                                  strings_join(&page->arena, &skip, ","), warning));
}

void render_quick(Page *page, const Result *result) {
    page_add(page, tone_of_verdict(result->verdict), verdict_name(result->verdict));
    if (result_is_simulated(result))
        page_add(page, TONE_DOUBTFUL, " (SIMULATED)");
    page_add(page, TONE_PLAIN,
             arena_format(&page->arena, ": %s: %s",
                          json_get_text(json_object_get(result->document, "host"), "name"),
                          statement_of(page, result)));
    page_end_line(page);
}
