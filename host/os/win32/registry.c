#include "os/registry.h"

#include "base/text.h"
#include "os/win32/wide.h"

#include <string.h>
#include <wchar.h>

enum {
    LONGEST_NAME = 16384,
    LARGEST_VALUE = 1 << 20,
};

// NULL for a type that is neither text nor a number. `data` is followed by NULs, which a stored text may
// lack.
static const char *text_of(Arena *arena, DWORD type, const void *data, DWORD size) {
    if (type == REG_SZ || type == REG_EXPAND_SZ)
        return wide_to_text(arena, data);
    if (type == REG_MULTI_SZ) {
        Strings lines = {0};
        for (const wchar_t *line = data; *line; line += wcslen(line) + 1)
            strings_add(arena, &lines, wide_to_text(arena, line));
        return strings_join(arena, &lines, "\n");
    }
    unsigned long long number = 0;
    memcpy(&number, data, MIN_OF(size, sizeof number));
    return type == REG_DWORD || type == REG_QWORD ? arena_format(arena, "%llu", number) : NULL;
}

static void read_values(Arena *arena, HKEY handle, OsRegistryKey *key) {
    wchar_t name[LONGEST_NAME];
    DWORD length = COUNT_OF(name), type = 0, size = 0;
    for (DWORD i = 0; RegEnumValueW(handle, i, name, &length, NULL, &type, NULL, &size) == ERROR_SUCCESS;
         i++) {
        Arena scratch = {0};
        size = MIN_OF(size, (DWORD)LARGEST_VALUE);
        BYTE *data = arena_alloc(&scratch, size + 3 * sizeof(wchar_t));
        const char *text = RegQueryValueExW(handle, name, NULL, &type, data, &size) == ERROR_SUCCESS
                               ? text_of(arena, type, data, size)
                               : NULL;
        if (text)
            *LIST_ADD(arena, &key->values) =
                (OsRegistryValue){wide_to_text(arena, name), text, type == REG_EXPAND_SZ};
        arena_free(&scratch);
        length = COUNT_OF(name);
    }
}

OsRegistryKey os_registry_read(Arena *arena, const char *path) {
    OsRegistryKey key = {0};
    HKEY handle = NULL;
    bool is_machines = text_starts_with(path, "HKLM\\");
    if ((!is_machines && !text_starts_with(path, "HKCU\\")) ||
        RegOpenKeyExW(is_machines ? HKEY_LOCAL_MACHINE : HKEY_CURRENT_USER,
                      wide_from_text(arena, path + strlen("HKLM\\")), 0, KEY_READ, &handle) != ERROR_SUCCESS)
        return key;
    read_values(arena, handle, &key);
    wchar_t name[256];
    for (DWORD i = 0; RegEnumKeyW(handle, i, name, COUNT_OF(name)) == ERROR_SUCCESS; i++)
        strings_add(arena, &key.subkeys, wide_to_text(arena, name));
    RegCloseKey(handle);
    strings_sort(&key.subkeys);
    return key;
}
