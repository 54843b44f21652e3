#include "render/section.h"

#include "base/json.h"
#include "render/chart.h"
#include "result/timeline.h"
#include "words/duration.h"

#include <math.h>
#include <string.h>

enum {
    MOST_TICKS = 6,
    MOST_RATE_UNITS = 4,
    FEWEST_RATES = 5, // that make a line worth drawing
    MOST_PHASES = 32
};

// One GPU's share of the timeline.
typedef struct {
    Sheet *sheet;
    const Result *result;
    int device;
    const json_t *samples;
    Chart frame; // the axis of time, with the phases and the events
} Trace;

static const char *phase_name(const char *id) {
    return id + (text_starts_with(id, "burn.") ? strlen("burn.") : 0);
}

static void add_ticks(Trace *trace) {
    static const double steps[] = {1,   2,    5,    10,   20,   30,    60,    120,  300,
                                   600, 1200, 1800, 3600, 7200, 14400, 21600, 43200};
    double end = trace->frame.x_high, step = 86400 * ceil(end / (MOST_TICKS - 1) / 86400);
    for (size_t i = COUNT_OF(steps); i-- > 0;)
        step = end / steps[i] < MOST_TICKS ? steps[i] : step;
    for (int i = 0; i < MOST_TICKS && i * step <= end; i++)
        *LIST_ADD(trace->sheet->arena, &trace->frame.ticks) =
            (ChartMark){.x = i * step, .label = duration_text(trace->sheet->arena, i * step)};
}

// When this GPU's load ended, which may be before the others'.
static double end_of_work(const Trace *trace) {
    for (size_t i = 0; i < json_array_size(trace->samples); i++)
        if (json_get_flag(json_array_get(trace->samples, i), "ended"))
            return json_get_number(json_array_get(trace->samples, i), "seconds");
    return trace->frame.x_high;
}

static void add_bands(Trace *trace) {
    const json_t *phases = timeline_marks(trace->result->document, "phases");
    double end = end_of_work(trace);
    for (size_t i = 0; i < json_array_size(phases); i++) {
        const json_t *phase = json_array_get(phases, i), *next = json_array_get(phases, i + 1);
        // A long run's list has a gap, and the phase before it has no known end.
        bool has_end = !next || !(json_get_number(next, "number") > json_get_number(phase, "number") + 1);
        double start = json_get_number(phase, "seconds");
        if (has_end && start < end && json_get_int(phase, "device", trace->device) == trace->device)
            *LIST_ADD(trace->sheet->arena, &trace->frame.bands) =
                (ChartMark){.x = start,
                            .end = fmin(json_get_number(next, "seconds"), end),
                            .label = phase_name(json_get_text(phase, "id"))};
    }
}

static Status status_of(const json_t *event) {
    Status status = status_named(json_get_text(event, "status"));
    return status == STATUS_COUNT ? STATUS_SKIP : status;
}

static void add_events(Trace *trace) {
    const json_t *events = timeline_marks(trace->result->document, "events");
    double labelled_at = -HUGE_VAL;
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        double at = json_get_number(event, "seconds");
        if (status_of(event) < STATUS_WARN || isnan(at) ||
            json_get_int(event, "device", trace->device) != trace->device)
            continue;
        // Labels must not cover each other, and the table below names every event.
        bool has_room = at - labelled_at > trace->frame.x_high / 4;
        labelled_at = has_room ? at : labelled_at;
        *LIST_ADD(trace->sheet->arena, &trace->frame.events) =
            (ChartMark){.x = at,
                        .label = has_room ? status_name(status_of(event)) : "",
                        .tone = tone_of_status(status_of(event))};
    }
}

// With a `unit`, of the samples that have that unit.
static Chart chart_of(const Trace *trace, Message title, const char *key, const char *unit) {
    Chart chart = trace->frame;
    ChartSeries *series = LIST_ADD(trace->sheet->arena, &chart.series);
    chart.title = sheet_word(trace->sheet, title);
    for (size_t i = 0; i < json_array_size(trace->samples); i++) {
        const json_t *sample = json_array_get(trace->samples, i);
        bool counts = !unit || text_equal(json_get_text(sample, "unit"), unit);
        *LIST_ADD(trace->sheet->arena, &series->points) =
            (ChartPoint){json_get_number(sample, "seconds"), counts ? json_get_number(sample, key) : NAN};
    }
    return chart;
}

static void add_chart(const Trace *trace, Message title, const char *key, double limit) {
    Chart chart = chart_of(trace, title, key, NULL);
    chart.limit = limit;
    chart.limit_label = sheet_word(
        trace->sheet, message_with("report.limit", "value=%s", number_text(trace->sheet->arena, limit)));
    sheet_chart(trace->sheet, &chart);
}

