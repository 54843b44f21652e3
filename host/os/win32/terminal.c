#include "os/terminal.h"

#include "os/win32/wide.h"

#include <tlhelp32.h>
#include <wchar.h>

static bool find_process(HANDLE snapshot, DWORD id, PROCESSENTRY32W *entry) {
    entry->dwSize = sizeof *entry;
    for (BOOL more = Process32FirstW(snapshot, entry); more; more = Process32NextW(snapshot, entry))
        if (entry->th32ProcessID == id)
            return true;
    return false;
}

// NULL when the parent is no shell.
static const char *parent_shell(void) {
    static const struct {
        const wchar_t *program;
        const char *shell;
    } shells[] = {{L"cmd.exe", "cmd"},
                  {L"powershell.exe", "powershell"},
                  {L"powershell_ise.exe", "powershell"},
                  {L"pwsh.exe", "powershell"},
                  {L"bash.exe", "bash"}};
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0);
    if (snapshot == INVALID_HANDLE_VALUE)
        return NULL;
    PROCESSENTRY32W entry;
    bool is_found = find_process(snapshot, GetCurrentProcessId(), &entry) &&
                    find_process(snapshot, entry.th32ParentProcessID, &entry);
    CloseHandle(snapshot);
    for (size_t i = 0; is_found && i < COUNT_OF(shells); i++)
        if (_wcsicmp(entry.szExeFile, shells[i].program) == 0)
            return shells[i].shell;
    return NULL;
}

const char *os_windows_shell(const Environment *environment) {
    const char *shell = parent_shell();
    // Only cmd exports its prompt, but a PowerShell that it started inherits that.
    return shell ? shell : environment_get(environment, "PROMPT") ? "cmd" : "powershell";
}

bool os_code_page_holds(const char *text) {
    Arena scratch = {0};
    UINT code_page = GetConsoleOutputCP();
    BOOL is_lossy = FALSE;
    bool holds = code_page == CP_UTF8 ||
                 (code_page &&
                  WideCharToMultiByte(code_page, WC_NO_BEST_FIT_CHARS, wide_from_text(&scratch, text), -1,
                                      NULL, 0, NULL, &is_lossy) &&
                  !is_lossy);
    arena_free(&scratch);
    return holds;
}
