#include "cli/command.h"

#include "cli/turns.h"
#include "plan/plan.h"

static int run_bench(const Arguments *arguments, const Strings *operands, Error *error) {
    (void)operands;
    if (arguments->values[OPTION_REPEAT])
        return turns_repeat_bench(arguments, error);
    return command_examine(arguments, "bench", plan_bench, error);
}

const Command command_bench = {
    .name = "bench",
    .summary = "measure bandwidth, latency and throughput against the card's peaks",
    .options = MACHINE_OPTIONS | REPORT_OPTIONS | JUDGING_OPTIONS | OPTION_BIT(OPTION_SEED) |
               OPTION_BIT(OPTION_REPEAT),
    .examples = "gpuvet bench|measure everything, in a minute a GPU\n"
                "gpuvet bench --only bandwidth.host|the link to the host alone\n"
                "gpuvet bench --repeat 6 --json old.json|enough runs for `compare` to settle 3%\n"
                "gpuvet bench --device 1 --json bench.json|one GPU; keep every sample",
    .run = run_bench,
};
