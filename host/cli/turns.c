#include "cli/turns.h"

#include "base/json.h"
#include "cli/console.h"
#include "gpu/launch.h"
#include "os/clock.h"
#include "os/console.h"
#include "os/file.h"
#include "os/log.h"
#include "os/path.h"
#include "plan/contenders.h"
#include "plan/plan.h"
#include "plan/repeats.h"
#include "result/private_names.h"
#include "result/verdict.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_ROUNDS = 100, // whose samples keep a result well within the size that is read back
    FEWEST_BALANCED_ROUNDS = 2,
};

// The run that is under way, for the progress line.
static char stage[96];

static void announce(const Contender *contender, size_t turn, size_t turns) {
    snprintf(stage, sizeof stage, "[%zu/%zu%s%s]", turn, turns, *contender->label ? " " : "",
             contender->label);
}

static void show_progress(const char *activity, size_t done, size_t total) {
    char line[2 * sizeof stage];
    snprintf(line, sizeof line, "%s %s", stage, activity);
    console_progress(line, done, total);
}

static bool prepare(const Arguments *arguments, Request *request, Turns *turns, Error *error) {
    const char *text = arguments->values[OPTION_REPEAT];
    *turns = (Turns){text ? strtoul(text, NULL, 10) : FEWEST_BALANCED_ROUNDS, plan_bench, announce};
    os_catch_interrupts();
    if (text && (text[strspn(text, "0123456789")] || turns->rounds < 1 || turns->rounds > MOST_ROUNDS))
        return error_set(error, "--repeat: '%s' is not a whole number from 1 to %d", text, MOST_ROUNDS);
    bool usable =
        arguments_request(arguments, "bench", request, error) && console_can_deliver(arguments, error);
    request->progress = show_progress;
    return usable;
}

int turns_repeat_bench(const Arguments *arguments, Error *error) {
    Contender only = {.label = ""};
    Turns turns;
    bool usable = prepare(arguments, &only.request, &turns, error) &&
                  turns_take(&turns, &(Contenders){.items = &only, .count = 1}, error);
    int exit_code = usable ? command_conclude(arguments, &only.result, error) : EXIT_USAGE;
    result_free(&only.result);
    return exit_code;
}

Option turns_option_given(const Arguments *arguments) {
    Option option = 0;
    while (option < OPTION_COUNT && !(arguments->values[option] && (TURNS_OPTIONS & OPTION_BIT(option))))
        option++;
    return option;
}

// "CUDA 12.8.1 + cuDNN 9.10.2" is kept as cuda-12.8.1-cudnn-9.10.2.json.
static const char *saved_path(const Arguments *arguments, const Contender *contender) {
    char *name = arena_lower(arguments->arena, contender->label), *end = name;
    for (const char *at = name; *at; at++)
        if (isalnum((unsigned char)*at) || *at == '.')
            *end++ = *at;
        else if (end > name && end[-1] != '-')
            *end++ = '-';
    *end = '\0';
    return path_join(arguments->arena, arguments->values[OPTION_SAVE],
                     arena_format(arguments->arena, "%s.json", name));
}

static bool can_save(const Arguments *arguments, const Contenders *contenders, Error *error) {
    const char *folder = arguments->values[OPTION_SAVE];
    if (!folder)
        return true;
    if (!os_folder_make(folder, error))
        return error_set(error, "--save: cannot make the folder %s: %s", folder, error_cause(error));
    LIST_EACH (const Contender, contender, contenders) {
        const char *path = saved_path(arguments, contender);
        if (!output_spares(arguments, path, "where --save keeps an install's result", error))
            return false;
        if (!os_file_can_replace(path, error))
            return error_set(error, "--save: cannot write %s: %s", path, error_cause(error));
    }
    return true;
}

// Each is tried whatever becomes of the others, and a failure is printed at once.
static bool save(const Arguments *arguments, const Contenders *contenders) {
    bool saved = true;
    LIST_EACH (const Contender, contender, contenders) {
        Error error;
        if (arguments->values[OPTION_SAVE] && !output_save(arguments, &contender->result, FORMAT_JSON,
                                                           saved_path(arguments, contender), &error)) {
            console_error(&error);
            saved = false;
        }
    }
    return saved;
}

