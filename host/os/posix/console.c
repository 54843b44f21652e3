#include "os/console.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static volatile sig_atomic_t interrupted;

// The next file to be opened would take a closed stream's number, and get what is printed there. Each
// stand-in is open the wrong way, so that using it still fails.
static void fill_closed_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

void os_console_prepare(void) {
    fill_closed_streams();
    // A closed pipe, or a limit on a file's size, is then an error of that write and no more.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

bool os_is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

bool os_takes_escapes(FILE *stream) {
    return os_is_terminal(stream) && !text_equal(getenv("TERM"), "dumb");
}

int os_terminal_columns(FILE *stream) {
    struct winsize size;
    return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

bool os_console_is_utf8(void) {
    return true;
}

bool os_console_write(FILE *stream, const Text *text, OsTextKind kind, Error *error) {
    (void)kind;
    errno = 0;
    bool written = fwrite(text_string(text), 1, text->length, stream) == text->length && fflush(stream) == 0;
    return written || errno == EPIPE || error_set(error, "%s", strerror(errno));
}

const char *os_program_output(Arena *arena, const char *output) {
    (void)arena;
    return output;
}

bool os_has_own_window(void) {
    return false;
}

void os_wait_for_key(const Text *prompt) {
    (void)prompt;
}

static void note_interrupt(int number) {
    (void)number;
    interrupted = 1;
}

void os_catch_interrupts(void) {
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART}, hangup;
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGQUIT, &action, NULL);
    // Under nohup a hang-up stays ignored.
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        sigaction(SIGHUP, &action, NULL);
}

bool os_interrupted(void) {
    return interrupted;
}

void os_interrupt(void) {
    interrupted = 1;
}

void os_keep_running(void) {
    signal(SIGTSTP, SIG_IGN);
}
