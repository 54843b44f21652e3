#include "render/burn.h"

#include "base/json.h"
#include "result/timeline.h"
#include "words/duration.h"

#include <math.h>
#include <string.h>

enum {
    INDENT = 2,
    LONGEST_TREND = 16,
    SHORTEST_TREND = 4,
    USUAL_COLUMNS = 80,
    MOST_GPUS_IN_FULL = 4 // more get one line each, so that sixteen fit a terminal
};

typedef enum {
    FIGURE_RATE,
    FIGURE_TEMPERATURE,
    FIGURE_POWER,
    FIGURE_CLOCK,
    FIGURE_COUNT,
} Figure;

static const struct {
    const char *key, *unit;
    double least_span; // of a trend line, as a share of its top: noise must look flat
} figures[FIGURE_COUNT] = {
    {"rate", NULL, 0.5}, {"temperature_c", "C", 0.2}, {"power_w", "W", 0.5}, {"sm_mhz", "MHz", 0.3}};

// "" when the sample has no such figure.
static const char *figure_text(Page *page, const json_t *sample, Figure figure) {
    double value = json_get_number(sample, figures[figure].key);
    if (isnan(value))
        return "";
    return figure == FIGURE_RATE ? arena_format(&page->arena, value >= 99.95 ? "%.0f %s" : "%#.3g %s", value,
                                                json_get_text(sample, "unit"))
                                 : arena_format(&page->arena, "%.0f %s", value, figures[figure].unit);
}

static const char *phase_text(Page *page, const json_t *sample) {
    const char *phase = json_get_text(sample, "phase");
    if (!*phase)
        return page_word(page, message_of(json_get_flag(sample, "ended") ? "live.ended" : "live.waiting"));
    return page_word(page, message_with("live.phase", "phase=%s activity=%s",
                                        phase + (text_starts_with(phase, "burn.") ? strlen("burn.") : 0),
                                        json_get_text(sample, "activity")));
}

static const char *errors_text(Page *page, const json_t *sample) {
    double errors = json_get_number(sample, "errors");
    return page_word(page,
                     message_with(errors == 1 ? "live.one_error" : "live.errors", "count=%.0f", errors));
}

static const char *left_text(Page *page, const json_t *sample) {
    double left = json_get_number(sample, "left");
    return isnan(left) ? ""
                       : page_word(page, message_with("live.left", "time=%s",
                                                      duration_text(&page->arena, ceil(left))));
}

const char *burn_sample_text(Page *page, const json_t *sample) {
    Strings parts = {0};
    strings_add(&page->arena, &parts, phase_text(page, sample));
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
        if (*figure_text(page, sample, figure))
            strings_add(&page->arena, &parts, figure_text(page, sample, figure));
    strings_add(&page->arena, &parts, errors_text(page, sample));
    return strings_join(&page->arena, &parts, ", ");
}

void render_burn_lines(Page *page, const Result *result) {
    LIST_EACH (const Device, device, &result->devices) {
        const json_t *last = json_object_get(timeline_of(result->document, device->index), "last");
        if (!json_object_get(last, "phase"))
            continue;
        page_add(
            page, TONE_PLAIN,
            page_word(page, message_with("live.line", "time=%s index=%d sample=%s left=%s simulated=%s",
                                         duration_text(&page->arena, json_get_number(last, "seconds")),
                                         device->index, burn_sample_text(page, last), left_text(page, last),
                                         result_is_simulated(result) ? "yes" : "")));
        page_end_line(page);
    }
}

void render_burn_notice(Page *page, const json_t *notice) {
    Status status = status_named(json_get_text(notice, "status"));
    int device = json_get_int(notice, "device", NO_DEVICE);
    if (status == STATUS_WARN || status == STATUS_FAIL) {
        const char *id = json_get_text(notice, "id");
        page_add(page, status == STATUS_FAIL ? TONE_BAD : TONE_DOUBTFUL, status_name(status));
        page_add(
            page, TONE_PLAIN,
            arena_format(&page->arena, " %s: ",
                         device == NO_DEVICE
                             ? id
                             : page_word(page, message_with("view.on_gpu", "id=%s index=%d", id, device))));
    }
    page_paragraph(page, page->column ? INDENT : 0, finding_say(&page->arena, notice, "summary"));
    // What concerns the run itself can be acted on now. The rest is in the report.
    if (device == NO_DEVICE && *json_get_text(notice, "fix"))
        page_paragraph(page, INDENT, finding_say(&page->arena, notice, "fix"));
}

// A line is never wrapped, since the view is redrawn in place. What has no room is left out.
static size_t room_in(const Page *page) {
    size_t columns = page->style.columns > 0 ? (size_t)page->style.columns : USUAL_COLUMNS;
    return columns > page->column + 1 ? columns - page->column - 1 : 0;
}

static void add_field(Page *page, Tone tone, const char *text) {
    size_t gap = page->column ? 2 : 0;
    if (!*text || gap + text_columns(text, strlen(text)) > room_in(page))
        return;
    page_add(page, TONE_PLAIN, gap ? "  " : "");
    page_add(page, tone, text);
}

// A rate is comparable only with those of the same phase, which are the last so many samples.
static size_t first_comparable(const json_t *gpu, Figure figure) {
    const json_t *samples = json_object_get(gpu, "samples");
    const char *phase = json_get_text(json_object_get(gpu, "last"), "phase");
    size_t first = figure == FIGURE_RATE ? json_array_size(samples) : 0;
    while (first > 0 && text_equal(json_get_text(json_array_get(samples, first - 1), "phase"), phase))
        first--;
    return first;
}

