#include "base/arena.h"

#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

// One heap block for each allocation, so that AddressSanitizer sees every overrun.
struct ArenaBlock {
    struct ArenaBlock *older;
    max_align_t data[];
};

void *arena_alloc(Arena *arena, size_t size) {
    struct ArenaBlock *block = memory_alloc(sizeof *block + size);
    block->older = arena->newest;
    arena->newest = block;
    return block->data;
}

char *arena_copy(Arena *arena, const char *text) {
    return text ? arena_copy_n(arena, text, strlen(text)) : NULL;
}

char *arena_copy_n(Arena *arena, const char *text, size_t length) {
    return memcpy(arena_alloc(arena, length + 1), text, length);
}

static char *adopt(Arena *arena, Text *text) {
    char *copy = arena_copy(arena, text_string(text));
    text_free(text);
    return copy;
}

char *arena_lower(Arena *arena, const char *text) {
    char *copy = arena_copy_n(arena, text, strlen(text));
    for (char *letter = copy; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return copy;
}

char *arena_replace(Arena *arena, const char *text, const char *old, const char *replacement) {
    Strings pieces = {0};
    for (const char *at = strstr(text, old); at; at = strstr(text, old)) {
        strings_add(arena, &pieces, arena_copy_n(arena, text, (size_t)(at - text)));
        text = at + strlen(old);
    }
    strings_add(arena, &pieces, text);
    return strings_join(arena, &pieces, replacement);
}

char *arena_format(Arena *arena, const char *format, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_add_vformat(&text, format, arguments);
    va_end(arguments);
    return adopt(arena, &text);
}

void arena_free(Arena *arena) {
    while (arena->newest) {
        struct ArenaBlock *block = arena->newest;
        arena->newest = block->older;
        free(block);
    }
}

void *arena_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size) {
    // One spare item keeps a list of pointers NULL-terminated.
    if (items && count + 2 <= *capacity) {
        memset((char *)items + count * item_size, 0, 2 * item_size);
        return items;
    }
    *capacity = 2 * count + 4;
    void *larger = arena_alloc(arena, *capacity * item_size);
    return items ? memcpy(larger, items, count * item_size) : larger;
}

void strings_add(Arena *arena, Strings *strings, const char *text) {
    *LIST_ADD(arena, strings) = arena_copy(arena, text);
}

bool strings_contain(const Strings *strings, const char *text) {
    LIST_EACH (const char *, item, strings)
        if (text_equal(*item, text))
            return true;
    return false;
}

void strings_add_once(Arena *arena, Strings *strings, const char *text) {
    if (!strings_contain(strings, text))
        strings_add(arena, strings, text);
}

Strings strings_split(Arena *arena, const char *text, char separator) {
    Strings fields = {0};
    if (!text || !*text)
        return fields;
    for (const char *end = strchr(text, separator); end; end = strchr(text, separator)) {
        *LIST_ADD(arena, &fields) = arena_copy_n(arena, text, (size_t)(end - text));
        text = end + 1;
    }
    strings_add(arena, &fields, text);
    return fields;
}

char *strings_join(Arena *arena, const Strings *strings, const char *separator) {
    Text text = {0};
    for (size_t i = 0; i < strings->count; i++)
        text_add_format(&text, "%s%s", i ? separator : "", strings->items[i]);
    return adopt(arena, &text);
}

static int compare_strings(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void strings_sort(Strings *strings) {
    if (strings->count)
        qsort(strings->items, strings->count, sizeof(const char *), compare_strings);
}
