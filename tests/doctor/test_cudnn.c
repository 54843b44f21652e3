#include "farm.h"

#define CUDNN_WHEEL SITE "/nvidia/cudnn/lib"

static void start(void) {
    farm_start();
    farm_healthy();
}

TestSuite(cudnn, .init = start);

Test(cudnn, each_missing_part_is_named) {
    const char *parts[] = {
        "graph", "ops", "cnn", "heuristic", "engines_precompiled", "engines_runtime_compiled"};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const char *file = arena_format(test_arena(), "libcudnn_%s.so.9", parts[i]);
        farm_remove(arena_format(test_arena(), LIB_12 "/%s", file));
        Told told = farm_only(STATUS_FAIL, "cudnn.parts");
        assert_contains(told.summary, file);
        assert_contains(told.fix, "sudo cp -P --remove-destination lib/libcudnn*");
        cr_assert_eq(told.blocks, COMPONENT_BIT(COMPONENT_CUDNN));
        farm_link(REAL_CUDA_12, file, LIB_12);
    }
}

Test(cudnn, a_slim_install_without_adv_still_runs) {
    farm_remove(LIB_12 "/libcudnn_adv");
    cr_assert_eq(farm_only(STATUS_WARN, "cudnn.parts").blocks, 0);
}

Test(cudnn, version_8_in_conda_is_repaired_with_conda) {
    farm_link(REAL_CUDA_11, "libcudart libcublas libcudnn", "my env/lib");
    sandbox_write("my env/conda-meta/cudnn-8.9.7.29-h1_3.json", "{}");
    farm_set("CONDA_PREFIX", "my env");
    assert_healthy();
    farm_remove("my env/lib/libcudnn_ops_infer");
    Told told = farm_only(STATUS_FAIL, "cudnn.parts");
    assert_contains(told.summary, "libcudnn_ops_infer.so.8");
    assert_contains(told.fix, "/my env' --force-reinstall cudnn");
}

Test(cudnn, a_front_copied_alone_borrows_another_builds_parts) {
    sandbox_copy("app/libcudnn.so.9", farm_real(REAL_CUDA_13, "libcudnn.so.9"), SIZE_MAX);
    farm_set("LD_LIBRARY_PATH", "app:" LIB_12);
    Told told = farm_only(STATUS_FAIL, "cudnn.parts");
    assert_contains(told.summary, "another build's from");
    assert_contains(told.fix, "Or use the whole cuDNN 9.10.2");
}

Test(cudnn, a_stray_copy_of_the_same_front_is_only_untidy) {
    sandbox_copy("app/libcudnn.so.9", farm_real(REAL_CUDA_12, "libcudnn.so.9"), SIZE_MAX);
    farm_set("LD_LIBRARY_PATH", "app:" LIB_12);
    assert_healthy();
}

Test(cudnn, any_part_of_another_build_is_caught_from_the_files) {
    real_need_full_names();
    const char *parts[] = {
        "graph", "ops", "cnn", "adv", "heuristic", "engines_precompiled", "engines_runtime_compiled"};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const char *file = arena_format(test_arena(), "libcudnn_%s.so.9", parts[i]);
        farm_remove(arena_format(test_arena(), LIB_12 "/%s", file));
        farm_link_sonames(REAL_CUDA_13, file, LIB_12);
        assert_contains(farm_only(STATUS_FAIL, "cudnn.mixed").summary, file);
        farm_link(REAL_CUDA_12, file, LIB_12);
    }
}

Test(cudnn, a_part_that_holds_no_version_is_caught_by_its_imports) {
    farm_remove(LIB_12 "/libcudnn_cnn");
    sandbox_copy(LIB_12 "/libcudnn_cnn.so.9", farm_real(REAL_CUDA_13, "libcudnn_cnn.so.9"), SIZE_MAX);
    assert_contains(farm_only(STATUS_FAIL, "cudnn.mixed").summary, "libcudnn_cnn.so.9 needs something");
}

Test(cudnn, its_own_answers_show_a_mix_that_the_files_do_not) {
    Probe *probe = &farm.evidence.probes[COMPONENT_CUDNN];
    *probe = (Probe){.state = PROBE_OK, .version = version_parse("9.8.0")};
    assert_contains(farm_only(STATUS_FAIL, "cudnn.mixed").summary, "says that it is 9.8.0");
    *probe = (Probe){.state = PROBE_CALL_FAILED,
                     .call = "cudnnCnnVersionCheck",
                     .detail = "CUDNN_STATUS_SUBLIBRARY_VERSION_MISMATCH"};
    assert_contains(farm_only(STATUS_FAIL, "cudnn.mixed").summary, "cudnnCnnVersionCheck");
}

