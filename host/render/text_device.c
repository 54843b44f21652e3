#include "render/text.h"

#include <string.h>

enum {
    VALUE_COLUMN = 42
};

static const char *property_text(Page *page, const json_t *value) {
    if (json_is_boolean(value))
        return page_word(page, message_of(json_is_true(value) ? "view.yes" : "view.no"));
    if (json_is_number(value))
        return arena_format(&page->arena, "%.15g", json_number_value(value));
    if (!json_is_array(value))
        return json_is_string(value) ? json_string_value(value) : "";
    Strings items = {0};
    for (size_t i = 0; i < json_array_size(value); i++)
        strings_add(&page->arena, &items,
                    arena_format(&page->arena, "%.15g", json_number_value(json_array_get(value, i))));
    return items.count ? strings_join(&page->arena, &items, ", ") : page_word(page, message_of("view.none"));
}

Message device_facts(Page *page, const Device *device) {
    static const struct {
        const char *key, *from;
        double divisor;
    } converted[] = {
        {"memory_mib", "memory_bytes", MIB},       {"bar1_mib", "bar1_bytes", MIB},
        {"clock_mhz", "clock_khz", 1000},          {"memory_clock_mhz", "memory_clock_khz", 1000},
        {"power_limit_w", "power_limit_mw", 1000},
    };
    Message message = message_with("view.device_details", "uuid=%s pci_address=%s capability=%s",
                                   device->uuid, device->pci_address, device->capability.text);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (device->properties, key, value)
        if (*key)
            message_add(&message, key, property_text(page, value));
    for (size_t i = 0; i < COUNT_OF(converted); i++) {
        double number = 0;
        if (device_number(device, converted[i].from, &number))
            message_add(&message, converted[i].key,
                        arena_format(&page->arena, "%.0f", number / converted[i].divisor));
    }
    return message;
}

void render_device(Page *page, const Device *device, bool in_full) {
    Message message = device_facts(page, device);
    message.key = in_full ? "view.device_details" : "view.device_brief";
    Strings lines = strings_split(&page->arena, page_word(page, message), '\n');
    page_add(page, TONE_STRONG,
             page_word(page, message_with("view.device", "index=%d name=%s", device->index, device->name)));
    if (!in_full) {
        page_add(page, TONE_PLAIN, ": ");
        page_paragraph(page, 6, strings_join(&page->arena, &lines, ", "));
        return;
    }
    page_end_line(page);
    LIST_EACH (const char *, line, &lines) {
        size_t label = strcspn(*line, "|");
        page_tab(page, 2);
        page_add(page, TONE_PLAIN, arena_copy_n(&page->arena, *line, label));
        page_tab(page, VALUE_COLUMN);
        page_paragraph(page, VALUE_COLUMN, *line + label + ((*line)[label] != '\0'));
    }
}
