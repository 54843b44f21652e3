#include "cli/command.h"

#include "base/json.h"
#include "cli/console.h"
#include "os/clock.h"
#include "os/console.h"
#include "plan/burn.h"
#include "render/burn.h"
#include "result/redact.h"
#include "result/timeline.h"

#include <stdlib.h>
#include <string.h>

static const double DEFAULT_SECONDS = 10 * 60, REDRAW_SECONDS = 0.2;
// Between the lines in a pipe: about sixty in all, within these bounds.
static const double LINES = 60, SHORTEST_PERIOD = 10, LONGEST_PERIOD = 5 * 60;
enum {
    LOWEST_MAX_TEMP = 30,
    HIGHEST_MAX_TEMP = 110
};

// What is shown while the burn-in runs. It goes to standard error when a program reads standard output.
typedef struct {
    const Arguments *arguments;
    FILE *stream;
    double period, shown_at;
    int notices_shown;
    char phases_shown[512];
    bool is_drawn;
} View;

static void show(const View *view, Page *page) {
    if (view->stream == stdout)
        console_print(page, NULL);
    else
        console_print_aside(page);
}

// The cursor rests at the start of the live view, so that this holds after the window was resized.
static void wipe(View *view, Page *page) {
    text_add(&page->text, view->is_drawn ? "\r\033[J" : "");
    view->is_drawn = false;
}

static void draw(View *view, Page *page, const Result *result) {
    size_t start = page->text.length, lines = 0;
    render_burn_live(page, result);
    for (size_t at = start; at < page->text.length; at++)
        lines += page->text.data[at] == '\n';
    text_add_format(&page->text, "\033[%zuA", lines);
    view->is_drawn = true;
}

static bool has_new_phase(View *view, const Result *result) {
    Text phases = {0};
    bool all_begun = true;
    LIST_EACH (const Device, device, &result->devices) {
        const json_t *last = json_object_get(timeline_of(result->document, device->index), "last");
        all_begun &= !last || json_object_get(last, "rate") || json_object_get(last, "ended");
        text_add(&phases, json_get_text(last, "phase"));
    }
    bool is_new =
        all_begun && strncmp(text_string(&phases), view->phases_shown, sizeof view->phases_shown - 1) != 0;
    if (is_new)
        snprintf(view->phases_shown, sizeof view->phases_shown, "%s", text_string(&phases));
    text_free(&phases);
    return is_new;
}

static void add_new_notices(const View *view, Page *page, const Result *result) {
    Result redacted = {0};
    if (view->arguments->values[OPTION_REDACT])
        result_redact(result, &redacted);
    const json_t *notices =
        timeline_marks(redacted.document ? redacted.document : result->document, "events");
    for (size_t i = 0; i < json_array_size(notices); i++)
        if (json_get_int(json_array_get(notices, i), "number", 0) > view->notices_shown)
            render_burn_notice(page, json_array_get(notices, i));
    result_free(&redacted);
}

static void watch(void *context, const Result *result) {
    View *view = context;
    const json_t *notices = timeline_marks(result->document, "events");
    Page page = console_page_on(view->arguments, view->stream);
    int newest = json_get_int(json_array_get(notices, json_array_size(notices) - 1), "number", 0);
    bool is_live = page.style.colour;
    bool is_due = os_seconds() - view->shown_at >= (is_live ? REDRAW_SECONDS : view->period);
    is_due |= is_live ? newest > view->notices_shown : has_new_phase(view, result);
    if (is_due)
        wipe(view, &page);
    if (newest > view->notices_shown)
        add_new_notices(view, &page, result);
    view->notices_shown = newest;
    if (is_due && is_live)
        draw(view, &page, result);
    else if (is_due)
        render_burn_lines(&page, result);
    view->shown_at = is_due ? os_seconds() : view->shown_at;
    show(view, &page);
}

static bool max_temp_parse(const char *text, double *celsius) {
    size_t digits = strspn(text, "0123456789");
    *celsius = strtod(text, NULL);
    return (!text[digits] || text_equal(text + digits, "C")) && *celsius >= LOWEST_MAX_TEMP &&
           *celsius <= HIGHEST_MAX_TEMP;
}

static bool read_options(const Arguments *arguments, BurnOptions *options, Error *error) {
    const char *const *values = arguments->values;
    *options = (BurnOptions){.seconds = DEFAULT_SECONDS,
                             .stop_on_error = values[OPTION_STOP_ON_ERROR] != NULL,
                             .each = values[OPTION_EACH] != NULL,
                             .journal = values[OPTION_JOURNAL],
                             .watch = watch};
    if (values[OPTION_DURATION] && !duration_parse(values[OPTION_DURATION], &options->seconds))
        return error_set(error,
                         "--duration: '%s' is not a duration of up to a year, such as 90s, 10m, 1h30m or 2d",
                         values[OPTION_DURATION]);
    if (values[OPTION_MAX_TEMP] && !max_temp_parse(values[OPTION_MAX_TEMP], &options->max_temp))
        return error_set(error, "--max-temp: '%s' is not a whole number of degrees Celsius from %d to %d",
                         values[OPTION_MAX_TEMP], LOWEST_MAX_TEMP, HIGHEST_MAX_TEMP);
    return true;
}

static bool burn_and_show(const Arguments *arguments, const Request *request, Result *result, Error *error) {
    BurnOptions options;
    if (!(read_options(arguments, &options, error) && console_can_deliver(arguments, error)))
        return false;
    View view = {.arguments = arguments,
                 .stream = output_is_text(arguments) ? stdout : stderr,
                 .period = MIN_OF(MAX_OF(options.seconds / LINES, SHORTEST_PERIOD), LONGEST_PERIOD)};
    options.context = &view;
    bool usable = plan_burn(request, &options, result, error);
    Page page = console_page_on(arguments, view.stream);
    wipe(&view, &page);
    if (view.notices_shown && view.stream == stdout)
        page_end_line(&page);
    show(&view, &page);
    return usable;
}

static int run_burn(const Arguments *arguments, const Strings *operands, Error *error) {
    (void)operands;
    Request request;
    Result result = {0};
    os_catch_interrupts();
    os_keep_running();
    bool usable = arguments_request(arguments, "burn", &request, error) &&
                  burn_and_show(arguments, &request, &result, error);
    int exit_code = usable ? command_conclude(arguments, &result, error) : EXIT_USAGE;
    result_free(&result);
    return exit_code;
}

const Command command_burn = {
    .name = "burn",
    .summary = "burn in every GPU, and prove each result",
    .options = MACHINE_OPTIONS | REPORT_OPTIONS | JUDGING_OPTIONS | OPTION_BIT(OPTION_SEED) |
               OPTION_BIT(OPTION_DURATION) | OPTION_BIT(OPTION_MAX_TEMP) | OPTION_BIT(OPTION_STOP_ON_ERROR) |
               OPTION_BIT(OPTION_EACH) | OPTION_BIT(OPTION_JOURNAL),
    .examples = "gpuvet burn|ten minutes of every phase\n"
                "gpuvet burn --duration 2h --max-temp 85|longer, and stop at 85 C\n"
                "gpuvet burn --only memory --stop-on-error|the memory alone, to its first error\n"
                "gpuvet burn --each|one card at a time",
    .run = run_burn,
};