Test(cudnn, a_full_name_elsewhere_beats_the_part_beside_the_front) {
    real_need_full_names();
    farm_remove(LIB_12 "/libcudnn_ops.so.9.10.2");
    sandbox_library("stray/libcudnn_ops.so.9.10.2", "libcudnn_ops.so.9", "", NULL);
    sandbox_loader_cache("stray");
    const Dependency *ops =
        dependency_named(&farm_inventory()->chosen[COMPONENT_CUDNN].loads, "libcudnn_ops.so.9");
    cr_assert_str_eq(ops->found.library->folder, sandbox_path("stray"));
    cr_assert_str_eq(farm_faults(), "FAIL cudnn.mixed");
}

// From 9.20 the graph part asks for one more engine, whether its own build has it or not.
Test(cudnn, an_optional_part_is_found_in_a_newer_system_copy) {
    const char *graph = "const char *names[] = {\"-\", \"libcudnn_engines_tensor_ir.so\"};"
                        "const int cudnn_graph_version = 0x090a02;";
    farm_remove(LIB_12 "/libcudnn");
    const char *parts[] = {"graph", "heuristic", "engines_precompiled", "engines_runtime_compiled"};
    sandbox_library(LIB_12 "/libcudnn.so.9", "libcudnn.so.9",
                    "const char *names[] = {\"-\", \"libcudnn_graph.so\"};", NULL);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const char *file = arena_format(test_arena(), "libcudnn_%s.so.9", parts[i]);
        sandbox_library(arena_format(test_arena(), LIB_12 "/%s", file), file, i ? "" : graph, NULL);
    }
    farm_link(REAL_CUDA_13, "libcudnn", SYSTEM_LIB);
    assert_healthy();
    sandbox_library(SYSTEM_LIB "/libcudnn_engines_tensor_ir.so.9", "libcudnn_engines_tensor_ir.so.9", "",
                    NULL);
    Told told = farm_only(STATUS_FAIL, "cudnn.mixed");
    assert_contains(told.summary,
                    "usr/lib/libcudnn_engines_tensor_ir.so.9 (in a system folder), a part of cuDNN 9.");
    assert_contains(told.fix, "uninstall the cuDNN in");
}

Test(cudnn, a_build_for_a_cuda_that_is_not_installed_fails) {
    farm_remove(LIB_12 "/libcudnn");
    farm_link(REAL_CUDA_13, "libcudnn", SYSTEM_LIB);
    Told told = farm_only(STATUS_FAIL, "cudnn.cuda_major");
    assert_contains(told.summary, "built for CUDA 13, but the toolkit is CUDA 12");
    assert_contains(told.summary, "libcublasLt.so.13");
    assert_contains(told.fix, "$ sudo apt-get install cudnn9-cuda-12");
}

Test(cudnn, a_build_for_another_installed_cuda_warns_unless_the_driver_is_too_old) {
    farm_remove(LIB_12 "/libcudnn");
    farm_link(REAL_CUDA_13, "libcudnn libcublas", SYSTEM_LIB);
    cr_assert_eq(farm_only(STATUS_WARN, "cudnn.cuda_major").blocks, 0);
    farm_gpu("RTX 3090", "8.6");
    farm.evidence.probes[COMPONENT_DRIVER].cuda = version_parse("12.9");
    assert_contains(farm_only(STATUS_FAIL, "cudnn.cuda_major").summary, "runs only CUDA 12.9");
}

Test(cudnn, without_cublas_it_is_skipped) {
    farm_remove(LIB_12 "/libcublas");
    assert_healthy();
    Told told = farm_finding("cudnn.dependency");
    cr_assert_eq(told.blocks, COMPONENT_BIT(COMPONENT_CUDNN));
    assert_contains(told.fix, "libcublas-12-9");
}

Test(cudnn, zlib_is_missed_unless_loading_shows_otherwise) {
    farm_remove(SYSTEM_LIB "/libz.so.1");
    assert_contains(farm_only(STATUS_FAIL, "cudnn.zlib").fix, "$ sudo apt-get install zlib1g");
    farm.evidence.probes[COMPONENT_CUDNN].state = PROBE_OK;
    assert_healthy();
}

