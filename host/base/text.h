// A growable string, and predicates on C strings. All text in the program is UTF-8.
#pragma once

#include "base/compiler.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

// A zeroed Text is empty and ready.
typedef struct {
    char *data;
    size_t length, capacity;
} Text;

// Never NULL.
const char *text_string(const Text *text);
void text_add(Text *text, const char *string);
void text_add_n(Text *text, const char *bytes, size_t length);
void text_add_format(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_add_vformat(Text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
// Adds `string` with each byte that is not valid UTF-8 spelled \xNN.
void text_add_valid(Text *text, const char *string);
// As text_add_valid, and also spells out whatever would steer a terminal, line breaks included.
void text_add_printable(Text *text, const char *string);
void text_drop_front(Text *text, size_t length);
void text_free(Text *text);

// NULL equals only NULL, and neither has nor contains anything.
bool text_equal(const char *a, const char *b);
bool text_starts_with(const char *string, const char *prefix);
bool text_ends_with(const char *string, const char *suffix);
bool text_contains(const char *string, const char *part);
// `others` ends with NULL.
bool text_is_among(const char *string, const char *const *others);
// These ignore the case of ASCII letters.
bool text_equal_caseless(const char *a, const char *b);
bool text_starts_with_caseless(const char *string, const char *prefix);
bool text_ends_with_caseless(const char *string, const char *suffix);

// Terminal columns taken by the first `length` bytes: East Asian characters take two.
size_t text_columns(const char *string, size_t length);
