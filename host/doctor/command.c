// Lines that change a variable, in the syntax of the user's shell.
#include "doctor/rule.h"

#include "os/path.h"
#include "words/quote.h"

#include <string.h>

typedef enum {
    SYNTAX_POSIX,
    SYNTAX_FISH,
    SYNTAX_CSH,
    SYNTAX_POWERSHELL,
    SYNTAX_CMD,
} Syntax;

static const char *current(const Diagnosis *diagnosis, const char *variable) {
    return environment_get(&diagnosis->inventory->request.environment, variable);
}

bool diagnosis_in_cmd(const Diagnosis *diagnosis) {
    return text_equal(diagnosis->inventory->request.windows_shell, "cmd");
}

static Syntax syntax_of(const Diagnosis *diagnosis) {
    if (inventory_platform(diagnosis->inventory)->is_windows)
        return diagnosis_in_cmd(diagnosis) ? SYNTAX_CMD : SYNTAX_POWERSHELL;
    const char *shell = current(diagnosis, "SHELL");
    if (text_ends_with(shell, "fish"))
        return SYNTAX_FISH;
    return text_ends_with(shell, "csh") ? SYNTAX_CSH : SYNTAX_POSIX;
}

// Between single quotes fish still reads backslashes, and csh its history mark.
static const char *quoted(const Diagnosis *diagnosis, const char *text) {
    Syntax syntax = syntax_of(diagnosis);
    if (syntax == SYNTAX_POWERSHELL)
        return quote_powershell(diagnosis->arena, text);
    // It stands within the quotes around the whole assignment, as in quote_windows.
    if (syntax == SYNTAX_CMD)
        return arena_replace(diagnosis->arena, arena_replace(diagnosis->arena, text, "\"", ""), "%",
                             "\"^%\"");
    if (syntax == SYNTAX_POSIX)
        return quote_posix(diagnosis->arena, text);
    Strings pieces = strings_split(diagnosis->arena, text, syntax == SYNTAX_FISH ? '\\' : '!');
    return quote_posix(diagnosis->arena,
                       strings_join(diagnosis->arena, &pieces, syntax == SYNTAX_FISH ? "\\\\" : "\\!"));
}

static const char *assignment(const Diagnosis *diagnosis, const char *variable, const char *word) {
    Syntax syntax = syntax_of(diagnosis);
    if (syntax == SYNTAX_POWERSHELL)
        return arena_format(diagnosis->arena, "$env:%s = %s", variable, word);
    if (syntax == SYNTAX_CMD)
        return arena_format(diagnosis->arena, "set \"%s=%s\"", variable, word);
    if (syntax == SYNTAX_POSIX)
        return arena_format(diagnosis->arena, "export %s=%s", variable, word);
    return arena_format(diagnosis->arena, "%s %s %s", syntax == SYNTAX_FISH ? "set -gx" : "setenv", variable,
                        word);
}

const char *command_set(const Diagnosis *diagnosis, const char *variable, const char *value) {
    return assignment(diagnosis, variable, quoted(diagnosis, value));
}

const char *command_unset(const Diagnosis *diagnosis, const char *variable) {
    static const char *const verbs[] = {
        [SYNTAX_POSIX] = "unset", [SYNTAX_FISH] = "set -e", [SYNTAX_CSH] = "unsetenv"};
    Syntax syntax = syntax_of(diagnosis);
    if (syntax >= COUNT_OF(verbs))
        return assignment(diagnosis, variable, syntax == SYNTAX_CMD ? "" : "$null");
    return arena_format(diagnosis->arena, "%s %s", verbs[syntax], variable);
}

const char *command_prepend(const Diagnosis *diagnosis, const char *variable, const char *folder) {
    // An empty entry would stand for the current folder.
    const char *rest = current(diagnosis, variable);
    if (!rest || !*rest)
        return command_set(diagnosis, variable, folder);
    Arena *arena = diagnosis->arena;
    Syntax syntax = syntax_of(diagnosis);
    const char *word =
        quoted(diagnosis, syntax >= SYNTAX_POWERSHELL ? arena_format(arena, "%s;", folder) : folder);
    return assignment(diagnosis, variable,
                      syntax == SYNTAX_POWERSHELL ? arena_format(arena, "%s + $env:%s", word, variable)
                      : syntax == SYNTAX_CMD      ? arena_format(arena, "%s%%%s%%", word, variable)
                                                  : arena_format(arena, "%s:\"$%s\"", word, variable));
}

// Windows' PATH is too long to spell out. `entry` is one of its entries, as it stands there.
static const char *removal_on_windows(const Diagnosis *diagnosis, const char *variable, const char *entry) {
    Arena *arena = diagnosis->arena;
    if (syntax_of(diagnosis) == SYNTAX_POWERSHELL)
        return assignment(
            diagnosis, variable,
            arena_format(arena, "($env:%s -split ';' -ne %s) -join ';'", variable, quoted(diagnosis, entry)));
    // cmd can only cut text, so it is cut with its separator.
    const char *list = current(diagnosis, variable);
    bool is_last = text_ends_with(list, arena_format(arena, ";%s", entry));
    return assignment(diagnosis, variable,
                      arena_format(arena, "%%%s:%s%s%s=%%", variable, is_last ? ";" : "",
                                   quoted(diagnosis, entry), is_last ? "" : ";"));
}

const char *command_remove(const Diagnosis *diagnosis, const char *variable, const char *folder) {
    Arena *arena = diagnosis->arena;
    const PlatformRules *platform = inventory_platform(diagnosis->inventory);
    Strings entries = strings_split(arena, current(diagnosis, variable), *platform->separator), kept = {0};
    const char *unwanted = path_join(arena, folder, "");
    LIST_EACH (const char *, entry, &entries) {
        if (platform->is_windows && text_equal_caseless(path_join(arena, *entry, ""), unwanted))
            return removal_on_windows(diagnosis, variable, *entry);
        if (**entry && !text_equal(path_join(arena, *entry, ""), unwanted))
            strings_add(arena, &kept, *entry);
    }
    if (kept.count == 0)
        return command_unset(diagnosis, variable);
    return command_set(diagnosis, variable, strings_join(arena, &kept, platform->separator));
}

const char *command_sequence(const Diagnosis *diagnosis, const Strings *commands) {
    return strings_join(diagnosis->arena, commands, syntax_of(diagnosis) == SYNTAX_CMD ? " & " : "; ");
}
