#include "farm.h"

#include "doctor/rule.h"
#include "install/paths.h"
#include "os/system.h"

#include <sys/stat.h>
#include <unistd.h>

static void start(void) {
    farm_start();
    farm_healthy();
}

TestSuite(env, .init = start);

Test(env, a_variable_at_the_wrong_level_gets_the_right_one) {
    const char *cases[][3] = {
        {"CUDA_HOME", CUDA_12 "/bin", CUDA_12},
        {"CUDA_PATH", LIB_12, CUDA_12},
        {"CUDA_ROOT", "usr/local", CUDA_12},
        {"CUDAToolkit_ROOT", CUDA_12 "/bin/nvcc", CUDA_12},
        {"CUDACXX", CUDA_12 "/bin", CUDA_12 "/bin/nvcc"},
        {"CUDNN_PATH", CUDA_12 "/include", CUDA_12},
        {"CUDNN_INCLUDE_DIR", CUDA_12, CUDA_12 "/include"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        farm_set(cases[i][0], cases[i][1]);
        Told told = farm_only(STATUS_WARN, "env.variable");
        assert_contains(told.summary, "but should be");
        cr_assert(text_ends_with(told.fix, arena_format(test_arena(), "export %s=%s", cases[i][0],
                                                        sandbox_path(cases[i][2]))),
                  "%s", told.fix);
        farm_set(cases[i][0], cases[i][2]);
        assert_healthy();
    }
}

Test(env, stale_variables_are_one_finding) {
    farm_set("CUDA_HOME", "usr/local/cuda-11.2");
    farm_set("CUDACXX", "usr/local/cuda-11.2/bin/nvcc");
    farm_set("CUDNN_PATH", "etc");
    Told told = farm_only(STATUS_WARN, "env.variable");
    assert_contains(told.summary, "cuda-11.2, which does not exist\nAlso wrong: CUDACXX, CUDNN_PATH");
    assert_contains(told.fix, "cuda-12.9; export CUDACXX=");
}

Test(env, cuda_home_appended_to_like_a_path) {
    farm_set_text("CUDA_HOME", arena_format(test_arena(), ":%s", sandbox_path("usr/local/cuda")));
    cr_assert(text_ends_with(farm_only(STATUS_WARN, "env.variable").fix, "/usr/local/cuda"));
}

Test(env, unusual_values_that_builds_accept) {
    sandbox_link(CUDA_12 "/targets/x86_64-linux/lib", "../../lib64");
    sandbox_write("usr/lib/cuda/version.txt", "CUDA Version 11.5.1\n");
    farm_set("CUDA_PATH", CUDA_12 "/targets/x86_64-linux");
    farm_set("CUDA_ROOT", "usr/lib/cuda");
    farm_set("CUDNN_LIBRARY", LIB_12 "/libcudnn.so.9");
    farm_set("CUDNN_ROOT", LIB_12);
    farm_set_text("CUDACXX", "nvcc -arch=native");
    farm_set_text("CUDNN_HOME", "");
    assert_healthy();
    farm_remove(LIB_12 "/libcudnn");
    farm_link(REAL_CUDA_12, "libcudnn", SYSTEM_LIB);
    farm_set("CUDNN_LIBRARY", LIB_12);
    assert_healthy();
}

Test(env, cuda_home_and_the_first_nvcc_disagree) {
    farm_toolkit(REAL_CUDA_13, CUDA_13, 15);
    farm_set("CUDA_HOME", CUDA_13);
    Told told = farm_only(STATUS_WARN, "env.nvcc");
    assert_contains(told.summary, "CUDA_HOME names CUDA 13.0");
    assert_contains(told.fix, "cuda-13.0/bin:\"$PATH\"");
    assert_contains(told.fix, "export CUDA_HOME=");
}

Test(env, a_toolkit_off_the_loaders_path_is_tested_and_pointed_to) {
    farm_set("LD_LIBRARY_PATH", CUDA_12);
    Told told = farm_only(STATUS_WARN, "env.library_path");
    assert_contains(told.summary, "which is the folder above");
    assert_contains(told.fix, "cuda-12.9/lib64:\"$LD_LIBRARY_PATH\"");
    assert_chosen(COMPONENT_CUDNN, LIB_12 "/libcudnn.so.9");
    cr_assert(text_starts_with(environment_get(&farm.inventory.worker_environment, "LD_LIBRARY_PATH"),
                               sandbox_path(LIB_12)));
}

Test(env, the_new_nvccs_libraries_are_off_the_path_while_the_old_are_on_it) {
    farm_toolkit(REAL_CUDA_13, CUDA_13, 15);
    farm_set("PATH", CUDA_13 "/bin:usr/bin");
    farm_set("CUDA_HOME", NULL);
    assert_contains(farm_only(STATUS_WARN, "env.library_path").summary, "libcudart.so.13");
    // A Python user needs only its compiler.
    farm_wheels();
    farm_set("VIRTUAL_ENV", "venv");
    farm_set("LD_LIBRARY_PATH", NULL);
    assert_healthy();
}

Test(env, cudnn_copied_in_after_the_last_ldconfig) {
    farm_remove(LIB_12 "/libcudnn");
    sandbox_loader_cache(LIB_12);
    farm_link(REAL_CUDA_12, "libcudnn", LIB_12);
    farm_set("LD_LIBRARY_PATH", NULL);
    Told told = farm_only(STATUS_WARN, "env.library_path");
    assert_contains(told.summary, "libcudnn.so.9 is installed in");
    assert_contains(told.fix, "sudo ldconfig");
}

Test(env, a_library_without_its_soname_link) {
    real_need_full_names();
    cr_assert_eq(unlink(sandbox_path(LIB_12 "/libcudnn.so.9")), 0);
    assert_contains(farm_only(STATUS_WARN, "env.library_path").fix, "$ sudo ldconfig -n ");
}

Test(env, a_default_link_that_loops_matters_only_when_something_is_missing) {
    farm_set("PATH", "usr/bin");
    farm_set("CUDA_HOME", NULL);
    sandbox_link("usr/local/cuda", "cuda");
    assert_healthy();
    farm_remove(LIB_12 "/libcudnn");
    assert_healthy();
    farm_remove(LIB_12 "/libcudart");
    assert_contains(farm_only(STATUS_WARN, "env.folder").summary,
                    "usr/local/cuda is a link that leads nowhere");
}

Test(env, a_closed_folder_and_a_closed_file) {
    const char *folder = sandbox_path("opt/cudnn/lib"),
               *file = sandbox_library("open/libnvrtc.so.12", "libnvrtc.so.12", "", NULL);
    cr_assert(mkdir(folder, 0) == 0 && chmod(file, 0) == 0 && chmod(sandbox_path(""), 0755) == 0);
    farm_set("LD_LIBRARY_PATH", "opt/cudnn/lib:open");
    farm_set("PATH", "usr/bin");
    farm_set("CUDA_HOME", NULL);
    sandbox_copy("open/libcudart.so.12", farm_real(REAL_CUDA_12, "libcudart.so.12"), SIZE_MAX);
    farm_remove(LIB_12 "/lib");
    // Nothing is closed to root, so root becomes nobody for a moment.
    bool is_root = getuid() == 0;
    cr_assert(!is_root || setresuid(65534, 65534, 0) == 0);
    const char *faults = farm_faults();
    cr_assert(!is_root || setresuid(0, 0, 0) == 0);
    cr_assert_eq(chmod(folder, 0755), 0);
    cr_assert_str_eq(faults, "FAIL toolkit.nvrtc.file, WARN env.folder");
}

static void assert_shell_obeys(const char *shell) {
    static const char FOLDER[] = "/opt/it's a \\ $HOME `id` ! 显卡";
    Environment own = os_environment(test_arena());
    Strings path = search_path(test_arena(), &own, "PATH"),
            programs = find_programs(test_arena(), &path, shell);
    if (programs.count == 0)
        cr_skip_test("%s is not installed", shell);
    farm_set_text("SHELL", programs.items[0]);
    farm_set_text("TEST_PATH", "/a:/b/:/c");
    run_set("TEST_PATH", "/a:/b/:/c");
    run_set("HOME", sandbox_path(""));
    Diagnosis diagnosis = {.arena = test_arena(), .inventory = farm_inventory()};
    const char *cases[][2] = {
        {command_set(&diagnosis, "TEST_PATH", FOLDER), arena_format(test_arena(), "%s\n", FOLDER)},
        {command_prepend(&diagnosis, "TEST_PATH", FOLDER),
         arena_format(test_arena(), "%s:/a:/b/:/c\n", FOLDER)},
        {command_remove(&diagnosis, "TEST_PATH", "/b"), "/a:/c\n"},
        {command_unset(&diagnosis, "TEST_PATH"), ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *script = arena_format(test_arena(), "%s; printenv TEST_PATH", cases[i][0]);
        Run run = run_program((const char *const[]){programs.items[0], "-c", script, NULL});
        cr_assert_str_eq(run.out, cases[i][1], "%s gave %s%s", script, run.out, run.err);
    }
}

Test(env, commands_paste_into_sh) {
    assert_shell_obeys("sh");
}

Test(env, commands_paste_into_fish) {
    assert_shell_obeys("fish");
}

Test(env, commands_paste_into_tcsh) {
    assert_shell_obeys("tcsh");
}
