#include "farm.h"

static void start(void) {
    farm_start();
    farm_healthy();
}

TestSuite(toolkit, .init = start);

static void switch_to(RealInstall install, const char *folder) {
    farm_toolkit(install, folder, 15);
    farm_set("PATH", arena_format(test_arena(), "%s/bin:usr/bin", folder));
    farm_set("LD_LIBRARY_PATH", arena_format(test_arena(), "%s/lib64", folder));
    farm_set("CUDA_HOME", folder);
}

Test(toolkit, cuda_13_has_no_code_for_pascal) {
    farm_gpu("GeForce RTX 3090", "8.6");
    farm_gpu("Tesla P100", "6.0");
    assert_healthy();
    switch_to(REAL_CUDA_13, CUDA_13);
    farm_link(REAL_CUDA_13, "libcudnn", LIB_13);
    farm.evidence.probes[COMPONENT_RUNTIME] = (Probe){.state = PROBE_OK, .version = version_parse("13.2")};
    Told told = farm_only(STATUS_FAIL, "toolkit.gpu");
    assert_contains(told.summary, "no code for the Tesla P100");
    assert_contains(told.fix, "cuda-toolkit-12-9");
    assert_contains(told.fix, "$ gpuvet --toolkit ");
    cr_assert(told.blocks & COMPONENT_BIT(COMPONENT_CUDNN) && told.blocks & COMPONENT_BIT(COMPONENT_NVCC));
    // The other GPU is still tested.
    cr_assert_eq(farm_finding("runtime.load").status, STATUS_PASS);
}

Test(toolkit, only_nvcc_may_be_too_new_for_the_gpu) {
    farm_gpu("Tesla P100", "6.0");
    switch_to(REAL_CUDA_13, CUDA_13);
    farm_set("LD_LIBRARY_PATH", LIB_12 ":" LIB_13);
    cr_assert_eq(farm_only(STATUS_WARN, "toolkit.gpu").blocks, COMPONENT_BIT(COMPONENT_NVCC));
}

Test(toolkit, a_table_that_is_not_nvidias_only_warns) {
    farm_remove(LIB_12 "/libcudnn");
    farm_gpu("Tesla K80", "3.7");
    cr_assert_not(farm_only(STATUS_WARN, "toolkit.gpu").blocks & COMPONENT_BIT(COMPONENT_RUNTIME));
}

Test(toolkit, cuda_11_is_older_than_blackwell_and_an_unknown_gpu_is_not_judged) {
    switch_to(REAL_CUDA_11, "usr/local/cuda-11.8");
    farm_gpu("GeForce RTX 4090", "8.9");
    farm_gpu("A later GPU", "20.0");
    assert_healthy();
    farm_gpu("GeForce RTX 5090", "12.0");
    assert_contains(farm_only(STATUS_WARN, "toolkit.gpu").fix, "Use CUDA 12.8 or newer");
}

Test(toolkit, cuda_10_is_recognised_and_not_run) {
    sandbox_library("opt/cuda/lib64/libcudart.so.10.2", "libcudart.so.10.2", "", NULL);
    sandbox_library("opt/cuda/lib64/libcublas.so.10", "libcublas.so.10", "", NULL);
    sandbox_write("opt/cuda/version.txt", "CUDA Version 10.2.89\n");
    farm.request.toolkit = "10.2";
    assert_healthy();
    Told told = farm_finding("toolkit.release");
    cr_assert_eq(told.status, STATUS_SKIP);
    assert_contains(told.summary, "CUDA Runtime 10.2");
    cr_assert(told.blocks & COMPONENT_BIT(COMPONENT_CUBLAS));
}

Test(toolkit, gcc_beyond_the_headers_limit_fails_with_one_that_fits) {
    farm_compiler(CUDA_12, 12090, 11);
    Told told = farm_only(STATUS_FAIL, "toolkit.host_compiler");
    assert_contains(told.summary, "accepts gcc up to 11, but would use gcc 12");
    assert_contains(told.fix, "$ sudo apt-get install g++-11\n$ export NVCC_APPEND_FLAGS='-ccbin g++-11'");
    sandbox_script("usr/bin/g++-10", "");
    assert_lacks(farm_finding("toolkit.host_compiler").fix, "apt-get");
    farm_set_text("NVCC_APPEND_FLAGS", "-ccbin g++-10");
    assert_healthy();
    farm_set_text("NVCC_APPEND_FLAGS", "-allow-unsupported-compiler");
    assert_healthy();
}

