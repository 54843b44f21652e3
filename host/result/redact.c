#include "result/redact.h"

#include "base/hostlist.h"
#include "base/json.h"
#include "result/private_names.h"

#include <string.h>

// A place in a string, which is also there in lower case.
typedef struct {
    const char *text, *lower;
    size_t size, at;
} Cursor;

static bool is_known(const PrivateNames *names, const char *word, size_t length) {
    return json_object_getn(names->vocabulary, word, length) != NULL;
}

// A user called "nvidia" must not take nvidia-smi with them. So a name that is also one of gpuvet's words is
// replaced only where it is a folder, and not one that gpuvet knows.
static bool stands_as_name(const PrivateNames *names, const Cursor *cursor, size_t length) {
    const char *start = cursor->lower + cursor->at, *end = start + length;
    if (is_word_byte(end[-1]) && is_word_byte(*end))
        return false;
    if (!is_known(names, start, length) || length == cursor->size ||
        home_name_length(cursor->lower, start) == length)
        return true;
    return cursor->at && is_separator(start[-1]) && (!*end || strchr("/\\:; \"'", *end)) &&
           !is_known(names, start - 1, length + 1);
}

// The length of the longest name that starts here, or 0.
static size_t match(const PrivateNames *names, const Cursor *cursor, const char **stand_in) {
    const char *start = cursor->lower + cursor->at;
    if (cursor->at && is_word_byte(start[-1]) && is_word_byte(*start))
        return 0;
    *stand_in = cursor->at ? NULL : json_string_value(json_object_get(names->stand_ins, start));
    if (*stand_in)
        return cursor->size;
    for (size_t length = MIN_OF(cursor->size - cursor->at, LONGEST_PRIVATE_NAME); length > 0; length--) {
        *stand_in = names->has_length[length]
                        ? json_string_value(json_object_getn(names->stand_ins, start, length))
                        : NULL;
        if (*stand_in && (uuid_length(cursor->text, cursor->text + cursor->at) == length ||
                          stands_as_name(names, cursor, length)))
            return length;
    }
    return 0;
}

// The length of a list such as gpu[03,17-20] that starts here and names known hosts, or 0.
static size_t match_hosts(Arena *arena, const PrivateNames *names, const Cursor *cursor,
                          const char **stand_in) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyz0123456789-_.";
    const char *start = cursor->lower + cursor->at, *end = start;
    if (cursor->at && strchr(letters, start[-1]))
        return 0;
    end += strspn(end, letters);
    if (*end != '[' || end[1 + strspn(end + 1, "0123456789,-")] != ']')
        return 0;
    end = strchr(end, ']') + 1;
    end += strspn(end, letters);
    while (end[-1] == '.')
        end--;
    Strings hosts = {0};
    Error ignored;
    if (!hostlist_expand(arena, arena_copy_n(arena, start, (size_t)(end - start)), &hosts, &ignored))
        return 0;
    LIST_EACH (const char *, host, &hosts) {
        *host = json_string_value(json_object_get(names->stand_ins, *host));
        if (!*host)
            return 0;
    }
    *stand_in = hostlist_fold(arena, &hosts);
    return (size_t)(end - start);
}

static void redact_string(void *names, json_t *string, const char *key, const char *parent) {
    if (text_equal(parent, "metrics") && text_equal(key, "name"))
        return;
    Arena arena = {0};
    Text out = {0};
    const char *text = json_string_value(string);
    Cursor cursor = {.text = text, .lower = arena_lower(&arena, text), .size = strlen(text)};
    while (cursor.at < cursor.size) {
        const char *stand_in = NULL;
        size_t length = match_hosts(&arena, names, &cursor, &stand_in);
        length = length ? length : match(names, &cursor, &stand_in);
        text_add_n(&out, length ? stand_in : text + cursor.at, length ? strlen(stand_in) : 1);
        cursor.at += length ? length : 1;
    }
    // A name from the environment need not be UTF-8, and may then have cut a character in two.
    json_t *valid = json_text(text_string(&out));
    json_string_set(string, json_string_value(valid));
    json_decref(valid);
    text_free(&out);
    arena_free(&arena);
}

void result_redact(const Result *result, Result *redacted) {
    json_t *document = json_deep_copy(result->document);
    PrivateNames names;
    private_names_gather(&names, document);
    visit_strings(document, redact_string, &names);
    private_names_free(&names);
    json_object_set_new(document, "redacted", json_true());
    // The copy is as sound as the original, since nothing that reading checks was touched.
    result_adopt(redacted, document, NULL);
}
