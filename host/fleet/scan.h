// Steps through JSON in ASCII without building it, and checks the grammar of all that it steps over.
#pragma once

#include <stdbool.h>
#include <string.h>

// The text must be followed by this many zeros, since it is read a word at a time.
enum {
    SCAN_PADDING = 8
};

typedef struct {
    const char *start;
    size_t length;
} Span;

// `at` becomes NULL at the first thing that is not such JSON, and every call then does nothing.
typedef struct {
    const char *at;
    bool is_first; // an object or a list has just been entered
} Scan;

// The next character that is not white space. 0 at the end and after a failure.
char scan_peek(Scan *scan);
// Enters the object or list that comes next: `bracket` is '{' or '['.
void scan_enter(Scan *scan, char bracket);
// Each stops before the next value, which the caller steps over or enters. False after the closing bracket.
// The key comes with its quotes, and escapes are left as they are.
bool scan_next_member(Scan *scan, Span *key);
bool scan_next_item(Scan *scan);
// Steps over one value of any kind.
Span scan_value(Scan *scan);

// Whether the span is this text in quotes.
static inline bool span_is(Span span, const char *text) {
    return span.length == strlen(text) + 2 && span.start[0] == '"' &&
           memcmp(span.start + 1, text, span.length - 2) == 0;
}
