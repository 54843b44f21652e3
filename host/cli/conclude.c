// The end of a run: its result is shown and saved, and gives the exit code.
#include "cli/command.h"

#include "cli/console.h"
#include "result/verdict.h"

int command_conclude(const Arguments *arguments, const Result *result, Error *error) {
    if (output_deliver(arguments, result, true, error))
        return verdict_exit_code(result->verdict);
    // A report that was lost must not end in 0, nor hide a FAIL.
    if (result->verdict != VERDICT_FAIL)
        return EXIT_USAGE;
    console_error(error);
    return verdict_exit_code(result->verdict);
}