Test(toolkit, the_compiler_is_the_one_that_nvcc_would_use) {
    farm_compiler(CUDA_12, 12090, 11);
    sandbox_link(CUDA_12 "/bin/gcc", sandbox_script("usr/bin/gcc-11", ""));
    farm_set("PATH", "usr/bin:usr/local/cuda/bin");
    assert_healthy();
    farm_set_text("NVCC_CCBIN", sandbox_script("usr/bin/clang-15", ""));
    assert_contains(farm_only(STATUS_FAIL, "toolkit.host_compiler").summary, "accepts clang up to 14");
    farm_set_text("NVCC_CCBIN", "g++-9");
    assert_contains(farm_only(STATUS_FAIL, "toolkit.host_compiler").fix, "$ unset NVCC_CCBIN");
}

Test(toolkit, a_plain_gcc_behind_ccache_is_dated_by_its_folder) {
    farm_remove("usr/bin/gcc");
    cr_assert_eq(farm_finding("toolkit.host_compiler").status, STATUS_SKIP);
    sandbox_script("usr/bin/gcc", "");
    sandbox_link("usr/lib/ccache/gcc", sandbox_script("usr/bin/ccache", ""));
    farm_set("PATH", "usr/lib/ccache:usr/local/cuda/bin:usr/bin");
    assert_healthy();
    sandbox_write("usr/lib/gcc/x86_64-pc-linux-gnu/15.2.1/crtbegin.o", "");
    sandbox_write("usr/lib/gcc/x86_64-pc-linux-gnu/14.3.0/crtbegin.o", "");
    assert_healthy();
    sandbox_script("usr/bin/gcc-14", "");
    assert_contains(farm_only(STATUS_FAIL, "toolkit.host_compiler").summary, "gcc 15.2.1");
}

Test(toolkit, the_real_header_gives_the_limits) {
    farm_set_text("PATH", arena_copy_n(test_arena(), real_nvcc(), strlen(real_nvcc()) - strlen("/nvcc")));
    const Toolkit *toolkit = farm_inventory()->chosen[COMPONENT_NVCC].toolkit;
    cr_assert_not_null(toolkit);
    // Without conda, the build's nvcc is 13.0.
    bool is_13 = toolkit->version.part[0] == 13;
    cr_assert_str_eq(toolkit->version.text, is_13 ? "13.0" : "12.9");
    cr_assert_eq(toolkit->newest_gcc, is_13 ? 15 : 14);
    cr_assert_eq(toolkit->newest_clang, is_13 ? 20 : 19);
}

Test(toolkit, a_header_with_windows_line_ends_gives_its_limit) {
    sandbox_write(CUDA_12 "/include/crt/host_config.h",
                  "#if __GNUC__ > 11\r\n\r\n#error too new\r\n#endif\r\n");
    assert_contains(farm_only(STATUS_FAIL, "toolkit.host_compiler").summary, "up to 11");
}

Test(toolkit, the_distributions_nvcc_hides_a_newly_installed_toolkit) {
    farm_compiler("usr", 11050, 12);
    farm_set("PATH", "usr/bin:usr/local/cuda/bin");
    Told told = farm_only(STATUS_WARN, "toolkit.nvcc.shadowed");
    assert_contains(told.summary, "the distribution's 11.5");
    assert_contains(told.fix, "cuda-12.9/bin:\"$PATH\"");
    farm_compiler("usr", 11050, 11);
    farm_only(STATUS_FAIL, "toolkit.nvcc.shadowed");
    farm_set("PATH", "usr/local/cuda/bin:usr/bin");
    assert_healthy();
}

Test(toolkit, an_nvcc_off_the_path_is_pointed_to) {
    farm_set("PATH", "usr/bin");
    assert_healthy();
    assert_contains(farm_finding("toolkit.nvcc.found").fix, "cuda-12.9/bin:\"$PATH\"");
}

Test(toolkit, cublas_without_cublaslt) {
    farm_remove(LIB_12 "/libcublasLt");
    Told told = farm_only(STATUS_FAIL, "toolkit.dependency");
    assert_contains(told.summary, "libcublas.so.12 needs libcublasLt.so.12");
}

Test(toolkit, cublas_with_another_installs_cublaslt) {
    farm_toolkit(REAL_CUDA_11, "usr/local/cuda-11.8", 15);
    sandbox_library("old/libcublasLt.so.11", "libcublasLt.so.11", "int cublasLtCreate;", NULL);
    farm_set("LD_LIBRARY_PATH", "old:usr/local/cuda-11.8/lib64:" LIB_12);
    farm_remove(LIB_12 "/libcudnn");
    Told told = farm_only(STATUS_FAIL, "toolkit.mixed");
    assert_contains(told.summary, "old/libcublasLt.so.11 (first in LD_LIBRARY_PATH)");
    assert_contains(told.summary, "lacks the symbol cublasLt");
    assert_lacks(strstr(told.fix, "$ export LD_LIBRARY_PATH="), "/old");
}

