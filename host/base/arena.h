// Many small allocations with one lifetime, and the growable lists that live in them.
#pragma once

#include "base/compiler.h"

#include <stdbool.h>
#include <stddef.h>

// A zeroed Arena is empty and ready.
typedef struct {
    struct ArenaBlock *newest;
} Arena;

// Zeroed, and aligned for any type. Never NULL.
void *arena_alloc(Arena *arena, size_t size) __attribute__((returns_nonnull));
// NULL for NULL.
char *arena_copy(Arena *arena, const char *text);
char *arena_copy_n(Arena *arena, const char *text, size_t length);
// With ASCII letters in lower case.
char *arena_lower(Arena *arena, const char *text);
// With every `old`, which is not empty, changed to `replacement`.
char *arena_replace(Arena *arena, const char *text, const char *old, const char *replacement);
char *arena_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
void arena_free(Arena *arena);

// A zeroed list is empty. Appending may move the items.
#define LIST_OF(Type)                                                                                        \
    struct {                                                                                                 \
        Type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }
// Appends a zeroed item and gives its address.
#define LIST_ADD(arena, list)                                                                                \
    ((list)->items = arena_grow(arena, (list)->items, (list)->count, &(list)->capacity,                      \
                                sizeof *(list)->items), /* NOLINT(bugprone-sizeof-expression) */             \
     &(list)->items[(list)->count++])
// NOLINTBEGIN(bugprone-macro-parentheses): a declaration takes none
#define LIST_EACH(Type, item, list)                                                                          \
    for (Type *item = (list)->items; item && item < (list)->items + (list)->count; item++)
// NOLINTEND(bugprone-macro-parentheses)

// For LIST_ADD: makes room for one more zeroed item.
void *arena_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size)
    __attribute__((returns_nonnull));

typedef LIST_OF(const char *) Strings;

// Appends a copy. The items stay followed by a NULL, so they can serve as an argv.
void strings_add(Arena *arena, Strings *strings, const char *text);
void strings_add_once(Arena *arena, Strings *strings, const char *text);
bool strings_contain(const Strings *strings, const char *text);
// Keeps empty fields. NULL and "" give an empty list.
Strings strings_split(Arena *arena, const char *text, char separator);
char *strings_join(Arena *arena, const Strings *strings, const char *separator);
void strings_sort(Strings *strings);
