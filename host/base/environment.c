#include "base/environment.h"

#include "base/text.h"

#include <string.h>

bool environment_is_windows(const Environment *environment) {
#ifdef _WIN32
    (void)environment;
    return true;
#else
    return environment->as_windows;
#endif
}

static const char *value_if_named(const Environment *environment, const char *entry, const char *name) {
    size_t length = strlen(name);
    bool matches = environment_is_windows(environment) ? text_starts_with_caseless(entry, name)
                                                       : text_starts_with(entry, name);
    return matches && entry[length] == '=' ? entry + length + 1 : NULL;
}

const char *environment_get(const Environment *environment, const char *name) {
    LIST_EACH (const char *, entry, &environment->entries) {
        const char *value = value_if_named(environment, *entry, name);
        if (value)
            return value;
    }
    return NULL;
}

void environment_set(Arena *arena, Environment *environment, const char *name, const char *value) {
    Strings entries = {0};
    LIST_EACH (const char *, entry, &environment->entries)
        if (!value_if_named(environment, *entry, name))
            *LIST_ADD(arena, &entries) = *entry;
    if (value)
        *LIST_ADD(arena, &entries) = arena_format(arena, "%s=%s", name, value);
    environment->entries = entries;
}
