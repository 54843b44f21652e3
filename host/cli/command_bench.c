#include "cli/command.h"

#include "plan/plan.h"

static int run_bench(const Arguments *arguments, const Strings *operands, Error *error) {
    (void)operands;
    return command_examine(arguments, "bench", plan_bench, error);
}

const Command command_bench = {
    .name = "bench",
    .summary = "measure bandwidth, latency and throughput against the card's peaks",
    .options = MACHINE_OPTIONS | REPORT_OPTIONS | JUDGING_OPTIONS | OPTION_BIT(OPTION_SEED),
    .examples = "gpuvet bench|measure everything, in a minute a GPU\n"
                "gpuvet bench --only bandwidth.host|the link to the host alone\n"
                "gpuvet bench --device 1 --json bench.json|one GPU; keep every sample",
    .run = run_bench,
};
