#include "result/private_names.h"

#include "base/embedded.h"
#include "base/json.h"
#include "os/path.h"
#include "os/system.h"

#include <string.h>

static const char USER[] = "user", UNREAD_FILE[] = "(a file)", HEX[] = "0123456789abcdefABCDEF";

bool is_word_byte(char byte) {
    return (byte >= '0' && byte <= '9') || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

bool is_separator(char byte) {
    return byte == '/' || byte == '\\';
}

static bool is_among(const char *word, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (text_equal(word, words[i]))
            return true;
    return false;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the JSON, which reading limits
static void visit_under(json_t *json, const char *key, const char *parent, StringVisit visit, void *context) {
    static const char *const ours[] = {"id",   "status",       "verdict",   "cause", "key",
                                       "unit", "phase",        "tool",      "os",    "kind",
                                       "time", "architecture", "unfinished"};
    bool is_argument = text_equal(parent, "arguments");
    if ((!is_argument && is_among(key, ours, COUNT_OF(ours))) || (!*parent && text_equal(key, "command")))
        return;
    if (json_is_string(json))
        visit(context, json, key, parent);
    for (size_t i = 0; i < json_array_size(json); i++)
        visit_under(json_array_get(json, i), key, parent, visit, context);
    const char *inner = NULL;
    json_t *value = NULL;
    json_object_foreach (json, inner, value)
        visit_under(value, inner, key, visit, context);
}

void visit_strings(json_t *json, StringVisit visit, void *context) {
    visit_under(json, "", "", visit, context);
}

// Whether `at` follows `folder`, which is in lower case and has "/" for either separator.
static bool follows(const char *text, const char *at, const char *folder) {
    size_t length = strlen(folder);
    if ((size_t)(at - text) < length)
        return false;
    for (at -= length; *folder; at++, folder++)
        if (*folder == '/' ? !is_separator(*at) : (*at | 0x20) != *folder)
            return false;
    return true;
}

size_t home_name_length(const char *text, const char *at) {
    static const char *const homes[] = {"/home/", "/homes/", "/users/", "/run/media/", "/scratch/"};
    if (at == text || !is_separator(at[-1]))
        return 0;
    for (size_t i = 0; i < COUNT_OF(homes); i++) {
        if (!follows(text, at, homes[i]))
            continue;
        // Only Windows has names with spaces, and only the path's going on tells them from the prose after
        // it.
        size_t whole = strcspn(at, "/\\:;,\"\n<>|*?"), word = strcspn(at, "/\\:;,\"\n<>|*? '`)");
        bool is_windows = at[-1] == '\\' || follows(text, at, "/users/");
        bool is_whole = is_separator(at[whole]) || !at[whole] || at[whole] == '"' || at[whole] == ';';
        bool is_folder = is_separator(at[whole]) && whole < strcspn(at, " ");
        size_t length = is_folder || (is_windows && is_whole && whole <= 40) ? whole : word;
        return length - (length && at[length - 1] == '.');
    }
    return 0;
}

size_t uuid_length(const char *text, const char *at) {
    static const size_t groups[] = {8, 4, 4, 4, 12};
    if (at > text && is_word_byte(at[-1]))
        return 0;
    size_t length = 0, whole_groups = 0;
    while (whole_groups < COUNT_OF(groups) && strspn(at + length, HEX) >= groups[whole_groups]) {
        length += groups[whole_groups++];
        if (whole_groups == COUNT_OF(groups))
            return length;
        if (at[length] != '-')
            break;
        length++;
    }
    // CUDA_VISIBLE_DEVICES and --device take any start of one.
    bool is_labelled =
        at - text >= 4 && (text_starts_with(at - 4, "GPU-") || text_starts_with(at - 4, "MIG-"));
    length += strspn(at + length, HEX);
    return is_labelled && length >= 2 && !is_word_byte(at[length]) ? length : 0;
}

typedef struct {
    PrivateNames *names;
    Arena arena;
} Gathering;

static const char *stand_in_of(Gathering *gathering, const char *name) {
    return json_string_value(
        json_object_get(gathering->names->stand_ins, arena_lower(&gathering->arena, name)));
}

static void add_name(Gathering *gathering, const char *name, const char *stand_in) {
    if (!name || !*name || stand_in_of(gathering, name))
        return;
    json_object_set_new_nocheck(gathering->names->stand_ins, arena_lower(&gathering->arena, name),
                                json_string(stand_in));
    gathering->names->has_length[strlen(name) <= LONGEST_PRIVATE_NAME ? strlen(name) : 0] = true;
}

// Also as a POSIX shell and PowerShell quote it.
static void add_user(Gathering *gathering, const char *name) {
    Strings parts = strings_split(&gathering->arena, name, '\'');
    add_name(gathering, name, USER);
    add_name(gathering, strings_join(&gathering->arena, &parts, "'\\''"), USER);
    add_name(gathering, strings_join(&gathering->arena, &parts, "''"), USER);
}

static void add_host(Gathering *gathering, const char *name) {
    if (!*name || stand_in_of(gathering, name))
        return;
    const char *stand_in = arena_format(&gathering->arena, "host-%zu", ++gathering->names->hosts);
    add_name(gathering, name, stand_in);
    // Paths and file names often have it without its domain.
    if (name[strspn(name, "0123456789.")])
        add_name(gathering, arena_copy_n(&gathering->arena, name, strcspn(name, ".")), stand_in);
}

static void add_uuid(Gathering *gathering, const char *uuid) {
    if (*uuid && !stand_in_of(gathering, uuid))
        add_name(gathering, uuid, arena_format(&gathering->arena, "redacted-%zu", ++gathering->names->uuids));
}

static void gather_from(void *context, json_t *string, const char *key, const char *parent) {
    static const char *const host_keys[] = {"host", "hosts", "node", "nodes"};
    Gathering *gathering = context;
    const char *text = json_string_value(string);
    size_t uuids = 0;
    if (text_equal(key, "name")
            ? is_among(parent, host_keys, COUNT_OF(host_keys))
            : is_among(key, host_keys, COUNT_OF(host_keys)) && !text_equal(parent, "arguments"))
        add_host(gathering, text);
    if (text_equal(key, "serial"))
        add_name(gathering, text, "redacted");
    for (const char *at = text; *at; at++) {
        size_t user = home_name_length(text, at), uuid = uuid_length(text, at);
        if (user)
            add_user(gathering, arena_copy_n(&gathering->arena, at, user));
        if (uuid)
            add_uuid(gathering, arena_copy_n(&gathering->arena, at, uuid));
        uuids += uuid > 0;
    }
    if (text_equal(key, "uuid") && uuids == 0)
        add_uuid(gathering, text);
}

// Home folders lie anywhere, so the path alone does not always tell.
static void gather_own(Gathering *gathering) {
    static const char *const variables[] = {"USER", "LOGNAME", "USERNAME", "SUDO_USER"};
    Environment environment = os_environment(&gathering->arena);
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        add_user(gathering, environment_get(&environment, variables[i]));
    const char *home = environment_get(&environment, "HOME");
    Strings folders = strings_split(&gathering->arena, home, '/');
    for (size_t i = folders.count; i-- > 0;) {
        if (*folders.items[i]) {
            add_user(gathering, folders.items[i]);
            break;
        }
    }
    add_host(gathering, os_host(&gathering->arena).name);
}

static void add_words(json_t *vocabulary, const char *text) {
    const char *line = text;
    for (const char *at = text; *at; at++) {
        line = *at == '\n' ? at + 1 : line;
        size_t length = 0;
        while (is_word_byte(at[length]))
            length++;
        if (length == 0)
            continue;
        json_object_setn_new_nocheck(vocabulary, at, length, json_true());
        // Nobody is shown a key such as [windows/burn.slept], or a comment, so those name no folder of ours.
        if (at > text && at[-1] == '/' && *line != '[' && *line != '#')
            json_object_setn_new_nocheck(vocabulary, at - 1, length + 1, json_true());
        at += length - 1;
    }
}

void private_names_note(json_t *noted, json_t *document) {
    PrivateNames names = {.stand_ins = noted};
    Gathering gathering = {.names = &names};
    visit_strings(document, gather_from, &gathering);
    arena_free(&gathering.arena);
}

void private_names_note_file(json_t *noted, const char *path) {
    PrivateNames names = {.stand_ins = noted};
    Gathering gathering = {.names = &names};
    // As a result spells it.
    json_t *spelled = json_text(path);
    if (!text_equal(path, "-")) {
        add_name(&gathering, json_string_value(spelled), UNREAD_FILE);
        add_name(&gathering, path_name(json_string_value(spelled)), UNREAD_FILE);
    }
    json_decref(spelled);
    arena_free(&gathering.arena);
}

// A noted stand-in tells only the kind of name. Hosts and UUIDs get their numbers here.
static void gather_noted(Gathering *gathering, json_t *noted) {
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach (noted, name, value) {
        const char *stand_in = json_is_string(value) ? json_string_value(value) : USER;
        if (text_starts_with(stand_in, "host-"))
            add_host(gathering, name);
        else if (text_starts_with(stand_in, "redacted-"))
            add_uuid(gathering, name);
        else
            add_name(gathering, name, stand_in);
    }
}

void private_names_gather(PrivateNames *names, json_t *document) {
    *names = (PrivateNames){.stand_ins = json_object(), .vocabulary = json_object()};
    Gathering gathering = {.names = names};
    json_t *noted = json_incref(json_object_get(document, NOTED_NAMES_KEY));
    json_object_del(document, NOTED_NAMES_KEY);
    // These first, so that the numbers do not depend on the order of the file's keys.
    add_host(&gathering, json_get_text(json_object_get(document, "host"), "name"));
    visit_strings(json_object_get(document, "devices"), gather_from, &gathering);
    visit_strings(document, gather_from, &gathering);
    gather_noted(&gathering, noted);
    json_decref(noted);
    gather_own(&gathering);
    for (const EmbeddedFile *file = embedded_files; file->name; file++)
        if (text_starts_with(file->name, "host/words/en/") || text_starts_with(file->name, "host/facts/"))
            add_words(names->vocabulary, arena_lower(&gathering.arena, file->data));
    arena_free(&gathering.arena);
}

void private_names_free(PrivateNames *names) {
    json_decref(names->stand_ins);
    json_decref(names->vocabulary);
}
