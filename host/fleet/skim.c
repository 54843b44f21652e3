#include "fleet/skim.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// What fleet/report.c reads.
static const char *const PROPERTIES[] = {"sm_count",   "memory_bus_bits",     "power_limit_mw",
                                         "link_width", "link_generation_max", "busy_percent",
                                         NULL};

typedef struct {
    Span id, status, device, metrics;
    bool is_odd; // a key comes twice, or has an escape that could hide which one it is
} Outline;

static void add_span(Text *kept, Span span) {
    text_add_n(kept, span.start, span.length);
}

static void add_comma_if_due(Text *kept) {
    char last = kept->data[kept->length - 1];
    if (last != '{' && last != '[')
        text_add(kept, ",");
}

static void add_key(Text *kept, Span key) {
    add_comma_if_due(kept);
    add_span(kept, key);
    text_add(kept, ":");
}

static void keep_properties(Scan *scan, Text *kept) {
    text_add(kept, "{");
    scan_enter(scan, '{');
    for (Span key; scan_next_member(scan, &key);) {
        Span value = scan_value(scan);
        for (const char *const *wanted = PROPERTIES; *wanted; wanted++) {
            if (span_is(key, *wanted)) {
                add_key(kept, key);
                add_span(kept, value);
            }
        }
    }
    text_add(kept, "}");
}

static void keep_devices(Scan *scan, Text *kept) {
    text_add(kept, "[");
    for (scan_enter(scan, '['); scan_next_item(scan);) {
        add_comma_if_due(kept);
        text_add(kept, "{");
        scan_enter(scan, '{');
        for (Span key; scan_next_member(scan, &key);) {
            add_key(kept, key);
            if (span_is(key, "properties"))
                keep_properties(scan, kept);
            else
                add_span(kept, scan_value(scan));
        }
        text_add(kept, "}");
    }
    text_add(kept, "]");
}

static bool has_escape(Span span) {
    return memchr(span.start, '\\', span.length) != NULL;
}

static Outline outline_entry(Scan *scan) {
    Outline outline = {0};
    scan_enter(scan, '{');
    for (Span key; scan_next_member(scan, &key);) {
        Span *field = span_is(key, "id")        ? &outline.id
                      : span_is(key, "status")  ? &outline.status
                      : span_is(key, "device")  ? &outline.device
                      : span_is(key, "metrics") ? &outline.metrics
                                                : NULL;
        Span value = scan_value(scan);
        outline.is_odd |= field ? field->start != NULL : has_escape(key);
        if (field)
            *field = value;
    }
    return outline;
}

static bool is_small_number(Span span) {
    return span.length > 0 && span.length < 8 && strspn(span.start, "0123456789") == span.length;
}

// Anything else goes to result_parse as it is, so that this file need not know what is valid.
static bool is_plain_pass(const Outline *outline) {
    Span id = outline->id, device = outline->device;
    return !outline->is_odd && span_is(outline->status, "PASS") && id.length > 2 && id.start[0] == '"' &&
           !has_escape(id) && (is_small_number(device) || (device.length && device.start[0] == 'n'));
}

static unsigned held_by(Span reasons) {
    Scan scan = {reasons.start, false};
    unsigned held = 0;
    for (scan_enter(&scan, '['); scan_next_item(&scan);) {
        Span reason = scan_value(&scan);
        held |= span_is(reason, "power_cap")        ? HELD_BY_POWER
                : span_is(reason, "thermal_cap")    ? HELD_BY_HEAT
                : span_is(reason, "hardware_brake") ? HELD_BY_BRAKE
                                                    : 0;
    }
    return held;
}

// Steps over one metric, and gives its name.
static Span read_metric(Scan *scan, Sighting *sighting) {
    Span name = {"", 0};
    bool is_shared = false;
    sighting->reading = (Reading){0};
    sighting->unit = name;
    scan_enter(scan, '{');
    for (Span key; scan_next_member(scan, &key);) {
        Span value = scan_value(scan);
        if (span_is(key, "name"))
            name = value;
        else if (span_is(key, "unit"))
            sighting->unit = value;
        else if (span_is(key, "value"))
            sighting->reading.value = strtod(value.start, NULL);
        else if (span_is(key, "throttled"))
            sighting->reading.held = held_by(value);
        else if (span_is(key, "shared"))
            is_shared = value.start[0] == 't';
    }
    sighting->reading.value = is_shared ? 0 : sighting->reading.value;
    return name;
}

static void sight(Skim *skim, const Outline *outline, size_t gauge) {
    Scan scan = {outline->metrics.start, false};
    Sighting sighting = {.device = (int)strtol(outline->device.start, NULL, 10), .gauge = gauge};
    for (scan_enter(&scan, '['); scan_next_item(&scan);) {
        if (!span_is(read_metric(&scan, &sighting), gauges[gauge].metric))
            continue;
        if (sighting.reading.value > 0 && isfinite(sighting.reading.value))
            *LIST_ADD(&skim->arena, &skim->sightings) = sighting;
        return;
    }
}

static void keep_checks(Scan *scan, Skim *skim) {
    // A verdict needs one pass to have been earned, and learns nothing from a second.
    bool has_pass = false;
    text_add(&skim->kept, "[");
    for (scan_enter(scan, '['); scan_next_item(scan);) {
        const char *start = scan->at;
        Outline outline = outline_entry(scan);
        if (!scan->at)
            return;
        if (!has_pass || !is_plain_pass(&outline)) {
            add_comma_if_due(&skim->kept);
            text_add_n(&skim->kept, start, (size_t)(scan->at - start));
            has_pass |= is_plain_pass(&outline);
        }
        bool has_figures = outline.metrics.length && is_small_number(outline.device);
        for (size_t gauge = 0; has_figures && gauge < GAUGE_COUNT; gauge++)
            if (span_is(outline.id, gauges[gauge].id))
                sight(skim, &outline, gauge);
    }
    text_add(&skim->kept, "]");
}

bool skim_result(Skim *skim, const char *json, size_t size) {
    Scan scan = {json, false};
    Text *kept = &skim->kept;
    text_add(kept, "{");
    scan_enter(&scan, '{');
    for (Span key; scan_next_member(&scan, &key);) {
        if (span_is(key, "timeline") || span_is(key, "mapped")) {
            scan_value(&scan);
            continue;
        }
        add_key(kept, key);
        if (span_is(key, "checks"))
            keep_checks(&scan, skim);
        else if (span_is(key, "devices"))
            keep_devices(&scan, kept);
        else
            add_span(kept, scan_value(&scan));
    }
    text_add(kept, "}");
    return !scan_peek(&scan) && scan.at == json + size;
}

void skim_free(Skim *skim) {
    text_free(&skim->kept);
    arena_free(&skim->arena);
    *skim = (Skim){0};
}
