// doctor --all, on NVIDIA's real libraries and on the simulator.
#include "farm.h"

#include "base/json.h"

#define CUDA_11 "usr/local/cuda-11.8"
#define run_all(...) run_gpuvet("doctor", "--all", "--root", sandbox_path(""), __VA_ARGS__)

static void three_installs(void) {
    farm_start();
    farm_toolkit(REAL_CUDA_11, CUDA_11, 12);
    farm_link(REAL_CUDA_11, "libcudnn", CUDA_11 "/lib64");
    farm_toolkit(REAL_CUDA_12, CUDA_12, 14);
    farm_link(REAL_CUDA_12, "libcudnn", LIB_12);
    farm_toolkit(REAL_CUDA_13, CUDA_13, 15);
    farm_link(REAL_CUDA_13, "libcudnn", LIB_13);
    run_set("PATH",
            arena_format(test_arena(), "%s:%s", sandbox_path(CUDA_12 "/bin"), sandbox_path("usr/bin")));
    run_set("LD_LIBRARY_PATH", sandbox_path(LIB_12));
}

// Each row as "PASS toolkit 12", with a star for the active ones, then the ids of its findings.
static void assert_rows(const Run *run, const char *expected) {
    Strings rows = {0};
    size_t index = 0, other = 0;
    json_t *row = NULL, *finding = NULL;
    json_array_foreach (json_object_get(run->json, "installs"), index, row) {
        const char *text =
            arena_format(test_arena(), "%s %s %d%s", json_get_text(row, "status"), json_get_text(row, "kind"),
                         json_get_int(row, "cuda", 0), json_get_flag(row, "active") ? "*" : "");
        json_array_foreach (json_object_get(row, "findings"), other, finding)
            text = arena_format(test_arena(), "%s %s", text, json_get_text(finding, "id"));
        strings_add(test_arena(), &rows, text);
    }
    const char *found = strings_join(test_arena(), &rows, ", ");
    cr_assert_str_eq(found, expected, "%s\nnot %s\n%s", found, expected, run->err);
}

Test(all_installs, versions_side_by_side_are_no_fault, .init = three_installs) {
    Run run = run_all("--strict", "--json", "-");
    assert_exit(run, 0);
    assert_rows(&run, "PASS toolkit 13, PASS toolkit 12*, PASS toolkit 11, "
                      "PASS cudnn 13, PASS cudnn 12*, PASS cudnn 11");
}

Test(all_installs, a_broken_unused_one_warns_and_is_shown_again_by_report, .init = three_installs) {
    farm_remove(CUDA_11 "/lib64/libcudnn_ops_infer");
    const char *saved = sandbox_path("all.json");
    Run text = run_all("--json", saved), run = run_gpuvet("report", saved, "--format", "json");
    assert_exit(text, 0);
    assert_rows(&run, "PASS toolkit 13, PASS toolkit 12*, PASS toolkit 11, "
                      "PASS cudnn 13, PASS cudnn 12*, FAIL cudnn 0 cudnn.parts");
    cr_assert_str_eq(run_ids(&run, "WARN"), "cudnn.install");
    assert_contains(run_field(&run, "cudnn.install", "summary"), "libcudnn_ops_infer.so.8");
    assert_contains(strstr(text.out, "FAIL    cuDNN 8"), "Fix: ");
    cr_assert_str_eq(run_gpuvet("report", saved).out, text.out);
}

Test(all_installs, only_the_active_one_fails_the_verdict, .init = three_installs) {
    farm_remove(LIB_12 "/libcudnn_cnn");
    Run run = run_all("--only", "cudnn", "--json", "-");
    assert_exit(run, 1);
    assert_rows(&run, "PASS cudnn 13, FAIL cudnn 12* cudnn.parts, PASS cudnn 11");
    cr_assert_str_eq(run_ids(&run, "FAIL"), "cudnn.parts");
    cr_assert_str_empty(run_ids(&run, "WARN"));
}

Test(all_installs, each_is_really_started, .init = three_installs) {
    sandbox_script(CUDA_13 "/bin/nvcc", "#!/bin/sh\nexit 1\n");
    Run run = run_all("--skip", "cudnn", "--json", "-");
    assert_exit(run, 0);
    assert_rows(&run, "FAIL toolkit 13 toolkit.nvcc.found, PASS toolkit 12*, PASS toolkit 11");
    cr_assert_str_eq(run_ids(&run, "WARN"), "toolkit.install");
}

Test(all_installs, a_cudnn_whose_cuda_is_not_installed_is_untested_and_no_fault, .init = three_installs) {
    farm_remove(CUDA_11 "/lib64/libcudart");
    farm_remove(CUDA_11 "/lib64/libcublas");
    Run run = run_all("--strict", "--skip", "toolkit", "--json", "-");
    assert_exit(run, 0);
    assert_rows(&run, "PASS cudnn 13, PASS cudnn 12*, SKIP cudnn 11 cudnn.cuda_major");
}

Test(all_installs, one_too_old_to_run_is_flagged, .init = farm_start) {
    farm_compiler(CUDA_12, 12090, 14);
    farm_compiler("opt/cuda-10.2", 10020, 14);
    run_set("PATH",
            arena_format(test_arena(), "%s:%s", sandbox_path(CUDA_12 "/bin"), sandbox_path("usr/bin")));
    Run run = run_all("--json", "-");
    assert_exit(run, 0);
    assert_rows(&run, "PASS toolkit 12*, WARN toolkit 10 toolkit.release");
    assert_contains(run_ids(&run, "WARN"), "toolkit.install");
}

Test(all_installs, each_is_held_against_the_driver) {
    Run run =
        run_gpuvet("doctor", "--all", "--simulate=two-toolkits", "--inject", "old-driver", "--json", "-");
    assert_exit(run, 1);
    assert_rows(&run, "FAIL toolkit 13 driver.version, FAIL toolkit 12* driver.version, "
                      "SKIP cudnn 13 driver.version, SKIP cudnn 12* driver.version");
}

Test(all_installs, a_part_of_the_active_one_that_the_shell_does_not_reach_is_tested, .init = three_installs) {
    sandbox_script(CUDA_12 "/bin/nvcc", "#!/bin/sh\nexit 1\n");
    run_set("PATH", sandbox_path("usr/bin"));
    Run run = run_all("--skip", "cudnn", "--json", "-");
    assert_exit(run, 0);
    assert_rows(&run, "PASS toolkit 13, FAIL toolkit 12* toolkit.nvcc.found, PASS toolkit 11");
    cr_assert_str_eq(run_ids(&run, "WARN"), "toolkit.install");
}
