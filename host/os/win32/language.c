#include "os/language.h"

#include "os/win32/wide.h"

Strings os_languages(Arena *arena, const Environment *environment) {
    (void)environment;
    Strings tags = {0};
    wchar_t tag[LOCALE_NAME_MAX_LENGTH];
    if (LCIDToLocaleName(MAKELCID(GetUserDefaultUILanguage(), SORT_DEFAULT), tag, LOCALE_NAME_MAX_LENGTH, 0))
        strings_add(arena, &tags, wide_to_text(arena, tag));
    return tags;
}