Test(toolkit, two_builds_that_still_link_only_warn) {
    const char *provider = sandbox_library(LIB_12 "/libcublasLt.so.12.1.3.1", "libcublasLt.so.12", "", NULL);
    sandbox_library(LIB_12 "/libcublas.so.12.4.5.8", "libcublas.so.12", "", provider);
    sandbox_link(LIB_12 "/libcublasLt.so.12", "libcublasLt.so.12.1.3.1");
    sandbox_link(LIB_12 "/libcublas.so.12", "libcublas.so.12.4.5.8");
    cr_assert_eq(farm_only(STATUS_WARN, "toolkit.mixed").blocks, 0);
}

Test(toolkit, the_wheels_cusparse_gets_an_older_nvjitlink) {
    farm_wheels();
    farm_set("VIRTUAL_ENV", "venv");
    const char *linker = sandbox_library(SITE "/nvidia/nvjitlink/lib/libnvJitLink.so.12",
                                         "libnvJitLink.so.12", "void __nvJitLinkAddData_12_4(void) {}", NULL);
    sandbox_library(SITE "/nvidia/cusparse/lib/libcusparse.so.12", "libcusparse.so.12",
                    "void __nvJitLinkAddData_12_4(void); void use(void) { __nvJitLinkAddData_12_4(); }",
                    linker);
    assert_healthy();
    sandbox_library(LIB_12 "/libnvJitLink.so.12", "libnvJitLink.so.12",
                    "void __nvJitLinkAddData_12_1(void) {}", NULL);
    assert_contains(farm_only(STATUS_WARN, "toolkit.mixed").summary, "__nvJitLinkAddData_12_4");

    farm_remove(LIB_12 "/libnvJitLink");
    farm_remove(SITE "/nvidia/nvjitlink/lib/libnvJitLink");
    farm_set("LD_LIBRARY_PATH", NULL);
    assert_contains(farm_only(STATUS_WARN, "toolkit.dependency").fix, "pip install nvidia-nvjitlink-cu12");
}

Test(toolkit, a_file_that_several_libraries_miss_is_one_finding) {
    const char *gone = sandbox_library("build/libshared.so.1", "libshared.so.1", "", NULL);
    farm_remove(LIB_12 "/libcudart");
    farm_remove(LIB_12 "/libcublas.");
    sandbox_library(LIB_12 "/libcudart.so.12", "libcudart.so.12", "", gone);
    sandbox_library(LIB_12 "/libcublas.so.12", "libcublas.so.12", "", gone);
    Run run = farm_doctor();
    cr_assert_str_eq(run_ids(&run, "FAIL"), "toolkit.dependency");
    assert_contains(run_field(&run, "toolkit.dependency", "summary"), "needs libshared.so.1");
}

Test(toolkit, nvrtc_needs_the_builtins_of_its_own_release) {
    farm_remove(LIB_12 "/libnvrtc-builtins");
    farm_link(REAL_CUDA_13, "libnvrtc-builtins", LIB_12);
    Told told = farm_only(STATUS_FAIL, "toolkit.dependency");
    assert_contains(told.summary, "needs libnvrtc-builtins.so.12.9");
    cr_assert_eq(told.blocks, COMPONENT_BIT(COMPONENT_NVRTC));
    farm_link(REAL_CUDA_12, "libnvrtc-builtins", SYSTEM_LIB);
    assert_healthy();
}

Test(toolkit, a_newer_c_library_clashes_with_the_headers_until_the_fix_is_run) {
    static const char GLIBC[] = "usr/include/bits/mathcalls.h";
    sandbox_write(CUDA_12 "/include/crt/math_functions.h", "extern double cospi(double x) NOTHROW;\n"
                                                           "extern double rsqrt(double x);\n");
    sandbox_write(GLIBC, "__MATHCALL (cospi,, (_Mdouble_ __x));\n");
    assert_healthy();
    sandbox_write(GLIBC, "__MATHCALL (cospi,, (_Mdouble_ __x));\n__MATHCALL (rsqrt,, (_Mdouble_ __x));\n");
    Told told = farm_only(STATUS_WARN, "toolkit.host_compiler");
    assert_contains(told.summary, "disagree about rsqrt.");

    farm_set_text("NVCC_CCBIN", sandbox_script("conda/bin/gcc", ""));
    assert_healthy();
    farm_set_text("NVCC_CCBIN", NULL);
    Run mended = run_program((const char *[]){"/bin/sh", "-c", strstr(told.fix, "sed "), NULL});
    assert_exit(mended, 0);
    assert_healthy();
}
