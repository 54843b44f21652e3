// Words a message from the embedded catalogue.
#include "words/message.h"

#include "base/embedded.h"
#include "words/language.h"
#include "words/phrase.h"
#include "words/quote.h"

#include <string.h>

enum {
    DEEPEST_INCLUSION = 6,
    DEEPEST_QUOTE = 2
};

typedef struct {
    Arena scratch;
    const Message *message;
    const char *field;
    Language language;
    int quote_depth;
} Wording;

static const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    return *line ? line + 1 : line;
}

// Where the field's text starts, or NULL.
static const char *find_field(Wording *wording, Language language, const char *key) {
    const char *folder = arena_format(&wording->scratch, "host/words/%s/", language_code(language));
    const char *heading = arena_format(&wording->scratch, "\n[%s]\n", key);
    const char *label = arena_format(&wording->scratch, "%s: ", wording->field);
    for (const EmbeddedFile *file = embedded_files; file->name; file++) {
        const char *entry = text_starts_with(file->name, folder) ? strstr(file->data, heading) : NULL;
        if (!entry)
            continue;
        for (const char *line = entry + strlen(heading); *line && *line != '['; line = next_line(line))
            if (text_starts_with(line, label))
                return line + strlen(label);
    }
    return NULL;
}

static const char *find_wording(Wording *wording, const char *key) {
    const char *at = find_field(wording, wording->language, key);
    return at ? at : find_field(wording, LANGUAGE_ENGLISH, key);
}

static char *word(Arena *arena, Wording wording);

// NULL unless `value` is a field of the message that this one quotes.
// NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST_QUOTE
static const char *translate_quote(Wording *wording, const char *value) {
    static const char *const fields[] = {"summary", "fix"};
    Message quoted = message_quoted(wording->message);
    for (size_t i = 0; quoted.key && wording->quote_depth < DEEPEST_QUOTE && i < COUNT_OF(fields); i++) {
        Wording inner = {.message = &quoted, .field = fields[i], .quote_depth = wording->quote_depth + 1};
        if (text_equal(word(&wording->scratch, inner), value)) {
            inner.language = wording->language;
            return word(&wording->scratch, inner);
        }
    }
    return NULL;
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST_QUOTE
static const char *translate_value(Wording *wording, const char *name, const char *value) {
    const char *quote = translate_quote(wording, value);
    if (quote)
        return quote;
    Strings lines = strings_split(&wording->scratch, value, '\n');
    LIST_EACH (const char *, line, &lines)
        *line = phrase_say(&wording->scratch, name, *line);
    return strings_join(&wording->scratch, &lines, "\n");
}

static const char *as_word(Wording *wording, const Text *line, const char *value) {
    const char *shell = message_argument(wording->message, MESSAGE_WINDOWS);
    if (!shell)
        return quote_posix(&wording->scratch, value);
    const char *quoted = quote_windows(&wording->scratch, shell, value);
    // PowerShell would print a quoted program, not run it.
    bool is_program = *quoted == '\'' && text_equal(text_string(line), "$ ");
    return is_program ? arena_format(&wording->scratch, "& %s", quoted) : quoted;
}

static void add_value(Wording *wording, Text *line, const char *value, const char *markers) {
    if (!text_ends_with(markers, "lines")) {
        text_add_printable(line, text_contains(markers, "q") ? as_word(wording, line, value) : value);
        return;
    }
    Strings parts = strings_split(&wording->scratch, value, '\n');
    for (size_t i = 0; i < parts.count; i++) {
        text_add(line, i ? "\n" : "");
        text_add_printable(line, parts.items[i]);
    }
}

static bool add_field(Wording *wording, Text *out, const char *key, int depth);

// False when the line is to be left out.
// NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST_INCLUSION
static bool add_placeholder(Wording *wording, Text *line, char *name, int depth) {
    char *markers = strchr(name, ':');
    if (markers)
        *markers++ = '\0';
    const char *value = message_argument(wording->message, name);
    bool is_condition = text_equal(markers, "if");
    if ((is_condition || text_starts_with(markers, "?")) && !(value && *value))
        return false;
    if (is_condition)
        return true;
    if (value && wording->language != LANGUAGE_ENGLISH && !text_starts_with(text_string(line), "$ "))
        value = translate_value(wording, name, value);
    if (value)
        add_value(wording, line, value, markers);
    else if (name[0] != '@' || depth == DEEPEST_INCLUSION || !add_field(wording, line, name + 1, depth + 1))
        text_add_format(line, "{%s}", name);
    return true;
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST_INCLUSION
static bool add_field(Wording *wording, Text *out, const char *key, int depth) {
    const char *at = NULL;
    if (message_argument(wording->message, MESSAGE_WINDOWS))
        at = find_wording(wording, arena_format(&wording->scratch, "windows/%s", key));
    at = at ? at : find_wording(wording, key);
    if (!at)
        return false;
    for (size_t start = out->length;; at = next_line(at) + 2) {
        Text line = {0};
        bool wanted = true, continues = *at == '+';
        at += continues;
        while (*at && *at != '\n') {
            size_t length = strcspn(at, "}\n");
            if (at[0] == '{' && at[1] != '{' && at[length] == '}') {
                wanted &= add_placeholder(wording, &line, arena_copy_n(&wording->scratch, at + 1, length - 1),
                                          depth);
                at += length + 1;
            } else {
                text_add_n(&line, at, 1);
                at += text_starts_with(at, "{{") ? 2 : 1;
            }
        }
        if (wanted && line.length)
            text_add_format(out, "%s%s", out->length > start && !continues ? "\n" : "", text_string(&line));
        text_free(&line);
        if (!text_starts_with(next_line(at), "  "))
            return true;
    }
}

// NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST_QUOTE
static char *word(Arena *arena, Wording wording) {
    const Message *message = wording.message;
    Text out = {0};
    char *worded = NULL;
    if (message->key && add_field(&wording, &out, message->key, 0))
        worded = arena_copy(arena, text_string(&out));
    else if (message->key && text_equal(wording.field, "summary"))
        worded = arena_format(arena, "{%s}", message->key);
    text_free(&out);
    arena_free(&wording.scratch);
    return worded;
}

char *message_word(Arena *arena, const Message *message, const char *field) {
    return word(arena, (Wording){.message = message, .field = field, .language = LANGUAGE_ENGLISH});
}

char *message_say(Arena *arena, const Message *message, const char *field) {
    return word(arena, (Wording){.message = message, .field = field, .language = language_chosen()});
}
