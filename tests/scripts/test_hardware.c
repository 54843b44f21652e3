// bench/hardware, with a stand-in for gpuvet. CI also runs it on the simulator.
#include "support/run.h"
#include "support/sandbox.h"

#include <criterion/criterion.h>
#include <string.h>

// The content of every file in the archive, with runs of spaces squeezed.
static const char *archive_of(const char *gpuvet_body, int exit_code) {
    const char *gpuvet =
        sandbox_script("my gpuvet", arena_format(test_arena(), "#!/bin/sh\n%s", gpuvet_body));
    run_set("OUT", sandbox_path("out put"));
    Run run =
        run_program((const char *const[]){(SOURCE_FOLDER "/bench/hardware"), gpuvet, "--simulate", NULL});
    assert_exit(run, exit_code);
    return run_program(
               (const char *const[]){"sh", "-c", "tar -xzOf \"$OUT\"/*-SIMULATED.tar.gz | tr -s ' '", NULL})
        .out;
}

Test(hardware, a_failed_step_is_recorded_and_the_rest_still_run) {
    const char *archive = archive_of("echo \"called with $*\"; [ $1 != info ]", 1);
    assert_contains(archive, "\ninfo exit 1 ");
    assert_contains(archive, "\nmemory exit 0 ");
    assert_contains(archive, "called with check --simulate --json check.json");
}

Test(hardware, a_failed_check_meets_no_target) {
    const char *archive = archive_of("[ $1 != check ] || exit 3", 1);
    assert_contains(archive, "\ntiming exit 3 ");
    assert_contains(archive, "not judged, since the check did not pass");
}

Test(hardware, a_hang_spends_the_budget_and_still_leaves_the_archive) {
    run_set("GPUVET_HARDWARE_BUDGET", "2");
    const char *archive = archive_of("exec sleep 60", 1);
    assert_contains(archive, "\nversion timed-out ");
    assert_contains(archive, "\nmemory no-time ");
}

Test(hardware, the_power_target_is_read_from_the_burn_in) {
    const char *gpuvet =
        sandbox_script("gpuvet", "#!/bin/sh\n[ $1 != burn ] || echo '441 W at full load, 98% of it'");
    run_set("OUT", sandbox_path("out"));
    Run run = run_program((const char *const[]){(SOURCE_FOLDER "/bench/hardware"), gpuvet, NULL});
    assert_contains(run.out, "441 W, 98% of the limit; the target: met");
}

Test(hardware, the_cost_of_verifying_is_held_against_its_target) {
    static const char *const cases[][2] = {{"97.2", "for FP16: met"}, {"96.9", "for FP16: MISSED"}};
    run_set("OUT", sandbox_path("out"));
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const char *gpuvet = sandbox_script(
            "gpuvet", arena_format(test_arena(),
                                   "#!/bin/sh\ncat >burn-gemm.json <<END\n\"id\": \"burn.gemm\",\n"
                                   "\"name\": \"fp16_exact_of_unverified\",\n\"value\": %s,\nEND",
                                   cases[i][0]));
        Run run = run_program((const char *const[]){(SOURCE_FOLDER "/bench/hardware"), gpuvet, NULL});
        assert_contains(run.out, cases[i][1]);
    }
}

Test(hardware, compute_sanitizer_must_see_kernels_run_and_count_no_error) {
    static const struct {
        const char *output;
        int exit_code;
    } cases[] = {{"PASS  kernel.vector_add\n========= ERROR SUMMARY: 0 errors", 0},
                 {"PASS  kernel.vector_add\n========= ERROR SUMMARY: 2 errors", 1},
                 {"SKIP  kernel.vector_add\n========= ERROR SUMMARY: 0 errors", 1}};
    run_set("OUT", sandbox_path("out"));
    run_set("GPUVET_HARDWARE_STEPS", "memcheck-check");
    run_set("PATH", arena_format(test_arena(), "%s:/usr/bin:/bin", sandbox_path("bin")));
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sandbox_script("bin/compute-sanitizer",
                       arena_format(test_arena(), "#!/bin/sh\necho '%s'", cases[i].output));
        Run run = run_program((const char *const[]){(SOURCE_FOLDER "/bench/hardware"), "/bin/false", NULL});
        assert_exit(run, cases[i].exit_code);
    }
}
