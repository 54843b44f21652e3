#include "render/wrap.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

static const char OPENING[] = "（“‘《【", CLOSING[] = "，。、；：！？）”’》】…";
enum {
    LONGEST_NAME = 255, // of a file or folder, in bytes
    LONGEST_COMMAND = 120
};

static size_t character_length(const char *at) {
    size_t length = *at != '\0';
    while (length && length < 4 && ((unsigned char)at[length] & 0xC0) == 0x80)
        length++;
    return length;
}

static bool is_among(const char *at, const char *marks) {
    for (; *marks; marks += character_length(marks))
        if (strncmp(at, marks, character_length(marks)) == 0)
            return true;
    return false;
}

static bool is_wide(const char *at) {
    return text_columns(at, character_length(at)) == 2;
}

static bool ends_word(const char *at) {
    return !*at || *at == ' ' || is_among(at, OPENING) || is_among(at, CLOSING);
}

static bool is_separator(char character) {
    return character == '/' || character == '\\';
}

static bool is_rooted(const char *at) {
    return is_separator(*at) || (*at && at[1] == ':' && is_separator(at[2]));
}

// The first separator in the word at `at`, or else where the search ended.
static const char *seek_separator(const char *at) {
    const char *start = at;
    while (!ends_word(at) && !is_separator(*at) && at - start < LONGEST_NAME)
        at += character_length(at);
    return at;
}

// `end` is where a word of a path ends. Gives the separator at which that path goes on, if it seems to, as in
// "Program Files (x86)\" or "新建文件夹（2）\". Otherwise NULL.
static const char *path_resumes(const char *end) {
    for (const char *at = end; at - end < LONGEST_NAME;) {
        if (!is_among(at, " （）") || (*at == ' ' && (strchr(",.;:", at[-1]) || is_rooted(at + 1))))
            return NULL;
        const char *word = at + character_length(at);
        at = seek_separator(word);
        if (is_separator(*at))
            return at;
        // A whole word within a folder's name is capitalised or numbered, as prose is not.
        if (!isupper((unsigned char)*word) && !isdigit((unsigned char)*word) && !is_among(word, "(（"))
            return NULL;
    }
    return NULL;
}

static const char *path_end(const char *at) {
    for (bool may_resume = is_rooted(at + strspn(at, "(\"'"));;) {
        while (!ends_word(at))
            at += character_length(at);
        const char *further = may_resume ? path_resumes(at) : NULL;
        if (!further)
            return at;
        at = further;
    }
}

static const char *core_end(const char *at) {
    if (*at == '`') {
        size_t length = 1;
        while (length < LONGEST_COMMAND && at[length] && at[length] != '`')
            length++;
        at += at[length] == '`' ? length : 0;
    } else if (is_separator(*seek_separator(at))) {
        return path_end(at);
    } else if (is_wide(at)) {
        return at + character_length(at);
    }
    while (!ends_word(at) && !is_wide(at))
        at += character_length(at);
    return at;
}

size_t wrap_piece(const char *text) {
    const char *at = text;
    while (is_among(at, OPENING))
        at += character_length(at);
    at = core_end(at);
    while (is_among(at, CLOSING) || is_among(at, ",.;:!?)"))
        at += character_length(at);
    return (size_t)(at - text);
}
