#include "words/quote.h"

#include "base/text.h"

#include <string.h>

static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,@";

char *quote_posix(Arena *arena, const char *text) {
    if (*text && text[strspn(text, PLAIN)] == '\0')
        return arena_copy(arena, text);
    Strings pieces = strings_split(arena, text, '\'');
    return arena_format(arena, "'%s'", strings_join(arena, &pieces, "'\\''"));
}

char *quote_powershell(Arena *arena, const char *text) {
    // PowerShell takes curly quotes for straight ones.
    static const char *const quotes[] = {"'", "\u2018", "\u2019", "\u201a", "\u201b"};
    for (size_t i = 0; i < COUNT_OF(quotes); i++)
        text = arena_replace(arena, text, quotes[i], arena_format(arena, "%s%s", quotes[i], quotes[i]));
    return arena_format(arena, "'%s'", text);
}

char *quote_windows(Arena *arena, const char *shell, const char *text) {
    const char *slashed = arena_replace(arena, text, "\\", "/");
    if (*text && slashed[strspn(slashed, PLAIN)] == '\0' && !strpbrk(text, ",@"))
        return arena_copy(arena, text);
    if (!text_equal(shell, "cmd"))
        return quote_powershell(arena, text);
    // No file's name has a quote. At the prompt a % cannot be doubled, but a caret spoils the name that it
    // starts.
    return arena_format(arena, "\"%s\"",
                        arena_replace(arena, arena_replace(arena, text, "\"", ""), "%", "\"^%\""));
}
