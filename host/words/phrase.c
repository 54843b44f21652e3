#include "words/phrase.h"

#include "base/embedded.h"
#include "base/text.h"
#include "words/language.h"

#include <string.h>

static const char ARROW[] = " => ";
enum {
    DEEPEST_PHRASE = 4,
    LONGEST_PHRASE = 1024
};

typedef struct {
    const char *name, *value;
} Capture;
typedef LIST_OF(Capture) Captures;

// A {name} reaches to the first place where the text after it follows; the last one, to the pattern's end.
static bool match(Arena *arena, const char *pattern, const char *text, Captures *captures) {
    size_t lead = strcspn(pattern, "{");
    const char *start = text;
    if (strncmp(pattern, text, lead) != 0)
        return false;
    for (pattern += lead, text += lead; *pattern;) {
        const char *close = strchr(pattern, '}');
        if (!close || !*text)
            return false;
        const char *after = arena_copy_n(arena, close + 1, strcspn(close + 1, "{")),
                   *next = close + 1 + strlen(after), *end = strstr(text + 1, after);
        if (!*next)
            end = text_ends_with(text + 1, after) ? text + strlen(text) - strlen(after) : NULL;
        // A list must not pass for its last item.
        if (!end || (text == start && start + strcspn(start, ",") < end))
            return false;
        *LIST_ADD(arena, captures) =
            (Capture){arena_copy_n(arena, pattern + 1, (size_t)(close - pattern) - 1),
                      arena_copy_n(arena, text, (size_t)(end - text))};
        pattern = next;
        text = end + strlen(after);
    }
    return !*text;
}

// The translation in the first fitting line of the section that starts at `line`, or NULL.
static const char *find_in_section(Arena *arena, const char *line, const char *english, Captures *captures) {
    for (size_t length = 0; *line && *line != '['; line += length + (line[length] != '\0')) {
        length = strcspn(line, "\n");
        if (*line != '{' && *line != *english)
            continue;
        char *pattern = arena_copy_n(arena, line, length), *arrow = strstr(pattern, ARROW);
        if (!arrow || *line == '#')
            continue;
        *arrow = '\0';
        *captures = (Captures){0};
        if (match(arena, pattern, english, captures))
            return arrow + strlen(ARROW);
    }
    return NULL;
}

static const char *find_phrase(Arena *arena, const char *argument, const char *english, Captures *captures) {
    const char *folder = arena_format(arena, "host/words/%s-phrases/", language_code(language_chosen())),
               *wanted = arena_format(arena, " %s ", argument), *found = NULL;
    for (const EmbeddedFile *file = embedded_files; file->name && !found; file++) {
        if (!text_starts_with(file->name, folder))
            continue;
        for (const char *at = strstr(file->data, "\n["); at && !found; at = strstr(at + 1, "\n[")) {
            int length = (int)strcspn(at + 2, "]");
            if (text_contains(arena_format(arena, " %.*s ", length, at + 2), wanted))
                found = find_in_section(arena, at + 2 + length, english, captures);
        }
    }
    return found;
}

static const char *say(Arena *arena, const char *argument, const char *english, int depth);

// NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST_PHRASE
static const char *fill(Arena *arena, const char *translation, const Captures *captures, int depth) {
    Strings pieces = strings_split(arena, translation, '{');
    for (size_t i = 1; i < pieces.count; i++) {
        const char *piece = pieces.items[i];
        LIST_EACH (const Capture, capture, captures)
            if (text_starts_with(piece, capture->name) && piece[strlen(capture->name)] == '}')
                pieces.items[i] =
                    arena_format(arena, "%s%s", say(arena, capture->name, capture->value, depth),
                                 piece + strlen(capture->name) + 1);
    }
    return strings_join(arena, &pieces, "");
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST_PHRASE
static const char *say_list(Arena *arena, const char *argument, const char *english, int depth) {
    Strings items = strings_split(arena, english, ',');
    bool is_changed = false;
    for (size_t i = 0; items.count > 1 && i < items.count; i++) {
        const char *item = items.items[i] + strspn(items.items[i], " ");
        items.items[i] = say(arena, argument, item, depth);
        is_changed |= !text_equal(items.items[i], item);
    }
    return is_changed ? strings_join(arena, &items, "、") : english;
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST_PHRASE
static const char *say(Arena *arena, const char *argument, const char *english, int depth) {
    if (!*english || depth == DEEPEST_PHRASE)
        return english;
    Captures captures = {0};
    const char *translation = find_phrase(arena, argument, english, &captures);
    return translation ? fill(arena, translation, &captures, depth + 1)
                       : say_list(arena, argument, english, depth + 1);
}

const char *phrase_say(Arena *arena, const char *argument, const char *english) {
    if (language_chosen() == LANGUAGE_ENGLISH || strlen(english) > LONGEST_PHRASE)
        return english;
    Arena scratch = {0};
    const char *said = arena_copy(arena, say(&scratch, argument, english, 0));
    arena_free(&scratch);
    return said;
}
