// Which copies are under test, and that no healthy layout gets a warning.
#include "farm.h"

TestSuite(choice, .init = farm_start);

static void add_cuda_13(void) {
    farm_toolkit(REAL_CUDA_13, CUDA_13, 15);
    farm_link(REAL_CUDA_13, "libcudnn", LIB_13);
}

static const char *worker_path(void) {
    return environment_get(&farm_inventory()->worker_environment, "LD_LIBRARY_PATH");
}

static void assert_loads_only_from(Component component, const char *folder) {
    const Dependencies *loads = &farm_inventory()->chosen[component].loads;
    cr_assert_gt(loads->count, 1);
    LIST_EACH (const Dependency, dependency, loads)
        if (text_starts_with(dependency->name, component == COMPONENT_CUDNN ? "libcudnn" : "libcublas") &&
            !dependency->is_optional)
            cr_assert_str_eq(dependency->found.library->folder, sandbox_path(folder), "%s",
                             dependency->found.library->path);
}

Test(choice, an_empty_machine_skips_each_component_with_how_to_install_it) {
    assert_healthy();
    const char *ids[] = {"runtime.load", "cublas.load", "cudnn.load", "toolkit.nvrtc.load",
                         "toolkit.nvcc.found"};
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        Told told = farm_finding(ids[i]);
        cr_assert_eq(told.status, STATUS_SKIP);
        cr_assert_eq(told.blocks, COMPONENT_BIT(COMPONENT_RUNTIME + i));
        assert_contains(told.fix, "$ sudo apt-get install cud");
    }
}

Test(choice, a_toolkit_as_the_guide_sets_it_up) {
    farm_healthy();
    assert_healthy();
    assert_chosen(COMPONENT_CUBLAS, LIB_12 "/libcublas.so.12");
    assert_chosen(COMPONENT_NVCC, "usr/local/cuda/bin/nvcc");
    const Inventory *inventory = &farm.inventory;
    cr_assert_str_eq(inventory->chosen[COMPONENT_CUDNN].reason, "first in LD_LIBRARY_PATH");
    cr_assert_str_eq(inventory->cudnn->version.text, "9.10.2");
    cr_assert_eq(inventory->cudnn->cuda_major, 12);
    cr_assert_eq(inventory->cudnn->parts.count, 7);
    cr_assert_str_eq(inventory->cudnn_include_folder, sandbox_path(CUDA_12 "/include"));
    cr_assert_eq(inventory->toolkits.count, 1);
    cr_assert_str_eq(inventory->toolkits.items[0].version.text, "12.9");
    cr_assert_str_eq(worker_path(), sandbox_path(LIB_12));
}

Test(choice, versions_side_by_side_follow_the_library_path_then_nvcc) {
    farm_healthy();
    add_cuda_13();
    farm_toolkit(REAL_CUDA_11, "usr/local/cuda-11.8", 11);
    farm_link(REAL_CUDA_11, "libcudnn", "usr/local/cuda-11.8/lib64");
    farm_set("LD_LIBRARY_PATH", "gone/cuda-9.0/lib64:usr/local/cuda-11.8/lib64:" LIB_12);
    farm_set("PATH", "gone/cuda-9.0/bin:usr/local/cuda/bin:" CUDA_13 "/bin:usr/bin");
    assert_healthy();
    assert_chosen(COMPONENT_RUNTIME, "usr/local/cuda-11.8/lib64/libcudart.so.11.0");
    assert_chosen(COMPONENT_CUDNN, "usr/local/cuda-11.8/lib64/libcudnn.so.8");

    farm_set("LD_LIBRARY_PATH", NULL);
    sandbox_loader_cache(LIB_12 ":" LIB_13 ":usr/local/cuda-11.8/lib64");
    assert_healthy();
    assert_chosen(COMPONENT_RUNTIME, LIB_12 "/libcudart.so.12");
    cr_assert_eq(farm.inventory.chosen[COMPONENT_RUNTIME].route, ROUTE_CACHE);
    cr_assert_eq(farm.inventory.toolkits.count, 3);
}

Test(choice, with_no_preference_the_runtime_is_the_one_that_cudnn_was_built_for) {
    farm_link(REAL_CUDA_12, "libcudart libcublas libcudnn", SYSTEM_LIB);
    farm_link(REAL_CUDA_13, "libcudart libcublas", SYSTEM_LIB);
    assert_healthy();
    assert_chosen(COMPONENT_CUBLAS, SYSTEM_LIB "/libcublas.so.12");
}

