#include "fleet/report.h"

#include "base/json.h"
#include "base/memory.h"
#include "fleet/skim.h"
#include "os/file.h"
#include "result/journal.h"
#include "result/private_names.h"
#include "result/timeline.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Larger files go the slow way, which has the limit.
static const size_t LARGEST_SKIMMED = 32 * MIB;

static char *buffer_for(ReportReader *reader, size_t size) {
    if (size + SCAN_PADDING >= reader->buffer_size) {
        reader->buffer_size = size + SCAN_PADDING + 1;
        reader->buffer = memory_resize(reader->buffer, reader->buffer_size);
    }
    memset(reader->buffer + size, 0, SCAN_PADDING + 1);
    return reader->buffer;
}

// For a file as gpuvet wrote it. It says nothing when it fails: read_in_full has the last word.
static bool read_skimmed(ReportReader *reader, const char *path, Skim *skim, Result *result) {
    OsReader *file = text_equal(path, "-") ? NULL : os_reader_open(path, NULL);
    Error ignored;
    bool read = file && os_reader_size(file) <= LARGEST_SKIMMED;
    size_t size = read ? (size_t)os_reader_size(file) : 0;
    read = read && os_reader_read(file, 0, buffer_for(reader, size), size) &&
           skim_result(skim, reader->buffer, size) &&
           result_parse(result, skim->kept.data, skim->kept.length, &ignored);
    os_reader_close(file);
    if (!read) {
        result_free(result);
        skim_free(skim);
    }
    return read;
}

// For a journal, or another encoding. Written out again, it gives its readings in the same way.
static bool read_in_full(ReportReader *reader, const char *path, Skim *skim, Result *result, Error *error) {
    if (!result_read(result, path, error))
        return false;
    Text text = {0};
    json_t *checks = json_pack("{s:O}", "checks", json_object_get(result->document, "checks"));
    json_add_line(&text, checks, false);
    skim_result(skim, memcpy(buffer_for(reader, text.length), text.data, text.length), text.length);
    json_decref(checks);
    text_free(&text);
    return true;
}

static Card card_of(Arena *arena, const Device *device, bool is_redacted) {
    const json_t *properties = device->properties;
    // The parts of a card that MIG makes have one address.
    bool has_slot = *device->pci_address && !text_starts_with(device->uuid, "MIG-");
    return (Card){
        .index = device->index,
        .name = arena_copy(arena, device->name),
        .uuid = is_redacted ? "" : arena_copy(arena, device->uuid),
        .slot = arena_copy(arena, has_slot ? device->pci_address : device->uuid),
        .sm_count = json_get_int(properties, "sm_count", 0),
        .memory_bus_bits = json_get_int(properties, "memory_bus_bits", 0),
        .power_limit_w = json_get_int(properties, "power_limit_mw", 0) / 1000,
        .link_width = json_get_int(properties, "link_width", 0),
        .link_generation = json_get_int(properties, "link_generation_max", 0),
    };
}

static const char *unit_of(Arena *arena, Span json) {
    json_t *string = json_loadb(json.start, json.length, JSON_DECODE_ANY, NULL);
    const char *unit = json_is_string(string) ? arena_copy(arena, json_string_value(string)) : "";
    json_decref(string);
    return unit;
}

static void take_cards(ReportReader *reader, const Result *result, const Skim *skim, Report *report) {
    report->cards.items = arena_alloc(&reader->arena, result->devices.count * sizeof(Card));
    LIST_EACH (const Device, device, &result->devices) {
        Card *card = &report->cards.items[report->cards.count++];
        *card = card_of(&reader->arena, device, json_get_flag(result->document, "redacted"));
        if (json_get_int(device->properties, "busy_percent", 0) >= DEVICE_BUSY_PERCENT)
            continue;
        LIST_EACH (const Sighting, sighting, &skim->sightings) {
            if (sighting->device != device->index)
                continue;
            card->readings[sighting->gauge] = sighting->reading;
            if (!reader->units[sighting->gauge])
                reader->units[sighting->gauge] = unit_of(&reader->arena, sighting->unit);
        }
    }
}