static bool compare(Arena *arena, const Contenders *contenders, const CompareOptions *options, Result *result,
                    Error *error) {
    Sides sides = {0};
    bool added = true;
    LIST_EACH (const Contender, contender, contenders) {
        Side *side = LIST_ADD(arena, &sides);
        side->label = contender->label;
        added = added && side_add(side, &contender->result, contender->label, error);
    }
    CompareOptions among_installs = *options;
    among_installs.any_failure_counts = true;
    bool compared = added && compare_sides(&sides, &among_installs, result, error);
    LIST_EACH (Side, side, &sides)
        side_free(side);
    return compared;
}

// Equal figures for our kernels must not be taken for equal compilers where no compiler had a turn.
static void note_built_in_kernels(Arena *arena, const Contenders *contenders, Result *result) {
    Strings labels = {0};
    LIST_EACH (const Contender, contender, contenders) {
        Strings compilers = json_get_strings(arena, contender->result.document, "kernels");
        if (strings_contain(&compilers, KERNELS_BUILT_IN))
            strings_add(arena, &labels, contender->label);
    }
    Message message = message_with("turns.built_in", "installs=%s", strings_join(arena, &labels, ", "));
    if (labels.count)
        result_apply(result, EVENT_CHECK, entry_new("compare.compilers", STATUS_SKIP, NO_DEVICE, &message),
                     NULL);
}

static void note_private_names(const Contenders *contenders, Result *result) {
    json_t *noted = json_object();
    LIST_EACH (const Contender, contender, contenders)
        private_names_note(noted, contender->result.document);
    json_object_set_new(result->document, NOTED_NAMES_KEY, noted);
}

static void finish(Arena *arena, const Contenders *contenders, double started, Result *result) {
    note_built_in_kernels(arena, contenders, result);
    json_t *end = json_pack("{s:b}", "interrupted", os_interrupted());
    json_set_number(end, "seconds", os_seconds() - started, 0.001);
    result_apply(result, EVENT_END, end, NULL);
}

// One whose turn never came would look like a machine that has lost its card. The first always stays.
static void drop_the_unstarted(Contenders *contenders) {
    while (os_interrupted() && contenders->count > 1 &&
           !repeats_got_anywhere(&contenders->items[contenders->count - 1].result))
        result_free(&contenders->items[--contenders->count].result);
}

static bool run_installs(const Arguments *arguments, Contenders *contenders, Error *error) {
    const Lineup lineup = {arguments->each[OPTION_TOOLKIT], arguments->each[OPTION_CUDNN],
                           arguments->values[OPTION_ALL_INSTALLS] != NULL};
    Request request;
    Turns turns;
    return prepare(arguments, &request, &turns, error) &&
           contenders_find(arguments->arena, &request, &lineup, contenders, error) &&
           (contenders->count <= COMPARE_MOST_SIDES ||
            error_set(error, "%zu installs are too many; compare takes up to %d", contenders->count,
                      COMPARE_MOST_SIDES)) &&
           can_save(arguments, contenders, error) && turns_take(&turns, contenders, error);
}

int turns_compare_installs(const Arguments *arguments, const Strings *operands, CompareOptions options,
                           Error *error) {
    if (operands->count) {
        error_set(error, "%s is for comparing installs, and does not go with saved results such as %s",
                  option_info(turns_option_given(arguments))->name, operands->items[0]);
        return EXIT_USAGE;
    }
    options.any_failure_counts = true;
    double started = os_seconds();
    Contenders contenders = {0};
    Result result = {0};
    bool ran = run_installs(arguments, &contenders, error);
    drop_the_unstarted(&contenders);
    bool saved = ran && save(arguments, &contenders);
    int exit_code = EXIT_USAGE;
    if (ran && contenders.count == 1) {
        exit_code = command_conclude(arguments, &contenders.items[0].result, error);
    } else if (ran && compare(arguments->arena, &contenders, &options, &result, error)) {
        finish(arguments->arena, &contenders, started, &result);
        if (arguments->values[OPTION_REDACT])
            note_private_names(&contenders, &result);
        exit_code = command_conclude(arguments, &result, error);
    }
    // As for any report: a lost one must not end in 0, nor hide a FAIL.
    if (ran && !saved && exit_code != verdict_exit_code(VERDICT_FAIL) && exit_code != EXIT_USAGE) {
        error_set(error, "--save: not every install's result could be written");
        exit_code = EXIT_USAGE;
    }
    LIST_EACH (Contender, contender, &contenders)
        result_free(&contender->result);
    result_free(&result);
    return exit_code;
}
