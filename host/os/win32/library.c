#include "os/library.h"

#include "os/path.h"
#include "os/win32/wide.h"

#include <psapi.h>

void os_library_prepare(void) {
    // This folder takes the current one's place, and is searched first anyway. "" would do, but not in Wine.
    wchar_t system[MAX_PATH] = {0};
    GetSystemDirectoryW(system, MAX_PATH);
    SetDllDirectoryW(system);
}

OsLibrary *os_library_open(const char *path, Error *error) {
    Arena scratch = {0};
    // With the altered search, a DLL's dependencies are looked for beside it first.
    HMODULE library = path_name(path) == path ? LoadLibraryW(wide_from_text(&scratch, path))
                                              : LoadLibraryExW(wide_from_path(&scratch, path), NULL,
                                                               LOAD_WITH_ALTERED_SEARCH_PATH);
    if (!library) {
        Error cause;
        wide_error(&cause, GetLastError());
        error_set(error, "%s: %s", path, cause.text);
    }
    arena_free(&scratch);
    return (OsLibrary *)library;
}

OsFunction os_library_function(OsLibrary *library, const char *name) {
    return (OsFunction)GetProcAddress((HMODULE)library, name);
}

Strings os_loaded_libraries(Arena *arena) {
    Strings paths = {0};
    HMODULE modules[1024];
    DWORD size = 0;
    wchar_t *path = wide_buffer(arena);
    if (!K32EnumProcessModules(GetCurrentProcess(), modules, sizeof modules, &size))
        return paths;
    // The first is the program itself.
    for (size_t i = 1; i < MIN_OF(size / sizeof(HMODULE), COUNT_OF(modules)); i++)
        if (GetModuleFileNameW(modules[i], path, LONGEST_PATH))
            strings_add(arena, &paths, wide_to_path(arena, path));
    return paths;
}