static void add_problem(ReportReader *reader, Report *report, const json_t *entry, Status status) {
    Arena *arena = &reader->arena;
    LIST_EACH (const Problem, known, &report->problems)
        if (known->status == status && text_equal(known->id, json_get_text(entry, "id")))
            return;
    json_t *message = json_object_get(entry, "message");
    if (!reader->messages)
        reader->messages = json_array();
    json_array_append(reader->messages, message);
    *LIST_ADD(arena, &report->problems) =
        (Problem){.id = arena_copy(arena, json_get_text(entry, "id")),
                  .status = status,
                  .device = json_get_int(entry, "device", NO_DEVICE),
                  .summary = arena_copy(arena, json_get_text(entry, "summary")),
                  .fix = arena_copy(arena, json_get_text(entry, "fix")),
                  .message = message};
}

static void add_own_problem(ReportReader *reader, Report *report, const char *id, Status status,
                            Message message) {
    json_t *entry = entry_new(id, status, NO_DEVICE, &message);
    add_problem(reader, report, entry, status);
    json_decref(entry);
}

static bool has_problem(const Report *report, Status status) {
    LIST_EACH (const Problem, problem, &report->problems)
        if (problem->status == status)
            return true;
    return false;
}

static const json_t *json_of(const Result *result, const Entry *entry) {
    return json_array_get(json_object_get(result->document, "checks"),
                          (size_t)(entry - result->entries.items));
}

static void take_gaps(ReportReader *reader, const Result *result, Report *report) {
    LIST_EACH (const Entry, entry, &result->entries) {
        if (entry->status != STATUS_SKIP || !entry->required)
            continue;
        const Entry *cause = result_entry(result, entry->cause, entry->device);
        add_problem(reader, report, json_of(result, cause && cause->status != STATUS_PASS ? cause : entry),
                    STATUS_SKIP);
    }
    if (!has_problem(report, STATUS_SKIP))
        add_own_problem(reader, report, "verdict", STATUS_SKIP, message_of("fleet.incomplete"));
}

static void take_problems(ReportReader *reader, const Result *result, Report *report) {
    const json_t *document = result->document, *phases = timeline_marks(document, "phases");
    LIST_EACH (const Entry, entry, &result->entries)
        if (entry->status >= STATUS_WARN)
            add_problem(reader, report, json_of(result, entry),
                        json_get_flag(document, "strict") ? STATUS_FAIL : entry->status);
    // No verdict may be lost for want of an entry that explains it.
    if (report->verdict == VERDICT_FAIL && !has_problem(report, STATUS_FAIL))
        add_own_problem(reader, report, "verdict", STATUS_FAIL, message_of("fleet.failed"));
    if (text_equal(json_get_text(document, "unfinished"), "running"))
        add_own_problem(reader, report, "running", STATUS_SKIP, message_of("fleet.running"));
    else if (report->is_unfinished)
        add_own_problem(
            reader, report, "cut_off", STATUS_SKIP,
            message_with("fleet.cut_off", "phase=%s",
                         json_get_text(json_array_get(phases, json_array_size(phases) - 1), "id")));
    else if (report->verdict == VERDICT_INCOMPLETE && json_get_flag(document, "interrupted"))
        add_own_problem(reader, report, "interrupted", STATUS_SKIP, message_of("fleet.interrupted"));
    else if (report->verdict == VERDICT_INCOMPLETE)
        take_gaps(reader, result, report);
}

static const char *selection_of(Arena *arena, const json_t *document) {
    const json_t *selection = json_object_get(document, "selection");
    Strings only = json_get_strings(arena, selection, "only"),
            skip = json_get_strings(arena, selection, "skip");
    return only.count + skip.count == 0 ? ""
                                        : arena_format(arena, "%s/%s", strings_join(arena, &only, ","),
                                                       strings_join(arena, &skip, ","));
}

