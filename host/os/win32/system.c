#include "os/system.h"

#include "os/library.h"
#include "os/win32/wide.h"

#include <string.h>
#include <wchar.h>

// GetVersionEx answers 6.2 to a program without a manifest.
static char *windows_release(Arena *arena) {
    typedef LONG(WINAPI * GetVersion)(OSVERSIONINFOW *);
    OsLibrary *system = os_library_open("ntdll.dll", NULL);
    GetVersion get_version = system ? (GetVersion)os_library_function(system, "RtlGetVersion") : NULL;
    OSVERSIONINFOW version = {.dwOSVersionInfoSize = sizeof version};
    if (!get_version || get_version(&version) != 0)
        return arena_copy(arena, "");
    return arena_format(arena, "%lu.%lu.%lu", version.dwMajorVersion, version.dwMinorVersion,
                        version.dwBuildNumber);
}

OsHost os_host(Arena *arena) {
    wchar_t name[256] = {0};
    DWORD length = COUNT_OF(name);
    GetEnvironmentVariableW(L"GPUVET_HOST", name, length);
    if (!*name)
        GetComputerNameExW(ComputerNameDnsHostname, name, &length);
    SYSTEM_INFO system;
    GetNativeSystemInfo(&system);
    return (OsHost){wide_to_text(arena, name), "Windows", windows_release(arena),
                    system.wProcessorArchitecture == PROCESSOR_ARCHITECTURE_ARM64 ? "aarch64" : "x86_64"};
}

Environment os_environment(Arena *arena) {
    Environment environment = {0};
    wchar_t *block = GetEnvironmentStringsW();
    for (const wchar_t *wide = block; wide && *wide; wide += wcslen(wide) + 1) {
        char *entry = wide_to_text(arena, wide);
        // "=C:=C:\folder" is cmd.exe's note of a drive's current folder.
        if (entry[0] != '=')
            strings_add(arena, &environment.entries, entry);
    }
    FreeEnvironmentStringsW(block);
    return environment;
}

// The C runtime's own parser. CommandLineToArgvW would load the whole desktop's DLLs into every worker.
int crt_arguments(int *count, wchar_t ***arguments, wchar_t ***variables, int expands_wildcards,
                  int *new_mode) __asm__("__wgetmainargs");

// "C:\My files\" arrives as C:\My files", and that is how PowerShell 5.1 passes a folder after Tab.
static char *without_stray_quote(char *argument) {
    char *quote = strchr(argument, '"');
    if (quote && !quote[1] && strchr(argument, '\\'))
        *quote = '\\';
    return argument;
}

Strings os_arguments(Arena *arena, int count, char **arguments) {
    Strings copies = {0};
    wchar_t **wide = NULL, **variables = NULL;
    crt_arguments(&count, &wide, &variables, false, &(int){0});
    for (int i = 0; i < count; i++)
        strings_add(arena, &copies, wide ? without_stray_quote(wide_to_text(arena, wide[i])) : arguments[i]);
    return copies;
}

char *os_own_path(Arena *arena, Error *error) {
    wchar_t *path = wide_buffer(arena);
    if (GetModuleFileNameW(NULL, path, LONGEST_PATH))
        return wide_to_path(arena, path);
    wide_error(error, GetLastError());
    return NULL;
}

char *os_current_folder(Arena *arena) {
    wchar_t *folder = wide_buffer(arena);
    return wide_to_path(arena, GetCurrentDirectoryW(LONGEST_PATH, folder) ? folder : L".");
}
