// Reads the variables and not setlocale, which knows only the locales that are installed: a container that
// was handed LANG seldom has any.
#include "os/language.h"

#include "base/text.h"

static const char *locale_of(const Environment *environment, const char *category) {
    const char *names[] = {"LC_ALL", category, "LANG"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *value = environment_get(environment, names[i]);
        if (value && *value)
            return value;
    }
    return "C";
}

static bool shows_unicode(Arena *arena, const Environment *environment) {
    const char *locale = arena_lower(arena, locale_of(environment, "LC_CTYPE"));
    // The kernel's own console takes UTF-8, but its font has at most 512 glyphs.
    return (text_contains(locale, "utf-8") || text_contains(locale, "utf8")) &&
           !text_equal(environment_get(environment, "TERM"), "linux");
}

Strings os_languages(Arena *arena, const Environment *environment) {
    const char *locale = locale_of(environment, "LC_MESSAGES"),
               *list = environment_get(environment, "LANGUAGE");
    bool is_plain = text_equal(locale, "C") || text_starts_with(locale, "C.") || text_equal(locale, "POSIX");
    if (is_plain || !shows_unicode(arena, environment))
        return (Strings){0};
    return strings_split(arena, list && *list ? list : locale, ':');
}
