// share/slurm/ on a real Slurm, which the script `cluster` starts and stops. That takes seconds, so one test
// looks at all of its jobs.
#include "os/file.h"
#include "result/folder.h"
#include "support/run.h"
#include "support/sandbox.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <unistd.h>

static void require_slurm(void) {
    Run found = run_program((const char *const[]){
        "bash", "-c", "PATH=$PATH:/usr/sbin:/sbin; type slurmctld slurmd sbatch munged ip unshare", NULL});
    const char *reason = NULL;
    if (found.exit_code != 0)
        reason = "this needs Debian's slurmctld, slurmd, slurm-client, munge and iproute2";
    else if (run_program((const char *const[]){"unshare", "--net", "--uts", "true", NULL}).exit_code != 0)
        reason = "this needs root, to give Slurm a network namespace of its own";
    if (!reason)
        return;
    cr_assert(!text_equal(getenv("CI"), "true"), "%s", reason);
    cr_skip_test("%s", reason);
}

static const char *file(const char *name) {
    const char *content = os_file_read(test_arena(), sandbox_path(name), MIB, NULL, NULL);
    cr_assert_not_null(content, "there is no %s", name);
    return content;
}

static Strings results_of(int job) {
    Strings paths = {0};
    Error error;
    cr_assert(folder_results(test_arena(),
                             sandbox_path(arena_format(test_arena(), "100%%h done/gpuvet-%d", job)), &paths,
                             &error),
              "%s", error.text);
    return paths;
}

static void assert_each_node_gets_its_own_count(void) {
    Strings paths = results_of(1);
    assert_contains(file("healthy.log"), "PASS (SIMULATED): 2 of 2 nodes passed.");
    assert_contains(file("healthy.job"), "ExitCode=0:0");
    assert_contains(file("100%h done/gpuvet-1/fleet.html"), "1 x Simulated GPU B");
    cr_assert_eq(paths.count, 2);
    assert_contains(paths.items[0], "/n1-20");
    assert_contains(run_gpuvet("report", "-v", paths.items[0]).out, "gpus=1, as expected");
    assert_contains(run_gpuvet("report", "-v", paths.items[1]).out, "gpus=2, as expected");
}

static void assert_the_time_limit_ends_a_burn_cleanly(void) {
    Strings paths = results_of(2);
    assert_contains(file("limited.log"), "the run was interrupted before its end");
    assert_contains(file("limited.job"), "ExitCode=3:0");
    assert_lacks(file("limited.job"), "TIMEOUT");
    // On a very slow machine the limit may come before there is a journal.
    LIST_EACH (const char *, path, &paths) {
        Run run = run_gpuvet("report", *path, "--format", "json");
        cr_assert(json_is_true(json_object_get(run.json, "interrupted")), "%s", run.out);
        cr_assert_null(json_object_get(run.json, "unfinished"));
        assert_lacks(run.out, "plan.lost");
    }
}

static void assert_bad_nodes_stop_no_other(void) {
    const char *log = file("damaged.log");
    assert_contains(log, "expected 2 GPUs, but CUDA lists 1\n      On n3.");
    assert_contains(log, "1 of 4 expected nodes never reported: n4");
    assert_contains(log, "FAIL (SIMULATED): 2 of 4 nodes passed. Failed: 1. Never reported: 1.");
    assert_contains(file("damaged.job"), "ExitCode=1:0");
}

static void assert_only_a_failure_drains(void) {
    assert_contains(file("health.log"), "device.busy on GPU 0");
    assert_contains(file("reasons.log"), "n1 none\nn2 gpuvet: FAIL (SIMULATED): ");
    assert_contains(file("reasons.log"), "cublas.gemm on GPU 1");
}

Test(slurm, runs_the_batch_script_and_the_health_check) {
    require_slurm();
    cr_assert_eq(chdir(sandbox_path("")), 0);
    assert_exit(
        run_program((const char *const[]){"unshare", "--net", "--uts", (SOURCE_FOLDER "/tests/slurm/cluster"),
                                          (GPUVET_PROGRAM), SOURCE_FOLDER, NULL}),
        0);
    assert_each_node_gets_its_own_count();
    assert_the_time_limit_ends_a_burn_cleanly();
    assert_bad_nodes_stop_no_other();
    assert_only_a_failure_drains();
}

Test(slurm, the_batch_script_refuses_bad_use) {
    const char *script = SOURCE_FOLDER "/share/slurm/gpuvet.sbatch";
    Run run = run_program((const char *const[]){script, NULL});
    assert_exit(run, 2);
    assert_contains(run.err, "submit this with sbatch");
    run_set("SLURM_JOB_NODELIST", "n1");
    run_set("GPUVET", sandbox_path("absent"));
    assert_contains(run_program((const char *const[]){script, NULL}).err, "cannot find");
    run_set("GPUVET", GPUVET_PROGRAM);
    assert_contains(run_program((const char *const[]){script, "doctor", NULL}).err,
                    "not check, bench or burn");
}
