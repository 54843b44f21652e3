// result_read: a saved result or a journal, whichever the file holds.
#include "base/encoding.h"
#include "base/json.h"
#include "base/memory.h"
#include "os/file.h"
#include "result/journal.h"
#include "result/syntax.h"

#include <stdlib.h>
#include <string.h>

// A check of sixteen GPUs takes about 300 KB. A journal in a regular file has no limit.
static const size_t LARGEST_INPUT = 64 * MIB;
enum {
    MOST_DEVICES = 256,
    MOST_CHECKS = 5000, // a GPU has about fifty
    LONGEST_ID = 128
};

static bool starts_as_journal(OsReader *file) {
    char start[64];
    size_t size = (size_t)MIN_OF(os_reader_size(file), sizeof start);
    return os_reader_read(file, 0, start, size) && journal_is_one(start, size);
}

static bool feed_file(JournalReader *reader, OsReader *file, Error *error) {
    char *block = memory_alloc(MIB);
    bool fed = true;
    for (uint64_t at = 0; fed && at < os_reader_size(file); at += MIB) {
        size_t size = (size_t)MIN_OF(os_reader_size(file) - at, MIB);
        fed = (os_reader_read(file, at, block, size) || error_set(error, "it changed while it was read")) &&
              journal_feed(reader, block, size, error);
    }
    free(block);
    return fed;
}

// A tool such as jq may have spread the lines out, or sorted their keys.
static bool is_reformatted_journal(const Text *text) {
    size_t end = 0;
    json_t *first =
        text_contains(text_string(text), "\"journal_line\"") ? syntax_parse(text, &end, NULL) : NULL;
    bool is_line = json_object_get(first, "journal_line") != NULL;
    json_decref(first);
    return is_line;
}

static bool feed_reformatted(JournalReader *reader, const Text *text, Error *error) {
    bool fed = true;
    for (size_t at = 0; fed && at + strspn(text->data + at, " \t\r\n") < text->length;) {
        json_t *json = syntax_parse(text, &at, error);
        if (!json)
            return at >= text->length; // its last line is torn
        Text line = {0};
        json_add_line(&line, json, false);
        fed = journal_feed(reader, line.data, line.length, error);
        text_free(&line);
        json_decref(json);
    }
    return fed;
}

static bool read_content(JournalReader *reader, const Text *content, bool *is_journal, Error *error) {
    *is_journal = journal_is_one(text_string(content), content->length);
    if (*is_journal)
        return journal_feed(reader, text_string(content), content->length, error);
    Text text = {0};
    bool read = encoding_to_utf8(text_string(content), content->length, &text, error) &&
                syntax_is_within_limits(&text, error);
    *is_journal = read && is_reformatted_journal(&text);
    if (*is_journal)
        read = feed_reformatted(reader, &text, error);
    text_free(&text);
    return read &&
           (*is_journal || result_parse(reader->result, text_string(content), content->length, error));
}

// The views take time that grows faster than these do. What sums up many runs has views of its own.
static bool is_of_usual_size(const Result *result, Error *error) {
    const char *command = json_get_text(result->document, "command");
    bool is_summary = text_equal(command, "fleet") || text_equal(command, "compare");
    if (result->devices.count > MOST_DEVICES)
        return error_set(error, "it has more than the limit of %d GPUs", MOST_DEVICES);
    if (!is_summary && result->entries.count > MOST_CHECKS)
        return error_set(error, "it has more than the limit of %d checks", MOST_CHECKS);
    LIST_EACH (const Entry, entry, &result->entries)
        if (strlen(entry->id) > LONGEST_ID)
            return error_set(error, "the id of a check is longer than the limit of %d bytes", LONGEST_ID);
    return true;
}

static bool read_any(Result *result, const char *path, Error *error) {
    bool is_named = !text_equal(path, "-");
    // Asked first: a run that ends while we read must not look cut off.
    bool is_being_written = is_named && os_log_is_open(path);
    OsReader *file = is_named ? os_reader_open(path, NULL) : NULL;
    JournalReader reader = {.result = result};
    Text content = {0};
    bool is_journal = file && starts_as_journal(file), read = false;
    if (is_journal) {
        read = feed_file(&reader, file, error);
    } else if (os_file_read_input(path, LARGEST_INPUT, &content, error)) {
        read = read_content(&reader, &content, &is_journal, error);
    }
    if (is_journal)
        read &= journal_finish(&reader, is_being_written, read ? error : NULL);
    text_free(&content);
    os_reader_close(file);
    return read && is_of_usual_size(result, error);
}

bool result_read(Result *result, const char *path, Error *error) {
    return read_any(result, path, error) ||
           error_set(error, "cannot read %s: %s", text_equal(path, "-") ? "standard input" : path,
                     error_cause(error));
}