Test(choice, an_old_release_left_on_the_path_is_not_the_one_under_test) {
    farm_healthy();
    sandbox_library("usr/local/cuda-10.2/lib64/libcudart.so.10.2", "libcudart.so.10.2", "", NULL);
    sandbox_library("usr/local/cuda-10.2/lib64/libcudnn.so.7", "libcudnn.so.7", "", NULL);
    farm_set("LD_LIBRARY_PATH", "usr/local/cuda-10.2/lib64:" LIB_12);
    assert_healthy();
    assert_chosen(COMPONENT_RUNTIME, LIB_12 "/libcudart.so.12");
    assert_chosen(COMPONENT_CUDNN, LIB_12 "/libcudnn.so.9");
}

Test(choice, real_prefixes_are_healthy_activated_or_merely_on_the_path) {
    real_need_full_names();
    add_cuda_13();
    sandbox_loader_cache(LIB_13);
    for (RealInstall install = REAL_CUDA_11; install <= REAL_CUDA_13; install++)
        for (int is_active = 0; is_active < 2; is_active++) {
            farm_set_text("CONDA_PREFIX", is_active ? real_install(install) : NULL);
            farm_set_text("LD_LIBRARY_PATH", is_active ? NULL : farm_real(install, ""));
            assert_healthy();
            cr_assert_eq(farm.inventory.cudnn->cuda_major, 11 + (int)install);
            cr_assert_eq(farm.inventory.chosen[COMPONENT_RUNTIME].version.part[0], 11 + (int)install);
            cr_assert_not_null(farm.inventory.chosen[COMPONENT_NVRTC].path);
        }
}

Test(choice, an_environment_without_cudnn_does_not_borrow_another_cudas) {
    real_need_full_names();
    add_cuda_13();
    sandbox_loader_cache(LIB_13);
    farm_link(REAL_CUDA_12, "libcudart libcublas", "env/lib");
    sandbox_write("env/conda-meta/history", "");
    farm_set("CONDA_PREFIX", "env");
    assert_healthy();
    Told told = farm_finding("cudnn.load");
    cr_assert_eq(told.status, STATUS_SKIP);
    assert_contains(told.fix, "-c conda-forge cudnn cuda-version=12.9");
}

Test(choice, wheels_count_when_their_environment_is_active) {
    farm_wheels();
    add_cuda_13();
    sandbox_loader_cache(LIB_13);
    assert_chosen(COMPONENT_CUDNN, LIB_13 "/libcudnn.so.9");
    const char *ways[][2] = {{"VIRTUAL_ENV", "venv"}, {"PATH", "venv/bin"}};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        farm_set(ways[i][0], ways[i][1]);
        assert_healthy();
        assert_chosen(COMPONENT_RUNTIME, SITE "/nvidia/cuda_runtime/lib/libcudart.so.12");
        assert_loads_only_from(COMPONENT_CUDNN, SITE "/nvidia/cudnn/lib");
        assert_contains(worker_path(), "/nvidia/cublas/lib");
        farm_set(ways[i][0], NULL);
    }
}

Test(choice, the_python_option_outranks_the_library_path) {
    farm_healthy();
    farm_wheels();
    farm.request.python = sandbox_path("venv/bin/python3");
    assert_healthy();
    assert_loads_only_from(COMPONENT_CUBLAS, SITE "/nvidia/cublas/lib");
    const Python *python = &farm.inventory.python;
    cr_assert_str_eq(python->version.text, "3.12");
    cr_assert_str_eq(python_distribution(python, "nvidia-cudnn-cu12")->release, "9.10.2.21");
    cr_assert_null(python_distribution(python, "torch"));

    farm.request.python = sandbox_path("nowhere/python");
    assert_contains(farm_error(), "there is no such interpreter");
    farm.request.python = sandbox_script("shims/python", "#!/bin/sh\n");
    assert_contains(farm_error(), "sys.executable");
}

Test(choice, the_systems_python_gives_its_wheels_only_where_the_loader_has_nothing) {
    sandbox_script("usr/bin/python3.11", "");
    sandbox_link("usr/bin/python3", "python3.11");
    farm_set("HOME", "home");
    farm_link_sonames(REAL_CUDA_13, "libcudart libcublas",
                      "home/.local/lib/python3.11/site-packages/nvidia/cu13/lib");
    assert_healthy();
    cr_assert_eq(farm.inventory.chosen[COMPONENT_RUNTIME].route, ROUTE_PYTHON);
    assert_contains(farm_finding("cudnn.load").fix, "/usr/bin/python3 -m pip install nvidia-cudnn-cu13");
    farm_link(REAL_CUDA_12, "libcudart", SYSTEM_LIB);
    assert_chosen(COMPONENT_RUNTIME, SYSTEM_LIB "/libcudart.so.12");
}

