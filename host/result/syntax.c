#include "result/syntax.h"

#include <string.h>

// gpuvet itself nests under ten deep, and a benchmark of one GPU has about 4,000 values.
enum {
    DEEPEST = 64,
    MOST_VALUES = 4000000
};

bool syntax_is_within_limits(const Text *text, Error *error) {
    size_t depth = 0, values = 0;
    bool is_quoted = false;
    for (size_t at = 0; at < text->length; at++) {
        char byte = text->data[at];
        if (is_quoted) {
            is_quoted = byte != '"';
            at += byte == '\\';
            continue;
        }
        is_quoted = byte == '"';
        depth += byte == '[' || byte == '{';
        depth -= depth && (byte == ']' || byte == '}');
        values += byte == ',' || byte == '[' || byte == '{';
        if (depth > DEEPEST)
            return error_set(error, "it is nested deeper than the limit of %d levels", DEEPEST);
        if (values > MOST_VALUES)
            return error_set(error, "it has more than the limit of %d values", MOST_VALUES);
    }
    return true;
}

// A cut within a word or an escape reads as a mistake, but one at the very end of a text that began well.
static bool is_cut_off(const json_error_t *syntax, const char *start, size_t length) {
    if (json_error_code(syntax) == json_error_premature_end_of_input)
        return true;
    size_t read = (size_t)syntax->position;
    return start[strspn(start, " \t\r\n")] == '{' && start[length - 1] != '}' && start[length - 1] != '\n' &&
           json_error_code(syntax) != json_error_end_of_input_expected &&
           read + (json_error_code(syntax) == json_error_invalid_utf8 ? 3 : 0) >= length;
}

json_t *syntax_parse(const Text *text, size_t *at, Error *error) {
    const char *start = text_string(text) + (at ? *at : 0);
    size_t length = text->length - (at ? *at : 0),
           flags = JSON_REJECT_DUPLICATES | (at ? JSON_DISABLE_EOF_CHECK : 0);
    json_error_t syntax;
    json_t *json = json_loadb(start, length, flags, &syntax);
    // Some tools write 1e20 out in full, which is too much for an integer.
    if (!json && json_error_code(&syntax) == json_error_numeric_overflow)
        json = json_loadb(start, length, flags | JSON_DECODE_INT_AS_REAL, &syntax);
    bool is_cut = !json && is_cut_off(&syntax, start, length);
    if (at && (json || is_cut))
        *at += json ? (size_t)syntax.position : length;
    if (json)
        return json;
    for (const char *before = text_string(text); before < start; before++)
        syntax.line += *before == '\n';
    if (strspn(start, " \t\r\n") == length)
        error_set(error, "it is empty");
    else if (is_cut)
        error_set(error, "it is cut off at line %d", syntax.line);
    else
        error_set(error, "it is not valid JSON: line %d, column %d: %s", syntax.line, syntax.column,
                  syntax.text);
    return NULL;
}
