#include "fleet/skim.h"

#include "fleet/gauge.h"
#include "fleet/scan.h"

#include <string.h>

// What fleet/report.c reads.
static const char *const PROPERTIES[] = {"sm_count",   "memory_bus_bits",     "power_limit_mw",
                                         "link_width", "link_generation_max", "busy_percent",
                                         NULL};
static const char *const METRIC_KEYS[] = {"name", "unit", "value", "shared", "throttled", NULL};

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

static void keep_members(Scan *scan, const char *const *keys, Text *kept) {
    text_add(kept, "{");
    scan_enter(scan, '{');
    for (Span key; scan_next_member(scan, &key);) {
        Span value = scan_value(scan);
        for (const char *const *wanted = keys; *wanted; wanted++) {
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
                keep_members(scan, PROPERTIES, kept);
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

// Anything else goes to result_parse as it is, so that this file need not know what is valid.
static bool is_plain_pass(const Outline *outline) {
    Span id = outline->id, device = outline->device;
    return !outline->is_odd && span_is(outline->status, "PASS") && id.length > 2 && id.start[0] == '"' &&
           !has_escape(id) && device.length > 0 && device.length <= strlen("null") &&
           (device.start[0] == 'n' || strspn(device.start, "0123456789") == device.length);
}

static bool is_named(Scan metric, const char *name) {
    scan_enter(&metric, '{');
    for (Span key; scan_next_member(&metric, &key);) {
        Span value = scan_value(&metric);
        if (span_is(key, "name"))
            return span_is(value, name);
    }
    return false;
}

static void keep_metric(Span metrics, const char *name, Text *kept) {
    Scan scan = {metrics.start, false};
    for (scan_enter(&scan, '['); scan_next_item(&scan); scan_value(&scan)) {
        if (is_named(scan, name)) {
            add_comma_if_due(kept);
            keep_members(&scan, METRIC_KEYS, kept);
            return;
        }
    }
}

static const Gauge *first_gauge(Span id) {
    for (const Gauge *gauge = gauges; gauge < gauges + GAUGE_COUNT; gauge++)
        if (span_is(id, gauge->id))
            return gauge;
    return NULL;
}

static void keep_pass(const Outline *outline, const Gauge *gauge, Text *kept) {
    add_comma_if_due(kept);
    text_add(kept, "{\"status\":\"PASS\",\"id\":");
    add_span(kept, outline->id);
    text_add(kept, ",\"device\":");
    add_span(kept, outline->device);
    text_add(kept, ",\"metrics\":[");
    for (; gauge && gauge < gauges + GAUGE_COUNT && span_is(outline->id, gauge->id); gauge++)
        keep_metric(outline->metrics, gauge->metric, kept);
    text_add(kept, "]}");
}

static void keep_checks(Scan *scan, Text *kept) {
    // A verdict needs one pass to have been earned, and learns nothing from a second.
    bool has_pass = false;
    text_add(kept, "[");
    for (scan_enter(scan, '['); scan_next_item(scan);) {
        const char *start = scan->at;
        Outline outline = outline_entry(scan);
        const Gauge *gauge = first_gauge(outline.id);
        if (scan->at && !is_plain_pass(&outline)) {
            add_comma_if_due(kept);
            text_add_n(kept, start, (size_t)(scan->at - start));
        } else if (scan->at && (gauge || !has_pass)) {
            keep_pass(&outline, gauge, kept);
            has_pass = true;
        }
    }
    text_add(kept, "]");
}

bool skim_result(const char *json, size_t size, Text *kept) {
    Scan scan = {json, false};
    text_add(kept, "{");
    scan_enter(&scan, '{');
    for (Span key; scan_next_member(&scan, &key);) {
        if (span_is(key, "timeline") || span_is(key, "mapped")) {
            scan_value(&scan);
            continue;
        }
        add_key(kept, key);
        if (span_is(key, "checks"))
            keep_checks(&scan, kept);
        else if (span_is(key, "devices"))
            keep_devices(&scan, kept);
        else
            add_span(kept, scan_value(&scan));
    }
    text_add(kept, "}");
    return !scan_peek(&scan) && scan.at == json + size;
}
