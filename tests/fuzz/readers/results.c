// Saved results and journals. Whatever opens must also be shown, saved and opened again.
#include "fuzz/readers/readers.h"

#include "base/json.h"
#include "render/text.h"
#include "result/journal.h"

#include <string.h>

void show_and_reopen(const Result *result) {
    LIST_EACH (const Entry, entry, &result->entries)
        PROMISE(entry->status != STATUS_FAIL || result->verdict == VERDICT_FAIL);
    Page page = {.style = {.columns = 60, .verbose = result->entries.count % 2}};
    render_text(&page, result);
    PROMISE(!strpbrk(text_string(&page.text), "\033\r\a\b"));
    page_free(&page);

    Text saved = {0};
    Result again = {0};
    json_add_line(&saved, result->document, false);
    PROMISE(result_parse(&again, saved.data, saved.length, NULL) && again.verdict == result->verdict);
    result_free(&again);
    text_free(&saved);
}

void fuzz_result(const Input *input) {
    Result result = {0};
    Error error = {""};
    if (result_parse(&result, input->bytes, input->size, &error))
        show_and_reopen(&result);
    else
        PROMISE(*error.text);
    result_free(&result);
}

// In two pieces, as a long one is read.
void fuzz_journal(const Input *input) {
    Result result = {0};
    Error error = {""};
    JournalReader reader = {.result = &result};
    size_t half = input->size / 4 * 2;
    journal_is_one(input->bytes, input->size);
    bool read = journal_feed(&reader, input->bytes, half, &error) &&
                journal_feed(&reader, input->bytes + half, input->size - half, &error);
    if (journal_finish(&reader, false, &error) && read) {
        PROMISE(reader.ended || result.verdict != VERDICT_PASS);
        show_and_reopen(&result);
    }
    result_free(&result);
}
