// Each fault of the simulator is caught, once, under the check at fault, and the rest of the report is whole.
#include "base/json.h"
#include "support/run.h"
#include "support/sandbox.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static Run inject(const char *fault, const char *id, const char *words, const char *only) {
    const char *timeout = text_equal(fault, "hang") ? "4s" : "2m";
    Run run =
        run_gpuvet("--simulate", "--inject", fault, "--timeout", timeout, "--only", only, "--json", "-");
    assert_exit(run, 1);
    cr_assert_str_eq(run_ids(&run, "FAIL"), id);
    assert_contains(run_field(&run, id, "summary"), words);
    cr_assert_gt(strlen(run_field(&run, id, "fix")), 20);
    cr_assert_null(json_object_get(run_check(&run, id, -1), "metrics"), "a failed check has a figure");
    return run;
}

// Everything is selected, and what comes after the fault points to it.
static void stops_the_rest(const char *fault, const char *id, const char *words) {
    Run run = inject(fault, id, words, "driver,device,kernel,runtime,cublas,cudnn");
    cr_assert_str_eq(run_field(&run, "cudnn.conv", "status"), "SKIP");
    cr_assert_str_eq(run_field(&run, "cudnn.conv", "cause"), id);
}

Test(fault, wrong_result) {
    stops_the_rest("wrong-result", "kernel.vector_add", "elements are wrong");
}

Test(fault, nan) {
    stops_the_rest("nan", "kernel.vector_add", "is nan");
}

Test(fault, copy_corrupt) {
    stops_the_rest("copy-corrupt", "kernel.copy", "bytes changed");
}

Test(fault, device_copy_corrupt) {
    stops_the_rest("device-copy-corrupt", "kernel.copy", "within the GPU");
}

Test(fault, copy_lost) {
    stops_the_rest("copy-lost", "kernel.copy", "nothing was written");
}

Test(fault, no_op) {
    stops_the_rest("no-op", "kernel.hello", "none of its");
}

Test(fault, no_printf) {
    stops_the_rest("no-printf", "kernel.hello", "0 of its 5 printf lines");
}

Test(fault, kernel_fault) {
    stops_the_rest("kernel-fault", "kernel.hello", "CUDA_ERROR_ILLEGAL_ADDRESS");
}

Test(fault, hang) {
    stops_the_rest("hang", "kernel.hello", "no progress for 4 s");
}

Test(fault, crash) {
    stops_the_rest("crash", "kernel.hello", "SIGSEGV");
}

Test(fault, old_driver) {
    stops_the_rest("old-driver", "driver.version", "470");
}

Test(fault, out_of_memory) {
    stops_the_rest("out-of-memory", "device.context", "CUDA_ERROR_OUT_OF_MEMORY");
}

Test(fault, cudnn_abort) {
    stops_the_rest("cudnn-abort", "cudnn.load", "SIGABRT");
}

Test(fault, gemm_wrong_leaves_cudnn_to_run) {
    Run run = inject("gemm-wrong", "cublas.gemm", "elements are wrong", "cublas,cudnn");
    cr_assert_str_eq(run_field(&run, "cudnn.conv", "status"), "PASS");
}

Test(fault, conv_wrong) {
    inject("conv-wrong", "cudnn.conv", "elements are wrong", "cudnn");
}

Test(fault, the_checksums_catch_one_wrong_element) {
    inject("gemm-large-wrong", "cublas.gemm", "256x256x256", "cublas");
    inject("conv-large-wrong", "cudnn.conv", "14x14x128", "cudnn");
}

Test(fault, all_zero_outputs_fail) {
    inject("gemm-zero", "cublas.gemm", "is 0, not", "cublas");
    inject("conv-zero", "cudnn.conv", "the checksum is 0000000000000000", "cudnn");
}

Test(fault, tf32_in_place_of_fp32_shows) {
    inject("tf32", "cublas.gemm", "FP32 product", "cublas");
    inject("tf32", "cudnn.conv", "FP32 forward", "cudnn");
}

Test(fault, each_check_catches_its_fault_without_those_before_it) {
    inject("no-op", "kernel.vector_add", "nothing was written", "kernel.vector_add");
    inject("no-op", "runtime.vector_add", "nothing was written", "runtime.vector_add");
    inject("wrong-result", "runtime.vector_add", "elements are wrong", "runtime.vector_add");
    inject("copy-corrupt", "runtime.memory", "bytes changed", "runtime.memory");
    inject("copy-corrupt", "runtime.streams", "bytes changed", "runtime.streams");
    inject("copy-corrupt", "kernel.hello", "bytes changed", "kernel.hello");
    inject("lost-block", "kernel.hello", "threads reported correctly", "kernel.hello");
    inject("no-op", "cublas.gemm", "product", "cublas.gemm");
}

Test(fault, a_full_card_is_incomplete_and_not_faulty) {
    Run run = run_gpuvet("--simulate", "--inject", "memory-full", "--json", "-");
    assert_exit(run, 3);
    assert_contains(run_field(&run, "device.context", "summary"), "out of memory");
    cr_assert_str_eq(run_field(&run, "cublas.gemm", "cause"), "device.context");
}

Test(fault, no_graph_engine_warns_and_fails_under_strict) {
    Run run = run_gpuvet("--simulate", "--inject", "no-graph-engine", "--only", "cudnn", "--json", "-");
    assert_exit(run, 0);
    cr_assert_str_eq(run_ids(&run, "WARN"), "cudnn.conv");
    Run strict = run_gpuvet("--simulate", "--inject", "no-graph-engine", "--only", "cudnn", "--strict");
    assert_exit(strict, 1);
    assert_contains(strict.out, "Under --strict, these warnings fail: cudnn.conv");
    Run neither =
        run_gpuvet("--simulate=two-toolkits", "--toolkit=13.0", "--inject=no-graph-engine", "--only=cudnn");
    assert_exit(neither, 1);
    assert_contains(neither.out, "no engine");
}

Test(fault, one_bad_gpu_does_not_stop_the_other) {
    Run run = run_gpuvet("--simulate=two-gpus", "--inject", "crash@0", "--only", "kernel");
    assert_exit(run, 1);
    assert_contains(run.out, "FAIL (SIMULATED): kernel.hello on GPU 0 failed");
    assert_contains(run.out, "Not tested: kernel.vector_add on GPU 0");
    assert_contains(strstr(run.out, "GPU 1"), "kernel.vector_add");
    assert_lacks(strstr(run.out, "GPU 1"), "SKIP");
}

// A sample of the calls, spread over the whole run. The call that fails differs from worker to worker.
Test(fault, a_failing_library_call_never_passes_a_check_that_made_it) {
    for (int call = 2; call < 350; call += 1 + call / 3) {
        run_set("GPUVET_SIM_FAIL_CALL", arena_format(test_arena(), "%d", call + 70));
        Run run = run_gpuvet("--simulate", "--only", "kernel", "--json", "-");
        assert_lacks(run.out, "crashed");
        cr_assert_eq(run.exit_code, 1, "call %d:\n%s", call + 70, run.out);
    }
}

Test(fault, a_card_whose_mode_admits_nobody_is_not_faulty) {
    Run run = run_gpuvet("--simulate", "--inject", "prohibited");
    assert_exit(run, 3);
    assert_contains(run.out, "set to refuse all");
}

Test(fault, a_hang_is_blamed_by_where_it_happens) {
    Run run = inject("hang", "cublas.gemm", "no progress", "cublas.gemm");
    assert_contains(run_field(&run, "cublas.gemm", "fix"), "translating its code");
}
