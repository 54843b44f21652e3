#include "words/message.h"

#include <string.h>

// The name of a quoted message's key, and the start of its arguments' names.
static const char QUOTED[] = "quoted.";

Message message_of(const char *key) {
    return (Message){.key = key};
}

bool message_next_argument(const Message *message, const char **name, const char **value) {
    *name = *name ? *value + strlen(*value) + 1 : message->arguments;
    *value = *name + strlen(*name) + 1;
    return **name != '\0';
}

const char *message_argument(const Message *message, const char *name) {
    const char *found = NULL, *value = NULL;
    while (message_next_argument(message, &found, &value))
        if (text_equal(found, name))
            return value;
    return NULL;
}

static size_t bytes_used(const Message *message) {
    const char *end = NULL, *last_value = NULL;
    while (message_next_argument(message, &end, &last_value)) {
    }
    return (size_t)(end - message->arguments);
}

void message_add(Message *message, const char *name, const char *value) {
    size_t used = bytes_used(message), fixed = strlen(name) + sizeof "..." + 2;
    if (!*name || used + fixed >= MESSAGE_CAPACITY)
        return;
    // Half of what is left, so that one long value does not crowd out those after it.
    size_t room = (MESSAGE_CAPACITY - used - fixed) / 2;
    snprintf(message->arguments + used, MESSAGE_CAPACITY - used, "%s%c%.*s%s", name, '\0', (int)room, value,
             strlen(value) > room ? "..." : "");
}

// Formats ever longer prefixes of the format. What each adds is one "name=value", whatever the value holds.
Message message_with(const char *key, const char *arguments, ...) {
    Message message = message_of(key);
    va_list values;
    va_start(values, arguments);
    size_t start = 0;
    for (size_t end = strcspn(arguments, " "); end > 0; end += 1 + strcspn(arguments + end + 1, " ")) {
        Text format = {0}, formatted = {0};
        text_add_n(&format, arguments, end);
        text_add_vformat(&formatted, format.data, values);
        char *equals = formatted.length > start ? strchr(formatted.data + start, '=') : NULL;
        if (equals) {
            *equals = '\0';
            message_add(&message, formatted.data + start, equals + 1);
        }
        start = formatted.length + 1;
        text_free(&format);
        text_free(&formatted);
        if (!arguments[end])
            break;
    }
    va_end(values);
    return message;
}

void message_quote(Message *message, const Message *quoted) {
    if (!quoted->key)
        return;
    Arena scratch = {0};
    Message with = *message;
    message_add(&with, QUOTED, quoted->key);
    const char *name = NULL, *value = NULL;
    bool fits = true;
    while (message_next_argument(quoted, &name, &value)) {
        fits = fits && bytes_used(&with) + 2 * (sizeof QUOTED + strlen(name) + strlen(value) + sizeof "...") <
                           MESSAGE_CAPACITY;
        message_add(&with, arena_format(&scratch, "%s%s", QUOTED, name), value);
    }
    if (fits)
        *message = with;
    arena_free(&scratch);
}

Message message_around(const char *key, const char *name, const Message *quoted) {
    Arena scratch = {0};
    Message message = message_of(key);
    const char *summary = message_word(&scratch, quoted, "summary");
    message_add(&message, name, summary ? summary : "");
    message_quote(&message, quoted);
    arena_free(&scratch);
    return message;
}

Message message_quoted(const Message *message) {
    Message quoted = message_of(message_argument(message, QUOTED));
    const char *name = NULL, *value = NULL;
    while (message_next_argument(message, &name, &value))
        if (text_starts_with(name, QUOTED))
            message_add(&quoted, name + strlen(QUOTED), value);
    return quoted;
}
