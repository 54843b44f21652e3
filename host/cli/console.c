#include "cli/console.h"

#include "base/json.h"
#include "cli/output.h"
#include "os/clock.h"
#include "os/console.h"
#include "os/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char WIPE_LINE[] = "\r\033[K";
static bool progress_shown;

static bool is_lively(FILE *stream) {
    const char *no_colour = getenv("NO_COLOR");
    return os_is_terminal(stream) && !(no_colour && *no_colour);
}

Page console_page(const Arguments *arguments) {
    return console_page_on(arguments, stdout);
}

Page console_page_on(const Arguments *arguments, FILE *stream) {
    return (Page){.style = {.colour = is_lively(stream),
                            .columns = os_is_terminal(stream) ? os_terminal_columns(stream) : 0,
                            .verbose = arguments->values[OPTION_VERBOSE] != NULL}};
}

void console_progress(const char *activity, size_t done, size_t total) {
    static double shown_at;
    if (!is_lively(stdout) || !is_lively(stderr) || os_seconds() - shown_at < 0.05)
        return;
    shown_at = os_seconds();
    char spinner = "|/-\\"[(size_t)(shown_at * 8) % 4];
    if (total)
        fprintf(stderr, "%s%c %zu/%zu %s", WIPE_LINE, spinner, done, total, activity);
    else
        fprintf(stderr, "%s%c %s", WIPE_LINE, spinner, activity);
    fflush(stderr);
    progress_shown = true;
}

static void wipe_progress(void) {
    if (progress_shown)
        fputs(WIPE_LINE, stderr);
    fflush(stderr);
    progress_shown = false;
}

static bool print(const Text *text, Error *error) {
    wipe_progress();
    errno = 0;
    bool written = fwrite(text_string(text), 1, text->length, stdout) == text->length && fflush(stdout) == 0;
    return written || errno == EPIPE ||
           error_set(error, "cannot write to standard output: %s", strerror(errno));
}

bool console_print(Page *page, Error *error) {
    bool printed = print(&page->text, error);
    page_free(page);
    return printed;
}

void console_print_aside(Page *page) {
    wipe_progress();
    fputs(text_string(&page->text), stderr);
    page_free(page);
}

bool console_write(const char *path, const Text *text, Error *error) {
    return text_equal(path, "-") ? print(text, error)
                                 : os_file_replace(path, text_string(text), text->length, error) ||
                                       error_set(error, "cannot write %s: %s", path, error->text);
}

bool console_can_deliver(const Arguments *arguments, Error *error) {
    return output_check(arguments, error);
}

bool console_deliver(const Arguments *arguments, Page *page, const json_t *json, Error *error) {
    const char *path = arguments->values[OPTION_JSON];
    Text text = {0};
    json_add_line(&text, json, true);
    // Each is tried whatever becomes of the other, so that an answer is lost only when both fail.
    bool saved = !path || console_write(path, &text, error);
    bool printed = text_equal(path, "-") || print(&page->text, error);
    text_free(&text);
    page_free(page);
    return saved && printed;
}

void console_error(const Error *error) {
    Text text = {0};
    text_add_printable(&text, error->text);
    wipe_progress();
    fprintf(stderr, "gpuvet: %s\n", text_string(&text));
    text_free(&text);
}