// The whole run so far in `width` bars, each the mean of its samples.
static const char *trend_text(Page *page, const json_t *gpu, Figure figure, size_t width) {
    static const char *const blocks[] = {"\u2581", "\u2582", "\u2583", "\u2584",
                                         "\u2585", "\u2586", "\u2587"};
    static const char *const plain[COUNT_OF(blocks)] = {"_", ".", "-", "=", "+", "*", "#"};
    const char *const *bars = page->style.plain_bars ? plain : blocks;
    const json_t *samples = json_object_get(gpu, "samples");
    size_t first = first_comparable(gpu, figure), count = json_array_size(samples) - first,
           used = MIN_OF(width, count);
    double sums[LONGEST_TREND] = {0}, counts[LONGEST_TREND] = {0}, low = INFINITY, high = 0;
    for (size_t i = 0; used && i < count; i++) {
        double value = json_get_number(json_array_get(samples, first + i), figures[figure].key);
        sums[i * used / count] += isnan(value) ? 0 : value;
        counts[i * used / count] += !isnan(value);
    }
    for (size_t i = 0; i < used; i++) {
        low = fmin(low, sums[i] / counts[i]);
        high = fmax(high, sums[i] / counts[i]);
    }
    low = fmin(low, high * (1 - figures[figure].least_span));
    Strings line = {0};
    size_t top = COUNT_OF(blocks) - 1;
    for (size_t i = 0; i < width; i++) {
        double level = i < used ? (sums[i] / counts[i] - low) / (high - low) : NAN;
        strings_add(&page->arena, &line, level >= 0 && level <= 1 ? bars[lround(level * (double)top)] : " ");
    }
    return strings_join(&page->arena, &line, "");
}

static void add_work(Page *page, const json_t *gpu) {
    const json_t *last = json_object_get(gpu, "last");
    add_field(page, TONE_PLAIN, arena_format(&page->arena, "%*s%s", INDENT, "", phase_text(page, last)));
    add_field(page, TONE_PLAIN, figure_text(page, last, FIGURE_RATE));
    size_t width = MIN_OF(room_in(page) / 2, (size_t)LONGEST_TREND);
    if (json_object_get(last, "rate") && width >= SHORTEST_TREND)
        add_field(page, TONE_FAINT, trend_text(page, gpu, FIGURE_RATE, width));
    page_end_line(page);
}

static void add_readings(Page *page, const json_t *gpu) {
    enum {
        READINGS = FIGURE_COUNT - FIGURE_TEMPERATURE,
        TEXT_COLUMNS = 28 // of all three, with their gaps
    };
    size_t width = MIN_OF((MAX_OF(room_in(page), (size_t)TEXT_COLUMNS) - TEXT_COLUMNS) / READINGS,
                          (size_t)LONGEST_TREND);
    for (Figure figure = FIGURE_TEMPERATURE; figure < FIGURE_COUNT; figure++) {
        const char *text = figure_text(page, json_object_get(gpu, "last"), figure);
        if (!*text)
            continue;
        add_field(page, TONE_PLAIN, arena_format(&page->arena, "%*s%s", page->column ? 0 : INDENT, "", text));
        if (width >= SHORTEST_TREND)
            page_add(page, TONE_FAINT,
                     arena_format(&page->arena, " %s", trend_text(page, gpu, figure, width)));
    }
    if (page->column)
        page_end_line(page);
}

static bool has_failed(const Result *result, int device) {
    LIST_EACH (const Entry, entry, &result->entries)
        if (entry->device == device && entry->status == STATUS_FAIL)
            return true;
    return false;
}

static void add_gpu(Page *page, const Result *result, const Device *device) {
    const json_t *gpu = timeline_of(result->document, device->index), *last = json_object_get(gpu, "last");
    bool failed = has_failed(result, device->index), in_full = result->devices.count <= MOST_GPUS_IN_FULL;
    add_field(page, TONE_STRONG, page_word(page, message_with("live.gpu", "index=%d", device->index)));
    add_field(page, TONE_BAD, failed ? status_name(STATUS_FAIL) : "");
    add_field(page, failed ? TONE_BAD : TONE_GOOD, last ? errors_text(page, last) : "");
    add_field(page, TONE_PLAIN, left_text(page, last));
    for (Figure figure = FIGURE_TEMPERATURE; !in_full && figure < FIGURE_COUNT; figure++)
        add_field(page, TONE_PLAIN, figure_text(page, last, figure));
    if (in_full)
        add_field(page, TONE_FAINT, device->name);
    else
        add_field(page, TONE_PLAIN, phase_text(page, last));
    page_end_line(page);
    if (!in_full || !last)
        return;
    add_work(page, gpu);
    add_readings(page, gpu);
}

void render_burn_live(Page *page, const Result *result) {
    add_field(page, TONE_DOUBTFUL,
              result_is_simulated(result) ? page_word(page, message_of("live.simulated")) : "");
    add_field(page, TONE_FAINT, page_word(page, message_of("live.heading")));
    page_end_line(page);
    LIST_EACH (const Device, device, &result->devices)
        add_gpu(page, result, device);
}
