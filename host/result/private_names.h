// The names that redaction replaces: those that a result gives away, and those of whoever runs this process.
#pragma once

#include "base/arena.h"

#include <jansson.h>

enum {
    LONGEST_PRIVATE_NAME = 255 // that is found within other text
};

typedef struct {
    json_t *stand_ins;  // by the name in lower case
    json_t *vocabulary; // the words and folder names that gpuvet's own texts use, as keys in lower case
    bool has_length[LONGEST_PRIVATE_NAME + 1];
    size_t hosts, uuids;
} PrivateNames;

// A result that sums up others quotes their words without what gave their names away. So those names are
// noted in an object, which goes into the summary under this key when, and only when, it is to be redacted.
#define NOTED_NAMES_KEY "private_names"
void private_names_note(json_t *noted, json_t *document);
// For a file that could not be read, whose path may hold the name of a host that nothing else tells.
void private_names_note_file(json_t *noted, const char *path);

// Takes NOTED_NAMES_KEY out of the document.
void private_names_gather(PrivateNames *names, json_t *document);
void private_names_free(PrivateNames *names);

// The length of the name of a user whose home folder is named at `at`, within `text`. 0 when none is.
size_t home_name_length(const char *text, const char *at);
// The length of the UUID at `at`, or of a start of one that follows "GPU-" or "MIG-". 0 when there is none.
size_t uuid_length(const char *text, const char *at);
// ASCII letters and digits.
bool is_word_byte(char byte);
bool is_separator(char byte);

// Calls `visit` for each string in `json`, with the key that it, or its list, stands under, and the key
// above that. It leaves out the strings that gpuvet itself chooses, such as ids, statuses and units.
typedef void (*StringVisit)(void *context, json_t *string, const char *key, const char *parent);
void visit_strings(json_t *json, StringVisit visit, void *context);