Test(choice, the_toolkit_option_takes_a_version_or_a_folder) {
    farm_healthy();
    add_cuda_13();
    const char *spellings[] = {
        "13", "13.0", "13.0.2", sandbox_path(CUDA_13), sandbox_path(LIB_13), sandbox_path(CUDA_13 "/bin/")};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        farm.request.toolkit = spellings[i];
        assert_healthy();
        assert_chosen(COMPONENT_NVCC, CUDA_13 "/bin/nvcc");
        assert_chosen(COMPONENT_NVRTC, LIB_13 "/libnvrtc.so.13");
        assert_loads_only_from(COMPONENT_CUDNN, LIB_13);
    }
}

Test(choice, a_named_toolkit_gets_no_other_toolkits_pieces) {
    farm_healthy();
    farm_link(REAL_CUDA_12, "libcudart", "opt/runtime only/lib");
    farm.request.toolkit = sandbox_path("opt/runtime only");
    cr_assert_eq(farm_finding("cublas.load").status, STATUS_SKIP);
    cr_assert_eq(farm_finding("toolkit.nvcc.found").status, STATUS_SKIP);
}

Test(choice, the_cudnn_option_brings_the_cuda_that_it_was_built_for) {
    farm_healthy();
    farm_toolkit(REAL_CUDA_11, "usr/local/cuda-11.8", 11);
    farm_link(REAL_CUDA_11, "libcudnn", "opt/cudnn-8.9/lib");
    const char *spellings[] = {"8", "8.9", sandbox_path("opt/cudnn-8.9"), sandbox_path("opt/cudnn-8.9/lib")};
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        farm.request.cudnn = spellings[i];
        assert_healthy();
        assert_chosen(COMPONENT_CUBLAS, "usr/local/cuda-11.8/lib64/libcublas.so.11");
        assert_loads_only_from(COMPONENT_CUDNN, "opt/cudnn-8.9/lib");
    }
}

Test(choice, both_options_hold_when_each_folder_has_the_others_library) {
    farm_healthy();
    farm_link_sonames(REAL_CUDA_13, "libcudnn", "opt/other/lib");
    sandbox_library("opt/other/lib/libcublas.so.12", "libcublas.so.12", "", NULL);
    sandbox_library("opt/other/lib/libcublasLt.so.12", "libcublasLt.so.12", "", NULL);
    farm.request.toolkit = sandbox_path(CUDA_12);
    farm.request.cudnn = sandbox_path("opt/other");
    assert_loads_only_from(COMPONENT_CUDNN, "opt/other/lib");
    assert_loads_only_from(COMPONENT_CUBLAS, LIB_12);
}

Test(choice, a_bad_option_lists_what_is_installed) {
    farm.request.cudnn = "9";
    assert_contains(farm_error(), "--cudnn 9: no cuDNN of that version is installed. No cuDNN was found");
    farm_healthy();
    farm.request.cudnn = "9.1";
    assert_contains(farm_error(), "Installed: 9.10.2 in ");
    farm.request.toolkit = sandbox_path("missing");
    assert_contains(farm_error(), "there is no such folder. Installed: 12.9 in ");
    farm.request.toolkit = sandbox_path("etc");
    assert_contains(farm_error(), "it holds no CUDA toolkit");
}

Test(choice, links_and_wrappers_in_usr_local_are_the_toolkit_that_they_lead_to) {
    farm_healthy();
    sandbox_copy(LIB_12 "/libcudart.so.12", farm_real(REAL_CUDA_12, "libcudart.so.12"), SIZE_MAX);
    sandbox_link("usr/local/lib/libcudart.so.12", sandbox_path(LIB_12 "/libcudart.so.12"));
    sandbox_link("usr/local/include", sandbox_path(CUDA_12 "/include"));
    sandbox_script("usr/local/bin/nvcc", arena_format(test_arena(), "#!/bin/sh\nexec %s \"$@\"\n",
                                                      sandbox_path(CUDA_12 "/bin/nvcc")));
    farm_set("PATH", "usr/local/bin:usr/bin");
    farm_set("LD_LIBRARY_PATH", NULL);
    sandbox_loader_cache("usr/local/lib:" LIB_12);
    assert_healthy();
    cr_assert_eq(farm.inventory.toolkits.count, 1);
    cr_assert_eq(farm.inventory.chosen[COMPONENT_RUNTIME].toolkit,
                 farm.inventory.chosen[COMPONENT_NVCC].toolkit);
}

Test(choice, a_version_means_the_install_that_has_the_libraries) {
    real_need_full_names();
    farm_link(REAL_CUDA_12, "libcudart", "opt/cuda-compiler/lib64");
    farm_compiler("opt/cuda-compiler", 12090, 14);
    farm_link(REAL_CUDA_12, "libcudart libcublas", "opt/cuda-libraries/lib64");
    farm.request.toolkit = "12.9";
    assert_chosen(COMPONENT_CUBLAS, "opt/cuda-libraries/lib64/libcublas.so.12");
}