Test(cudnn, a_release_that_dropped_the_gpu_is_pinned_back) {
    farm_gpu("GeForce GTX 1080", "6.1");
    assert_healthy();
    farm_remove(LIB_12 "/libcudnn");
    sandbox_library(LIB_12 "/libcudnn.so.9.14.0", "libcudnn.so.9", "", NULL);
    sandbox_link(LIB_12 "/libcudnn.so.9", "libcudnn.so.9.14.0");
    farm_cudnn_headers(CUDA_12 "/include", 9, 14, 0);
    // The table's row is not from NVIDIA, so the convolution still gets to show it.
    Told told = farm_only(STATUS_WARN, "cudnn.gpu");
    assert_contains(told.summary, "needs compute capability 7.5 or more, and the GeForce GTX 1080 has 6.1");
    assert_contains(told.fix, "'libcudnn9-cuda-12=9.10.*'");
}

Test(cudnn, a_release_from_before_the_gpus_generation_warns) {
    farm_remove(LIB_12 "/libcudnn");
    sandbox_library(LIB_12 "/libcudnn.so.9.1.0", "libcudnn.so.9", "", NULL);
    sandbox_link(LIB_12 "/libcudnn.so.9", "libcudnn.so.9.1.0");
    farm_cudnn_headers(CUDA_12 "/include", 9, 1, 0);
    farm_gpu("GeForce RTX 4090", "8.9");
    assert_healthy();
    farm_gpu("GeForce RTX 5090", "12.0");
    assert_contains(farm_only(STATUS_WARN, "cudnn.gpu").fix, "Use cuDNN 9.7 or newer");
}

Test(cudnn, headers_of_another_release_are_not_built_with) {
    farm_cudnn_headers(CUDA_12 "/include", 9, 10, 1);
    assert_healthy();
    farm_cudnn_headers(CUDA_12 "/include", 8, 9, 7);
    assert_contains(farm_only(STATUS_WARN, "cudnn.headers").summary, "are from cuDNN 8.9.7");
    cr_assert_null(farm.inventory.cudnn_include_folder);
    // They are the other major's, when that is in the same folder.
    farm_link(REAL_CUDA_11, "libcudnn", LIB_12);
    assert_healthy();
}

Test(cudnn, an_older_copy_on_the_library_path_hides_the_wheels) {
    farm_wheels();
    farm_set("VIRTUAL_ENV", "venv");
    assert_healthy();
    sandbox_library("conda/lib/libcudnn.so.9.1.0", "libcudnn.so.9", "", NULL);
    sandbox_link("conda/lib/libcudnn.so.9", "libcudnn.so.9.1.0");
    farm_set("LD_LIBRARY_PATH", "conda/lib:" CUDNN_WHEEL);
    Told told = farm_only(STATUS_WARN, "cudnn.shadowed");
    assert_contains(told.summary, "get cuDNN 9.1.0");
    assert_contains(told.fix, "/nvidia/cudnn/lib:\"$LD_LIBRARY_PATH\"");
    farm.request.python = sandbox_path("venv");
    farm_only(STATUS_WARN, "cudnn.shadowed");
    assert_chosen(COMPONENT_CUDNN, CUDNN_WHEEL "/libcudnn.so.9");
    farm_set("LD_LIBRARY_PATH", CUDNN_WHEEL ":conda/lib");
    assert_healthy();
}

Test(cudnn, another_cudas_copy_hiding_the_wheels_is_one_finding) {
    farm_wheels();
    farm_set("VIRTUAL_ENV", "venv");
    farm_toolkit(REAL_CUDA_13, CUDA_13, 15);
    farm_link(REAL_CUDA_13, "libcudnn", LIB_13);
    farm_set("LD_LIBRARY_PATH", LIB_13);
    assert_contains(farm_only(STATUS_WARN, "cudnn.shadowed").summary, "is for CUDA 13");
}

Test(cudnn, version_7_is_recognised_and_not_run) {
    farm_remove(LIB_12 "/libcudnn");
    sandbox_library(LIB_12 "/libcudnn.so.7", "libcudnn.so.7", "", NULL);
    assert_healthy();
    Told told = farm_finding("cudnn.release");
    cr_assert_eq(told.status, STATUS_SKIP);
    cr_assert_eq(told.blocks, COMPONENT_BIT(COMPONENT_CUDNN));
}
