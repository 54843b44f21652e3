#include "result/journal.h"

#include "base/json.h"

#include <string.h>

static const char *const event_names[EVENT_COUNT] = {
    [EVENT_START] = "start", [EVENT_UPDATE] = "update",     [EVENT_DEVICE] = "device",
    [EVENT_CHECK] = "check", [EVENT_REVISION] = "revision", [EVENT_SAMPLE] = "sample",
    [EVENT_PHASE] = "phase", [EVENT_NOTICE] = "notice",     [EVENT_END] = "end",
};
static const char LINE_KEY[] = "journal_line";
static const size_t LONGEST_LINE = 4 * MIB;

// The reader of a journal may be another version, and must know the label even if no later line survives.
static void add_provenance(json_t *start, const Result *result) {
    static const char *const keys[] = {"schema", "tool", "simulated"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        json_object_set(start, keys[i], json_object_get(result->document, keys[i]));
}

bool journal_write(Journal *journal, Result *result, Error *error) {
    Text text = {0};
    for (size_t i = 0; journal->log && i < json_array_size(result->unjournaled); i++) {
        const json_t *pair = json_array_get(result->unjournaled, i);
        Event event = (Event)json_integer_value(json_array_get(pair, 0));
        if (event == EVENT_START)
            add_provenance(json_array_get(pair, 1), result);
        json_t *line = json_pack("{s:I, s:s, s:O}", LINE_KEY, (json_int_t)++journal->lines, "event",
                                 event_names[event], "body", json_array_get(pair, 1));
        json_add_line(&text, line, false);
        json_decref(line);
    }
    json_array_clear(result->unjournaled);
    bool written = text.length == 0 || os_log_append(journal->log, text.data, text.length, error);
    text_free(&text);
    if (!written) {
        os_log_close(journal->log);
        journal->log = NULL;
    }
    return written;
}

// A journal is printable ASCII. So leaving out all other bytes undoes UTF-16, a byte order mark, CRLF, and
// the zeros with which a file system pads a file after a power cut.
static bool is_content(char byte) {
    return byte >= ' ' && byte <= '~';
}

bool journal_is_one(const char *bytes, size_t size) {
    char start[sizeof LINE_KEY + 2] = "";
    for (size_t i = 0, length = 0; i < size && length < sizeof start - 1; i++)
        if (is_content(bytes[i]))
            start[length++] = bytes[i];
    return text_starts_with(start, "{\"") && text_equal(start + 2, LINE_KEY);
}

// The keys that make a document a result come only from the start, or from events of their own.
static bool would_spoil_the_result(Event event, const json_t *body) {
    const json_t *simulated = json_object_get(body, "simulated");
    return json_object_get(body, "checks") || json_object_get(body, "devices") ||
           (json_object_get(body, "schema") &&
            (event != EVENT_START || json_get_int(body, "schema", 0) < 1)) ||
           ((simulated || event == EVENT_START) && !json_is_boolean(simulated));
}

static bool apply(JournalReader *reader, const json_t *line, Error *error) {
    json_t *body = json_object_get(line, "body");
    json_int_t number = json_get_int(line, LINE_KEY, 0);
    Event event = 0;
    while (event < EVENT_COUNT && !text_equal(event_names[event], json_get_text(line, "event")))
        event++;
    // A damaged line shows as a gap in the numbers once a later one is whole.
    if (!json_is_object(body) || number < 1)
        return true;
    if ((event == EVENT_START) != (reader->lines == 0) || reader->ended || number <= reader->lines)
        return error_set(error, reader->lines ? "it holds more than one run" : "its first line is damaged");
    if (event == EVENT_START && !result_schema_is_known(body, error))
        return false;
    if (would_spoil_the_result(event, body))
        return error_set(error, "its line %lld is not one that gpuvet writes", (long long)number);
    reader->missing += (size_t)(number - reader->lines - 1);
    // An event that this version does not know is passed over, but not one that may have been a failure.
    reader->missing += event == EVENT_COUNT && json_object_get(body, "status");
    reader->lines = number;
    reader->ended = event == EVENT_END;
    return event == EVENT_COUNT || result_apply(reader->result, event, json_incref(body), error);
}

static bool end_line(JournalReader *reader, Error *error) {
    json_t *line = json_loadb(text_string(&reader->line), reader->line.length, 0, NULL);
    bool applied = apply(reader, line, error);
    json_decref(line);
    text_free(&reader->line);
    return applied;
}

bool journal_feed(JournalReader *reader, const char *bytes, size_t size, Error *error) {
    for (size_t at = 0; at < size; at++) {
        size_t start = at;
        // Within a line, other bytes are UTF-8 that a tool such as jq has put for our escapes.
        while (at < size &&
               (is_content(bytes[at]) || (bytes[at] & 0x80 && (at > start || reader->line.length))))
            at++;
        if (at > start && reader->line.length < LONGEST_LINE)
            text_add_n(&reader->line, bytes + start, at - start);
        if (at < size && (bytes[at] == '\n' || bytes[at] == '\r') && !end_line(reader, error))
            return false;
    }
    return true;
}

bool journal_finish(JournalReader *reader, bool is_being_written, Error *error) {
    Result *result = reader->result;
    if (!end_line(reader, error))
        return false;
    if (reader->lines == 0)
        return error_set(error, "it is a journal that is cut off in its first line");
    if (!reader->ended)
        result_apply(result, EVENT_UPDATE,
                     json_pack("{s:s}", "unfinished", is_being_written ? "running" : "cut off"), NULL);
    if (reader->missing) {
        // One of them may have been a failure.
        Message message = message_with("journal.damaged", "count=%zu", reader->missing);
        json_t *entry = entry_new("burn.journal.damage", STATUS_SKIP, NO_DEVICE, &message);
        json_object_set_new(entry, "required", json_true());
        result_apply(result, EVENT_CHECK, entry, NULL);
    }
    return true;
}