// The texts under `key`, each once, in the order in which they come.
static Strings distinct(const Trace *trace, const char *key, size_t most) {
    Strings texts = {0};
    for (size_t i = 0; i < json_array_size(trace->samples) && texts.count < most; i++)
        if (*json_get_text(json_array_get(trace->samples, i), key))
            strings_add_once(trace->sheet->arena, &texts,
                             json_get_text(json_array_get(trace->samples, i), key));
    return texts;
}

static void add_charts(const Trace *trace, const Device *device, const json_t *last) {
    add_chart(trace, message_of("report.temperature"), "temperature_c",
              fmax(json_get_number(last, "max_temp_c"),
                   json_get_number(json_array_get(trace->samples, 0), "max_temp_c")));
    add_chart(trace, message_of("report.power"), "power_w",
              json_get_number(device->properties, "power_limit_mw") / 1000);
    add_chart(trace, message_of("report.clock"), "sm_mhz", 0);
    add_chart(trace, message_of("report.fan"), "fan_percent", 0);
    Strings units = distinct(trace, "unit", MOST_RATE_UNITS);
    LIST_EACH (const char *, unit, &units) {
        Chart chart = chart_of(trace, message_with("report.rate", "unit=%s", *unit), "rate", *unit);
        size_t readings = 0;
        LIST_EACH (const ChartPoint, point, &chart.series.items[0].points)
            readings += isnan(point->y) ? 0U : 1U;
        if (readings >= FEWEST_RATES)
            sheet_chart(trace->sheet, &chart);
    }
    if (json_get_number(last, "errors") > 0)
        add_chart(trace, message_of("report.errors"), "errors", 0);
}

static const char *range_text(const Trace *trace, const char *phase, const char *key) {
    Arena *arena = trace->sheet->arena;
    double low = NAN, high = NAN;
    for (size_t i = 0; i < json_array_size(trace->samples); i++) {
        const json_t *sample = json_array_get(trace->samples, i);
        double value =
            text_equal(json_get_text(sample, "phase"), phase) ? round(json_get_number(sample, key)) : NAN;
        low = fmin(low, value);
        high = fmax(high, value);
    }
    return low < high ? arena_format(arena, "%s\u2013%s", number_text(arena, low), number_text(arena, high))
                      : number_text(arena, low);
}

static void add_readings(const Trace *trace) {
    static const char *const keys[] = {"temperature_c", "power_w", "sm_mhz", "fan_percent"};
    Table table = table_new(trace->sheet->page, message_of("report.phase_columns"));
    Strings phases = distinct(trace, "phase", MOST_PHASES);
    LIST_EACH (const char *, phase, &phases) {
        table_add(&table, CELL_CODE, *phase);
        for (size_t i = 0; i < COUNT_OF(keys); i++)
            table_add(&table, CELL_NUMBER, range_text(trace, *phase, keys[i]));
    }
    sheet_table(trace->sheet, &table);
}

static void add_trace(Sheet *sheet, const Result *result, const Device *device) {
    const json_t *gpu = timeline_of(result->document, device->index), *last = json_object_get(gpu, "last");
    Trace trace = {.sheet = sheet,
                   .result = result,
                   .device = device->index,
                   .samples = json_object_get(gpu, "samples")};
    if (json_array_size(trace.samples) == 0)
        return;
    trace.frame.x_high = fmax(json_get_number(last, "seconds"), 1);
    add_ticks(&trace);
    add_bands(&trace);
    add_events(&trace);
    if (result->devices.count > 1)
        sheet_heading(sheet, 3, device_title(sheet, device));
    add_charts(&trace, device, last);
    add_readings(&trace);
}

static void add_event_table(Sheet *sheet, const Result *result) {
    const json_t *events = timeline_marks(result->document, "events");
    Table table = table_new(sheet->page, message_of("report.event_columns"));
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        if (status_of(event) < STATUS_WARN)
            continue;
        table_add_status(&table, status_of(event));
        table_add(&table, CELL_CODE, json_get_text(event, "id"));
        table_add(&table, CELL_TEXT,
                  result->devices.count > 1 ? number_text(sheet->arena, json_get_number(event, "device"))
                                            : "");
        table_add(&table, CELL_TEXT, duration_text(sheet->arena, json_get_number(event, "seconds")));
        table_add(&table, CELL_PROSE, finding_say(sheet->arena, event, "summary"));
    }
    if (table.cells.count)
        sheet_heading(sheet, 3, sheet_word(sheet, message_of("report.events")));
    sheet_table(sheet, &table);
}

void section_timeline(Sheet *sheet, const Result *result) {
    if (json_array_size(timeline_marks(result->document, "gpus")))
        sheet_heading(sheet, 2, sheet_word(sheet, message_of("report.timeline")));
    LIST_EACH (const Device, device, &result->devices)
        add_trace(sheet, result, device);
    add_event_table(sheet, result);
}
