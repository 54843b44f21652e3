#include "base/text.h"

#include "base/memory.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

const char *text_string(const Text *text) {
    return text->data ? text->data : "";
}

static char *reserve(Text *text, size_t extra) {
    if (!text->data || text->length + extra >= text->capacity) {
        text->capacity = 2 * (text->length + extra) + 32;
        text->data = memory_resize(text->data, text->capacity);
    }
    return text->data + text->length;
}

void text_add_n(Text *text, const char *bytes, size_t length) {
    memcpy(reserve(text, length), bytes, length);
    text->length += length;
    text->data[text->length] = '\0';
}

void text_add(Text *text, const char *string) {
    text_add_n(text, string, strlen(string));
}

void text_add_vformat(Text *text, const char *format, va_list arguments) {
    va_list copy;
    va_copy(copy, arguments);
    int length = vsnprintf(NULL, 0, format, copy);
    va_end(copy);
    if (length < 0)
        return;
    va_copy(copy, arguments);
    vsnprintf(reserve(text, (size_t)length), (size_t)length + 1, format, copy);
    va_end(copy);
    text->length += (size_t)length;
}

void text_add_format(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_add_vformat(text, format, arguments);
    va_end(arguments);
}

// The length of the character at `string`, or 0 when it is not valid UTF-8.
static size_t decode(const char *string, uint32_t *character) {
    static const uint32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)string;
    *character = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4)
        return 0;
    size_t length = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    *character &= 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        *character = *character << 6 | (bytes[i] & 0x3FU);
    }
    bool surrogate = *character >= 0xD800 && *character <= 0xDFFF;
    return *character < lowest[length] || *character > 0x10FFFF || surrogate ? 0 : length;
}

static bool steers_terminal(uint32_t character) {
    bool control = character < 0x20 || (character >= 0x7F && character < 0xA0);
    bool reorders =
        (character >= 0x2028 && character <= 0x202E) || (character >= 0x2066 && character <= 0x2069);
    return control || reorders;
}

static void add_escaped(Text *text, const char *string, bool for_terminal) {
    while (*string) {
        uint32_t character = 0;
        size_t length = decode(string, &character);
        if (length == 0 || (for_terminal && steers_terminal(character))) {
            text_add_format(text, "\\x%02x", (unsigned char)*string++);
        } else {
            text_add_n(text, string, length);
            string += length;
        }
    }
}

void text_add_valid(Text *text, const char *string) {
    add_escaped(text, string, false);
}

void text_add_printable(Text *text, const char *string) {
    add_escaped(text, string, true);
}

void text_drop_front(Text *text, size_t length) {
    if (!text->data)
        return;
    length = MIN_OF(length, text->length);
    text->length -= length;
    memmove(text->data, text->data + length, text->length + 1);
}

void text_free(Text *text) {
    free(text->data);
    *text = (Text){0};
}

bool text_equal(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool text_starts_with(const char *string, const char *prefix) {
    return string && strncmp(string, prefix, strlen(prefix)) == 0;
}

bool text_is_among(const char *string, const char *const *others) {
    while (*others && !text_equal(string, *others))
        others++;
    return *others != NULL;
}

bool text_starts_with_caseless(const char *string, const char *prefix) {
    for (; string && *prefix; string++, prefix++)
        if (tolower((unsigned char)*string) != tolower((unsigned char)*prefix))
            return false;
    return string != NULL;
}

bool text_equal_caseless(const char *a, const char *b) {
    return a && b ? strlen(a) == strlen(b) && text_starts_with_caseless(a, b) : a == b;
}

bool text_ends_with_caseless(const char *string, const char *suffix) {
    return string && strlen(string) >= strlen(suffix) &&
           text_starts_with_caseless(string + strlen(string) - strlen(suffix), suffix);
}

bool text_ends_with(const char *string, const char *suffix) {
    return string && strlen(string) >= strlen(suffix) &&
           strcmp(string + strlen(string) - strlen(suffix), suffix) == 0;
}

bool text_contains(const char *string, const char *part) {
    return string && strstr(string, part);
}

static size_t columns_of(uint32_t character) {
    static const struct {
        uint32_t first, last;
        size_t columns;
    } ranges[] = {
        {0x0300, 0x036F, 0},   // combining marks
        {0x1100, 0x115F, 2},   // Hangul's initials
        {0x200B, 0x200F, 0},   // spaces of no width
        {0x2E80, 0xA4CF, 2},   // Chinese and Japanese, with their punctuation
        {0xAC00, 0xD7A3, 2},   // Hangul
        {0xF900, 0xFAFF, 2},   // compatibility ideographs
        {0xFE30, 0xFE6F, 2},   // vertical and small forms
        {0xFF01, 0xFF60, 2},   // full-width forms
        {0xFFE0, 0xFFE6, 2},   // full-width signs
        {0x1F300, 0x1FAFF, 2}, // emoji
        {0x20000, 0x3FFFD, 2}, // rare ideographs, which names do use
    };
    for (size_t i = 0; i < COUNT_OF(ranges) && character >= ranges[i].first; i++)
        if (character <= ranges[i].last)
            return ranges[i].columns;
    return 1;
}

size_t text_columns(const char *string, size_t length) {
    size_t columns = 0;
    for (size_t at = 0; at < length;) {
        uint32_t character = 0;
        size_t step = decode(string + at, &character);
        columns += step ? columns_of(character) : 1;
        at += step ? step : 1;
    }
    return columns;
}
