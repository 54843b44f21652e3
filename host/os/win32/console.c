#include "os/console.h"

#include "base/text.h"
#include "os/win32/handles.h"

#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <wchar.h>

enum {
    CONSOLE_PIECE = 8192 // characters; the old console refuses much more at once
};

static atomic_bool interrupted, closing;

// The console outlives this process, so each mode that is changed is put back.
static struct {
    HANDLE handle;
    DWORD mode;
} changed[3];

static HANDLE handle_of(FILE *stream) {
    return (HANDLE)_get_osfhandle(_fileno(stream));
}

static void restore_modes(void) {
    for (size_t i = COUNT_OF(changed); i-- > 0;)
        if (changed[i].handle)
            SetConsoleMode(changed[i].handle, changed[i].mode);
}

static bool change_mode(FILE *stream, DWORD added, DWORD removed) {
    HANDLE handle = handle_of(stream);
    DWORD mode = 0;
    if (!GetConsoleMode(handle, &mode))
        return false;
    DWORD wanted = (mode | added) & ~removed;
    if (wanted != mode && !changed[_fileno(stream)].handle) {
        changed[_fileno(stream)].handle = handle;
        changed[_fileno(stream)].mode = mode;
    }
    return wanted == mode || SetConsoleMode(handle, wanted);
}

void os_console_prepare(void) {
    // Children inherit this, so a missing DLL or an empty drive never opens a dialog that waits for a click.
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    atexit(restore_modes);
}

bool os_is_terminal(FILE *stream) {
    DWORD mode = 0;
    return GetConsoleMode(handle_of(stream), &mode);
}

bool os_takes_escapes(FILE *stream) {
    const wchar_t *kind = _wgetenv(L"TERM");
    return !(kind && wcscmp(kind, L"dumb") == 0) &&
           change_mode(stream, ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING, 0);
}

int os_terminal_columns(FILE *stream) {
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (!GetConsoleScreenBufferInfo(handle_of(stream), &screen))
        return 0;
    // The old console moves to the next line as soon as the last column is filled.
    return screen.srWindow.Right - screen.srWindow.Left + os_takes_escapes(stream);
}

bool os_console_is_utf8(void) {
    UINT code_page = GetConsoleOutputCP();
    return code_page == 0 || code_page == CP_UTF8;
}

// In UTF-16, which needs no code page. Changing that would also change the font, and clear a Chinese console.
static bool show(HANDLE console, const wchar_t *wide) {
    DWORD length = 0;
    for (size_t left = wcslen(wide); left; wide += length, left -= length) {
        length = (DWORD)MIN_OF(left, (size_t)CONSOLE_PIECE);
        if (length < left && IS_HIGH_SURROGATE(wide[length - 1]))
            length--;
        if (!WriteConsoleW(console, wide, length, &(DWORD){0}, NULL))
            return false;
    }
    return true;
}

// Adds nothing if the code page lacks one of the characters.
static void add_in_code_page(Arena *arena, Text *into, const wchar_t *wide) {
    size_t size = 4 * wcslen(wide) + 1;
    char *narrow = arena_alloc(arena, size);
    BOOL is_lossy = FALSE;
    if (WideCharToMultiByte(GetConsoleOutputCP(), WC_NO_BEST_FIT_CHARS, wide, -1, narrow, (int)size, NULL,
                            &is_lossy) &&
        !is_lossy)
        text_add(into, narrow);
}

// Whatever reads a pipe or shows a file, PowerShell too, takes it to be in the console's code page.
static bool redirect(Arena *arena, HANDLE handle, const Text *text, const wchar_t *wide, OsTextKind kind) {
    Text recoded = {0};
    if (kind == OS_TEXT_FOR_PEOPLE && !os_console_is_utf8())
        add_in_code_page(arena, &recoded, wide);
    const Text *chosen = recoded.length ? &recoded : text;
    bool written = handle_write_all(handle, chosen->data, chosen->length) ||
                   GetLastError() == ERROR_NO_DATA || GetLastError() == ERROR_BROKEN_PIPE ||
                   GetLastError() == ERROR_PIPE_NOT_CONNECTED;
    DWORD failure = GetLastError();
    text_free(&recoded);
    SetLastError(failure);
    return written;
}

bool os_console_write(FILE *stream, const Text *text, OsTextKind kind, Error *error) {
    Arena arena = {0};
    const wchar_t *wide = wide_from_text(&arena, text_string(text));
    bool written = (os_is_terminal(stream) ? show(handle_of(stream), wide)
                                           : redirect(&arena, handle_of(stream), text, wide, kind)) ||
                   closing || wide_error(error, GetLastError());
    arena_free(&arena);
    return written;
}

// Runs on a thread of its own.
static BOOL WINAPI note_interrupt(DWORD event) {
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        closing = true;
    interrupted = true;
    // When the window is closed, Windows ends the process once this returns, or else after five seconds. The
    // main thread has those to save its report and exit.
    if (closing)
        Sleep(INFINITE);
    return TRUE;
}

void os_catch_interrupts(void) {
    SetConsoleCtrlHandler(note_interrupt, TRUE);
}

bool os_interrupted(void) {
    return interrupted;
}

void os_interrupt(void) {
    interrupted = true;
}

void os_keep_running(void) {
    // A laptop with Modern Standby goes to sleep when its screen goes off.
    SetThreadExecutionState(ES_CONTINUOUS | ES_SYSTEM_REQUIRED | ES_DISPLAY_REQUIRED);
    // A click in the window would start a selection, and hold this process in its next write.
    change_mode(stdin, ENABLE_EXTENDED_FLAGS, ENABLE_QUICK_EDIT_MODE);
}

bool os_has_own_window(void) {
    // A script that starts a program in a console of its own hides the window, or says nothing about it.
    STARTUPINFOW startup = {.cb = sizeof startup};
    GetStartupInfoW(&startup);
    return (startup.dwFlags & STARTF_USESHOWWINDOW) && startup.wShowWindow != SW_HIDE &&
           GetConsoleProcessList(&(DWORD){0}, 1) == 1 && os_is_terminal(stdin) && os_is_terminal(stdout);
}

void os_wait_for_key(const Text *prompt) {
    HANDLE input = handle_of(stdin);
    // Ctrl-C then counts as a key. Keys that were pressed during the run do not.
    if (closing || !change_mode(stdin, 0, ENABLE_PROCESSED_INPUT) || !FlushConsoleInputBuffer(input))
        return;
    os_console_write(stdout, prompt, OS_TEXT_FOR_PEOPLE, NULL);
    // Not Shift, Alt or the Windows key, which start a screenshot.
    for (INPUT_RECORD record = {0}; !closing && ReadConsoleInputW(input, &record, 1, &(DWORD){0});)
        if (record.EventType == KEY_EVENT && record.Event.KeyEvent.bKeyDown &&
            record.Event.KeyEvent.uChar.UnicodeChar)
            return;
}

const char *os_program_output(Arena *arena, const char *output) {
    if (MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, output, -1, NULL, 0))
        return output;
    int length = MultiByteToWideChar(CP_OEMCP, 0, output, -1, NULL, 0);
    wchar_t *wide = arena_alloc(arena, ((size_t)length + 1) * sizeof *wide);
    return MultiByteToWideChar(CP_OEMCP, 0, output, -1, wide, length) ? wide_to_text(arena, wide) : output;
}
