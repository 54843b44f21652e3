// Under WDDM an allocation can land in system RAM, which is neither the card's memory nor a fault of it.
#include "base/json.h"
#include "support/run.h"

#include <criterion/criterion.h>

static const char COPY[] = "bandwidth.device.copy";

static Run bench_copy(const char *faults) {
    return run_gpuvet("bench", "--simulate", "--only", COPY, "--skip", "kernel", "--inject", faults, "--json",
                      "-");
}

Test(spill, system_ram_is_no_figure_and_no_failure) {
    Run run = bench_copy("wddm-crowded,spill-all");
    assert_exit(run, 3);
    assert_contains(run_field(&run, COPY, "summary"), "system RAM");
    cr_assert_null(json_object_get(run_check(&run, COPY, -1), "metrics"));
}

Test(spill, memory_that_is_merely_slow_still_fails) {
    assert_exit(bench_copy("wddm-crowded,slow-memory"), 1);
    assert_exit(bench_copy("spill-all"), 1);
}

Test(spill, a_burn_in_leaves_other_programs_memory_alone) {
    run_set("GPUVET_SIM_MEMORY_MIB", "32");
    Run run = run_gpuvet("burn", "--simulate", "--only", "burn.memory", "--duration", "0.1s", "--inject",
                         "wddm-crowded,spill", "--json", "-");
    assert_exit(run, 0);
    cr_assert_str_empty(run_ids(&run, "WARN"));
    // Three quarters of the 22.5 MiB that are really free.
    cr_assert_eq(json_get_number(run_metric(&run, "burn.memory", "covered"), "value"), 16.5);
}