static const char *host_of(const json_t *document) {
    return json_get_flag(document, "redacted") ? ""
                                               : json_get_text(json_object_get(document, "host"), "name");
}

static void take_report(ReportReader *reader, const Result *result, Report *report) {
    Arena *arena = &reader->arena;
    const json_t *document = result->document;
    report->command = arena_copy(arena, json_get_text(document, "command"));
    report->time = arena_copy(arena, json_get_text(document, "time"));
    report->host = arena_copy(arena, host_of(document));
    report->verdict = result->verdict;
    report->is_simulated = result_is_simulated(result);
    report->is_quick = json_get_flag(document, "quick");
    report->is_unfinished = *json_get_text(document, "unfinished") != '\0';
    report->is_interrupted = json_get_flag(document, "interrupted");
    report->burn_seconds = fmax(json_get_number(json_object_get(document, "burn"), "duration"), 0);
    report->selection = selection_of(arena, document);
    for (Component component = 0; component < COMPONENT_COUNT; component++) {
        const json_t *item = json_object_get(json_object_get(document, "stack"), component_name(component));
        report->stack[component] =
            json_is_null(item) ? NULL : arena_copy(arena, json_get_text(item, "version"));
    }
    take_problems(reader, result, report);
}

bool report_read(ReportReader *reader, const char *path, Report *report, Error *error) {
    Result result = {0};
    *report = (Report){.path = path};
    Skim skim = {0};
    // What skimming drops may give a name away.
    bool read = (!reader->private_names && read_skimmed(reader, path, &skim, &result)) ||
                read_in_full(reader, path, &skim, &result, error);
    if (read) {
        take_report(reader, &result, report);
        take_cards(reader, &result, &skim, report);
    }
    if (read && reader->private_names)
        private_names_note(reader->private_names, result.document);
    skim_free(&skim);
    result_free(&result);
    return read;
}

bool report_has_journal(const Report *report, const char *path) {
    bool is_candidate = *report->host && !report->is_unfinished && text_equal(report->command, "burn");
    OsReader *file = is_candidate ? os_reader_open(path, NULL) : NULL;
    char start[4096];
    size_t size = file ? (size_t)MIN_OF(os_reader_size(file), sizeof start) : 0;
    json_t *line = file && os_reader_read(file, 0, start, size) && journal_is_one(start, size)
                       ? json_loadb(start, size, JSON_DISABLE_EOF_CHECK, NULL)
                       : NULL;
    const json_t *body = json_object_get(line, "body");
    // Two burn-ins on one node may start in the same second, so the names must agree too.
    bool is_twin = text_equal(host_of(body), report->host) &&
                   text_equal(json_get_text(body, "time"), report->time) &&
                   text_starts_with(path, report->path);
    json_decref(line);
    os_reader_close(file);
    return is_twin;
}

static bool has_passed(const Result *result, const Problem *problem) {
    bool is_listed = false;
    LIST_EACH (const Entry, entry, &result->entries) {
        if (!text_equal(entry->id, problem->id))
            continue;
        if (entry->status != STATUS_PASS)
            return false;
        is_listed = true;
    }
    // A finding about the install has no entry once it is mended. An expectation has none when it is not
    // given.
    return is_listed || (problem->device == NO_DEVICE && !text_contains(problem->id, "expect"));
}

bool report_clears(const Report *newer, const Report *older) {
    if (newer->verdict == VERDICT_INCOMPLETE || newer->is_unfinished || newer->is_interrupted ||
        newer->burn_seconds < older->burn_seconds)
        return false;
    Result result = {0};
    // A pipe can be read only once.
    bool clears = os_file_info(newer->path).kind == OS_FILE && result_read(&result, newer->path, NULL);
    LIST_EACH (const Problem, problem, &older->problems)
        clears = clears && (problem->status != STATUS_FAIL || has_passed(&result, problem));
    result_free(&result);
    return clears;
}

void report_reader_free(ReportReader *reader) {
    json_decref(reader->messages);
    json_decref(reader->private_names);
    free(reader->buffer);
    arena_free(&reader->arena);
}
