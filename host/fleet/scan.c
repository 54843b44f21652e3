#include "fleet/scan.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>

enum {
    DEEPEST = 16 // a result has 7 levels
};

#define EVERY_BYTE(byte) (UINT64_C(0x0101010101010101) * (uint64_t)(byte))

// Every machine that runs CUDA is little-endian, so the lowest bits are the first byte.
static inline uint64_t word_at(const char *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

static inline const char *first_marked(const char *at, uint64_t marks) {
    return at + __builtin_ctzll(marks) / 8;
}

// Half of a saved result is indentation.
static inline const char *skip_space(const char *at) {
    while (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t') {
        at++;
        while (word_at(at) == EVERY_BYTE(' '))
            at += sizeof(uint64_t);
        at = first_marked(at, word_at(at) ^ EVERY_BYTE(' '));
    }
    return at;
}

static const char *skip_escape(const char *at) {
    if (at[1] != 'u')
        return at[1] && strchr("\"\\/bfnrt", at[1]) ? at + 2 : NULL;
    for (int i = 2; i < 6; i++)
        if (!isxdigit((unsigned char)at[i]))
            return NULL;
    return at + 6;
}

static inline const char *skip_string(const char *at) {
    for (at++; at;) {
        // A byte's top bit is set for a quote, a backslash, a control character and whatever is not ASCII.
        // A borrow can mark a byte falsely only after the first true mark.
        uint64_t word = word_at(at);
        uint64_t marks = (((word ^ EVERY_BYTE('"')) - EVERY_BYTE(1)) |
                          ((word ^ EVERY_BYTE('\\')) - EVERY_BYTE(1)) | (word - EVERY_BYTE(' ')) | word) &
                         EVERY_BYTE(0x80);
        if (!marks) {
            at += sizeof word;
            continue;
        }
        at = first_marked(at, marks);
        if (*at == '"')
            return at + 1;
        at = *at == '\\' ? skip_escape(at) : NULL;
    }
    return NULL;
}

// NULL unless there is at least one.
static inline const char *skip_digits(const char *start) {
    for (const char *at = start;; at += sizeof(uint64_t)) {
        uint64_t values = word_at(at) ^ EVERY_BYTE('0');
        uint64_t marks = ((values + EVERY_BYTE(0x80 - 10)) | values) & EVERY_BYTE(0x80);
        if (marks)
            return first_marked(at, marks) > start ? first_marked(at, marks) : NULL;
    }
}

static inline const char *skip_number(const char *at) {
    at += *at == '-';
    at = *at == '0' ? at + 1 : skip_digits(at);
    if (at && *at == '.')
        at = skip_digits(at + 1);
    if (at && (*at == 'e' || *at == 'E'))
        at = skip_digits(at + 1 + (at[1] == '+' || at[1] == '-'));
    return at;
}

static const char *skip_word(const char *at, const char *word) {
    return strncmp(at, word, strlen(word)) == 0 ? at + strlen(word) : NULL;
}

static inline const char *skip_scalar(const char *at) {
    if (*at == '"')
        return skip_string(at);
    return *at < 'a' ? skip_number(at) : skip_word(at, *at == 't' ? "true" : *at == 'f' ? "false" : "null");
}

// Also steps over the colon, and the space after it.
static inline const char *skip_key(const char *at, Span *key) {
    const char *end = *at == '"' ? skip_string(at) : NULL;
    if (!end)
        return NULL;
    *key = (Span){at, (size_t)(end - at)};
    end = skip_space(end);
    return *end == ':' ? skip_space(end + 1) : NULL;
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST
static const char *skip_container(const char *at, int depth) {
    char close = *at == '{' ? '}' : ']';
    Span key;
    at = skip_space(at + 1);
    if (*at == close)
        return at + 1;
    while (depth < DEEPEST) {
        if (close == '}' && !(at = skip_key(at, &key)))
            break;
        if (!(at = *at == '{' || *at == '[' ? skip_container(at, depth + 1) : skip_scalar(at)))
            break;
        at = skip_space(at);
        if (*at != ',')
            return *at == close ? at + 1 : NULL;
        at = skip_space(at + 1);
    }
    return NULL;
}

char scan_peek(Scan *scan) {
    if (!scan->at)
        return '\0';
    scan->at = skip_space(scan->at);
    return *scan->at;
}

void scan_enter(Scan *scan, char bracket) {
    scan->at = scan_peek(scan) == bracket ? scan->at + 1 : NULL;
    scan->is_first = true;
}

static bool next_before(Scan *scan, char close) {
    char next = scan_peek(scan);
    bool was_first = scan->is_first;
    scan->is_first = false;
    if (next == close)
        scan->at++;
    else if (!was_first)
        scan->at = next == ',' ? skip_space(scan->at + 1) : NULL;
    return scan->at && next != close;
}

bool scan_next_member(Scan *scan, Span *key) {
    return next_before(scan, '}') && (scan->at = skip_key(scan->at, key)) != NULL;
}

bool scan_next_item(Scan *scan) {
    return next_before(scan, ']');
}

Span scan_value(Scan *scan) {
    char first = scan_peek(scan);
    const char *start = scan->at;
    scan->at = !first ? NULL : first == '{' || first == '[' ? skip_container(start, 0) : skip_scalar(start);
    return scan->at ? (Span){start, (size_t)(scan->at - start)} : (Span){"", 0};
}
