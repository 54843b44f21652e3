#include "os/win32/wide.h"

#include "base/text.h"

#include <string.h>
#include <wchar.h>

wchar_t *wide_from_bytes(Arena *arena, const char *bytes, size_t length) {
    // UTF-16 never takes more units than UTF-8 takes bytes.
    wchar_t *wide = arena_alloc(arena, (length + 1) * sizeof *wide);
    MultiByteToWideChar(CP_UTF8, 0, bytes, (int)length, wide, (int)length);
    return wide;
}

wchar_t *wide_from_text(Arena *arena, const char *text) {
    return wide_from_bytes(arena, text, strlen(text));
}

char *wide_to_text(Arena *arena, const wchar_t *wide) {
    size_t size = 3 * wcslen(wide) + 1;
    char *text = arena_alloc(arena, size);
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, (int)size, NULL, NULL);
    return text;
}

wchar_t *wide_buffer(Arena *arena) {
    return arena_alloc(arena, LONGEST_PATH * sizeof(wchar_t));
}

wchar_t *wide_from_path(Arena *arena, const char *path) {
    // A folder's path must leave room for an 8.3 name.
    const DWORD longest_plain = MAX_PATH - 12;
    wchar_t *given = wide_from_text(arena, path), *full = wide_buffer(arena);
    DWORD length = GetFullPathNameW(given, LONGEST_PATH, full, NULL);
    if (length == 0 || length >= LONGEST_PATH)
        return given;
    if (length < longest_plain || full[2] == L'?' || full[2] == L'.')
        return full;
    const char *text = wide_to_text(arena, full);
    return wide_from_text(arena, text[0] == '\\' ? arena_format(arena, "\\\\?\\UNC%s", text + 1)
                                                 : arena_format(arena, "\\\\?\\%s", text));
}

char *wide_to_path(Arena *arena, const wchar_t *wide) {
    static const char prefix[] = "\\\\?\\", share_prefix[] = "\\\\?\\UNC";
    char *path = wide_to_text(arena, wide);
    if (text_starts_with(path, share_prefix))
        return arena_format(arena, "\\%s", path + strlen(share_prefix));
    return text_starts_with(path, prefix) ? path + strlen(prefix) : path;
}

bool wide_error(Error *error, DWORD code) {
    wchar_t text[512] = {0};
    DWORD flags = FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
    // A result is in English. A Windows that has only its own language gives that.
    DWORD length = FormatMessageW(flags, NULL, code, MAKELANGID(LANG_ENGLISH, SUBLANG_ENGLISH_US), text,
                                  COUNT_OF(text), NULL);
    length = length ? length : FormatMessageW(flags, NULL, code, 0, text, COUNT_OF(text), NULL);
    while (length && wcschr(L" .\r\n", text[length - 1]))
        text[--length] = L'\0';
    Arena scratch = {0};
    error_set(error, "%s (Windows error %lu)",
              length ? arena_replace(&scratch, wide_to_text(&scratch, text), "%1", "The file") : "failed",
              code);
    arena_free(&scratch);
    return false;
}
