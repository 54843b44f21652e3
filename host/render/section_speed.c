#include "render/section.h"

#include "base/json.h"
#include "render/chart.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_SERIES = 8,
    MOST_TICKS = 6
};

static const char *amount_text(Sheet *sheet, const json_t *metric, const char *key) {
    const char *number = number_text(sheet->arena, json_get_number(metric, key));
    return *number ? arena_format(sheet->arena, "%s %s", number, json_get_text(metric, "unit")) : "";
}

// A benchmark that has one main figure puts it first, and names it after its family.
static void add_bar(Sheet *sheet, Table *table, const Entry *entry) {
    const json_t *metric = json_array_get(entry->metrics, 0);
    double peak = json_get_number(metric, "peak"),
           share = peak > 0 ? json_get_number(metric, "value") / peak : NAN;
    if (!isfinite(share) && !id_within(entry->id, json_get_text(metric, "name")))
        return;
    Tone tone = entry->status >= STATUS_WARN ? tone_of_status(entry->status)
                : entry->unjudged            ? TONE_FAINT
                                             : TONE_PLAIN;
    table_add(table, CELL_CODE, entry->id);
    table_add(table, CELL_NUMBER, amount_text(sheet, metric, "value"));
    table_add(table, CELL_NUMBER, amount_text(sheet, metric, "peak"));
    // Rounded down, as the check's own summary is.
    table_add_toned(table, CELL_NUMBER, TONE_STRONG,
                    isfinite(share)
                        ? arena_format(sheet->arena, "%s%%", number_text(sheet->arena, floor(100 * share)))
                        : "");
    table_add(table, CELL_FIGURE, chart_bar(sheet, share, tone));
    table_add_toned(table, CELL_BADGE, tone,
                    tone == TONE_FAINT   ? sheet_word(sheet, message_of("report.unjudged"))
                    : tone == TONE_PLAIN ? ""
                                         : status_name(entry->status));
}

// A sweep's metric is named "4KiB", or "to_device_4KiB". Gives the power of two, or NaN for any other name.
static double size_in_name(const char *name, const char **size) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB"};
    char *unit = NULL;
    *size = strrchr(name, '_') ? strrchr(name, '_') + 1 : name;
    double count = strtod(*size, &unit);
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (count >= 1 && count < 1e6 && text_equal(unit, units[i]))
            return log2(count) + 10 * (double)i;
    return NAN;
}

// NULL when the chart is full.
static ChartSeries *series_named(Sheet *sheet, Chart *chart, const char *name) {
    LIST_EACH (ChartSeries, series, &chart->series)
        if (text_equal(series->name, name))
            return series;
    if (chart->series.count == MOST_SERIES)
        return NULL;
    ChartSeries *series = LIST_ADD(sheet->arena, &chart->series);
    series->name = name;
    return series;
}

static const char *route_name(Sheet *sheet, const char *name, const char *size) {
    static const char *const routes[][2] = {{"to_device_", "report.to_device"},
                                            {"from_device_", "report.from_device"},
                                            {"pageable_to_device_", "report.pageable_to_device"},
                                            {"pageable_from_device_", "report.pageable_from_device"}};
    const char *route = arena_copy_n(sheet->arena, name, (size_t)(size - name));
    for (size_t i = 0; i < COUNT_OF(routes); i++)
        if (text_equal(route, routes[i][0]))
            return sheet_word(sheet, message_of(routes[i][1]));
    return route;
}

static void thin_ticks(ChartMarks *ticks) {
    size_t stride = (ticks->count + MOST_TICKS - 1) / MOST_TICKS, kept = 0;
    for (size_t i = 0; i < ticks->count; i += stride)
        ticks->items[kept++] = ticks->items[i];
    ticks->count = kept;
}

static void add_sweep(Sheet *sheet, const Entry *entry) {
    Chart chart = {.x_low = NAN, .x_high = NAN};
    for (size_t i = 0; i < json_array_size(entry->metrics); i++) {
        const json_t *metric = json_array_get(entry->metrics, i);
        const char *name = json_get_text(metric, "name"), *size = NULL;
        double x = size_in_name(name, &size);
        ChartSeries *series = isnan(x) ? NULL : series_named(sheet, &chart, route_name(sheet, name, size));
        if (!series)
            continue;
        *LIST_ADD(sheet->arena, &series->points) = (ChartPoint){x, json_get_number(metric, "value")};
        if (series == chart.series.items)
            *LIST_ADD(sheet->arena, &chart.ticks) = (ChartMark){.x = x, .label = size};
        chart.x_low = fmin(chart.x_low, x);
        chart.x_high = fmax(chart.x_high, x);
    }
    thin_ticks(&chart.ticks);
    chart.title =
        sheet_word(sheet, message_with(id_within(entry->id, "bandwidth.host") ? "report.link_sweep"
                                                                              : "report.memory_sweep",
                                       "unit=%s", json_get_text(json_array_get(entry->metrics, 0), "unit")));
    sheet_chart(sheet, &chart);
}

static bool is_sweep(const Entry *entry, int device) {
    return entry->device == device && text_ends_with(entry->id, ".sweep") && json_array_size(entry->metrics);
}

static void add_figures(Sheet *sheet, const Result *result, int device) {
    Table table = table_new(sheet->page, message_of("report.figure_columns"));
    LIST_EACH (const Entry, entry, &result->entries) {
        for (size_t i = 0; entry->device == device && i < json_array_size(entry->metrics); i++) {
            const json_t *metric = json_array_get(entry->metrics, i);
            table_add(&table, CELL_CODE, entry->id);
            table_add(&table, CELL_CODE, json_get_text(metric, "name"));
            table_add(&table, CELL_NUMBER, amount_text(sheet, metric, "value"));
            table_add(&table, CELL_NUMBER,
                      number_text(sheet->arena, (double)json_array_size(json_object_get(metric, "samples"))));
        }
    }
    sheet_fold(sheet, sheet_word(sheet, message_of("report.figures")));
    sheet_table(sheet, &table);
    sheet_fold_end(sheet);
}

void section_speed(Sheet *sheet, const Result *result) {
    bool is_html = sheet->markup == MARKUP_HTML, has_heading = false;
    LIST_EACH (const Device, device, &result->devices) {
        Table bars = table_new(sheet->page, message_of("report.bar_columns"));
        bool has_sweep = false;
        LIST_EACH (const Entry, entry, &result->entries) {
            has_sweep |= is_sweep(entry, device->index);
            if (entry->device == device->index)
                add_bar(sheet, &bars, entry);
        }
        if (bars.cells.count == 0 && !(has_sweep && is_html))
            continue;
        if (!has_heading)
            sheet_heading(sheet, 2, sheet_word(sheet, message_of("report.speed")));
        has_heading = true;
        if (result->devices.count > 1)
            sheet_heading(sheet, 3, device_title(sheet, device));
        sheet_table(sheet, &bars);
        LIST_EACH (const Entry, entry, &result->entries)
            if (is_sweep(entry, device->index))
                add_sweep(sheet, entry);
        if (is_html || sheet->page->style.verbose)
            add_figures(sheet, result, device->index);
    }
}
