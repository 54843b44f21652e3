// PATH and its like, in the terminal and in the registry.
#include "windows_installs/rig.h"

#define BIN CUDA "v12.8/bin"

static void start(void) {
    rig_start();
    put_healthy_machine();
}

TestSuite(variables, .init = start);

Test(variables, dlls_below_the_bin_that_is_on_path) {
    put_toolkit(CUDA "v13.0", "13.0");
    put_installed_cudnn("9.14.0", "13.0");
    set("CUDA_PATH", "~/" CUDA "v13.0");
    set("PATH", "~/" CUDA "v13.0/bin");
    assert_contains(
        expect("env.library_path WARN"),
        TEXT("$ $env:PATH = '%s;%s;' + $env:PATH", at(CUDA "v13.0/bin/x64"), at(CUDNN "v9.14/bin/13.0")));
    set("PATH", "~/" CUDA "v13.0/bin;~/" CUDA "v13.0/bin/x64;~/" CUDNN "v9.14/bin");
    rig.request.windows_shell = "cmd";
    const char *said = expect("env.library_path WARN");
    assert_contains(said, TEXT("PATH has %s, but Windows does not search", at(CUDNN "v9.14/bin")));
    assert_contains(said, TEXT("$ set \"PATH=%s;%%PATH%%\"", at(CUDNN "v9.14/bin/13.0")));
    assert_lacks(said, "2047");
    put_text("registry", TEXT(MACHINE_VARIABLES "Path=%02000d\n", 0));
    assert_contains(expect("env.library_path WARN"), "2047");
}

Test(variables, a_faulty_entry_is_the_one_finding) {
    static const char *const cases[][2] = {{"\"~/" BIN "\"", "quotes or outer spaces"},
                                           {"~/tool; ~/" BIN, "quotes or outer spaces"},
                                           {"~/" BIN " ", "quotes or outer spaces"},
                                           {"~/tool；~/" BIN, "English semicolon"},
                                           {"%CUDA_PATH%/bin", "never filled in"},
                                           {"~/" BIN ";%CUDNN_HOME%/bin", "is not set"},
                                           {"~/" CUDA "v11.2/bin;~/" BIN, "no longer exists"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        set("PATH", cases[i][0]);
        const char *said = expect("env.path WARN");
        assert_contains(said, cases[i][1]);
        assert_contains(said, "It is not in the saved Path");
    }
    set("PATH", "%CUDA_PATH%/bin;~/" BIN);
    expect("");
}

Test(variables, the_registry_tells_why_a_variable_was_not_filled_in) {
    set("PATH", "%CUDA_PATH%/bin");
    put_text("registry", USER_VARIABLES "Path=%CUDA_PATH%/bin\n");
    const char *said = expect("env.path WARN");
    assert_contains(said, "REG_SZ");
    assert_contains(said, "under User variables");
    put_text("registry", MACHINE_VARIABLES "expand:Path=%CUDA_PATH%/bin\n" USER_VARIABLES
                                           "CUDA_PATH={root}/" CUDA "v12.8\n");
    assert_contains(expect("env.path WARN"), "cannot use one of your own variables");
    // What counts is what the terminal got.
    put_text("registry", USER_VARIABLES "Path=%CUDA_PATH%/bin\n");
    set("PATH", "~/" BIN);
    expect("");
}

Test(variables, a_terminal_from_before_the_install_is_told_from_one_that_was_switched) {
    put_toolkit(CUDA "v12.9", "12.9");
    put_text("registry", MACHINE_VARIABLES "expand:Path=%CUDA_PATH%/bin\nCUDA_PATH={root}/" CUDA "v12.9\n");
    assert_contains(expect("env.terminal WARN"), at(CUDA "v12.9/bin"));
    set("GPUVET_SWITCHED", "1");
    expect("");
    set("GPUVET_SWITCHED", NULL);
    set("PATH", "~/" BIN ";~/" CUDA "v12.9/bin");
    expect("");
    set("CUDA_PATH", NULL);
    assert_contains(expect("env.terminal WARN"), "The saved CUDA_PATH");
}

Test(variables, the_machines_path_comes_before_the_users) {
    put_toolkit(CUDA "v11.8", "11.8");
    put_installed_cudnn("9.9.0", "12.9");
    put_text("registry",
             MACHINE_VARIABLES "Path={root}/" BIN "\n" USER_VARIABLES "Path={root}/" CUDA "v11.8/bin\n");
    set("PATH", "~/" BIN ";~/" CUDA "v11.8/bin");
    expect("");
    set("CUDA_PATH", "~/" CUDA "v11.8");
    assert_contains(expect("env.nvcc WARN"), "puts the system's Path first");
    set("CUDA_PATH", NULL);
    put_text("registry",
             MACHINE_VARIABLES "Path={root}/" BIN "\n" USER_VARIABLES "Path={root}/" CUDNN "v9.9/bin/12.9\n");
    set("PATH", "~/" BIN ";~/" CUDNN "v9.9/bin/12.9");
    assert_contains(expect("env.path_order WARN"), "another cudnn64_9.dll");
}

Test(variables, those_that_name_a_toolkit_are_held_against_it) {
    put_toolkit(CUDA "v12.6", "12.6");
    set("CUDA_PATH", "~/" CUDA "v12.6");
    assert_lacks(expect("env.nvcc WARN"), "puts the system's Path first");
    set("CUDA_PATH", "\"~/" CUDA "v12.8\"");
    set("CUDA_PATH_V12_6", "~/" CUDA "v12.8");
    set("CUDA_SDK_PATH", "~/ProgramData/CUDA Samples/v11.0");
    assert_contains(expect("env.variable WARN"),
                    TEXT("$ $env:CUDA_PATH = '%s'; $env:CUDA_PATH_V12_6 = '%s'; $env:CUDA_SDK_PATH = $null\n",
                         at(CUDA "v12.8"), at(CUDA "v12.6")));
}

Test(variables, a_path_near_the_limit_of_cmd) {
    set("PATH", TEXT("~/" BIN ";%04000d", 0));
    expect("");
    set("PATH", TEXT("~/" BIN ";%08000d", 0));
    assert_contains(expect("env.path_length WARN"), "8191");
}
