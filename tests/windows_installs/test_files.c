// DLLs that are missing, unusable, or from another install.
#include "windows_installs/rig.h"

#include <unistd.h>

#define BIN CUDA "v12.8/bin/"

static void start(void) {
    rig_start();
    put_healthy_machine();
}

TestSuite(files, .init = start);

static void use_cudnn_8(const char *version) {
    put_cudnn("cudnn8/bin", version, 12);
    rig.request.cudnn = version;
}

Test(files, a_missing_part_is_named) {
    use_cudnn_8("8.9.7");
    expect("");
    unlink(at("cudnn8/bin/cudnn_ops_train64_8.dll"));
    const char *said = expect("cudnn.parts FAIL");
    assert_contains(said, "lacks cudnn_ops_train64_8.dll");
    assert_contains(said, "copy in all the DLLs");
}

Test(files, zlib_is_needed_only_where_it_is_imported) {
    use_cudnn_8("8.4.1");
    rig.evidence.probes[COMPONENT_CUDNN].state = PROBE_CRASHED;
    assert_contains(expect("cudnn.zlib FAIL"), "cudnn_cnn_infer64_8.dll needs zlibwapi.dll");
    // This one loads, and would stop at its first convolution.
    use_cudnn_8("8.6.0");
    rig.evidence.probes[COMPONENT_CUDNN].state = PROBE_OK;
    expect("cudnn.zlib FAIL");
    put_pe("Windows/System32/zlibwapi.dll", (MadeUpPe){.is_32_bit = true});
    assert_contains(expect("cudnn.zlib FAIL"), "zlibwapi.dll has that name, but is built for 32-bit x86");
    put_pe(BIN "zlibwapi.dll", (MadeUpPe){.exports = "inflate"});
    expect("");
    use_cudnn_8("8.4.1");
    put_pe(BIN "zlibwapi.dll", (MadeUpPe){.exports = "deflate"});
    assert_contains(expect("cudnn.dependency FAIL"), "needs inflate from");
}

Test(files, parts_from_another_install_are_traced_to_it) {
    put_pe("app/cudnn64_9.dll",
           (MadeUpPe){.constants = "cudnn_graph64_9.dll cudnn_ops64_9.dll", .version = "9.1.0.70"});
    set("PATH", "~/app;~/" BIN);
    assert_contains(expect("cudnn.parts FAIL"), TEXT("another build's from %s", at(CUDA "v12.8/bin")));

    set("PATH", "~/stray;~/" BIN);
    put_pe("stray/cudnn_cnn64_9.dll", (MadeUpPe){.version = "9.1.0.70"});
    assert_contains(expect("cudnn.mixed FAIL"),
                    TEXT("$ $env:PATH = ($env:PATH -split ';' -ne '%s') -join ';'", at("stray")));
    rig.request.windows_shell = "cmd";
    assert_contains(expect("cudnn.mixed FAIL"), TEXT("$ set \"PATH=%%PATH:%s;=%%\"", at("stray")));
}

Test(files, a_copy_in_system32_hides_the_installed_one) {
    put_cudnn("Windows/System32", "9.1.0", 12);
    const char *said = expect("cudnn.shadowed WARN");
    assert_contains(said, "which Windows searches before PATH");
    assert_lacks(said, "$env:PATH");
}

Test(files, a_part_of_another_build_is_named) {
    put_pe(BIN "cudnn_cnn64_9.dll", (MadeUpPe){.version = "9.1.0.70"});
    assert_contains(expect("cudnn.mixed FAIL"), "cudnn_cnn64_9.dll is from 9.1.0");
    put_pe(BIN "cudnn_cnn64_9.dll", (MadeUpPe){.imports = "cudnn_graph64_9.dll:shared_9_1"});
    assert_contains(expect("cudnn.mixed FAIL"), "The symbol is shared_9_1");
}

Test(files, a_cudnn_for_another_cuda_names_the_cublas_that_it_lacks) {
    put_cudnn(BIN, "9.8.0", 11);
    assert_contains(expect("cudnn.cuda_major FAIL"), "It needs cublasLt64_11.dll");
}

Test(files, an_unusable_dll_is_told_apart) {
    const char *file = put_pe(BIN "cublasLt64_12.dll", (MadeUpPe){.is_32_bit = true});
    assert_contains(expect("cublas.file FAIL"), "is built for 32-bit x86");
    cr_assert_eq(truncate(file, 5000), 0);
    assert_contains(expect("cublas.file FAIL"), "5000 of its 8192 bytes");
    put_text(BIN "cublasLt64_12.dll", "<html>");
    assert_contains(expect("cublas.file FAIL"), "is not a DLL");
    put_pe(BIN "cublasLt64_12.dll", (MadeUpPe){.own_name = "cublasLt64_11.dll"});
    assert_contains(expect("cublas.file FAIL"), "is really cublasLt64_11.dll");
    put_pe(BIN "cublasLt64_12.dll", (MadeUpPe){0});
    assert_contains(expect("toolkit.mixed FAIL"), "lacks the symbol cublasLtMatmul");
}

Test(files, the_visual_cpp_runtime_can_be_missing_but_windows_own_dlls_cannot) {
    put_pe(BIN "cudart64_12.dll",
           (MadeUpPe){
               .imports =
                   "api-ms-win-core-heap-l1-1-0.dll ext-ms-win-x.dll ADVAPI32.dll vcruntime140_1.dll:handler",
               .delayed = "optional.dll"});
    rig.evidence.probes[COMPONENT_RUNTIME].state = PROBE_LOAD_FAILED;
    const char *said = expect("toolkit.dependency FAIL");
    assert_contains(said, "needs vcruntime140_1.dll");
    assert_contains(said, "vc_redist.x64.exe");
    put_pe("Windows/System32/vcruntime140_1.dll", (MadeUpPe){.imports = "private.dll"});
    assert_contains(expect("toolkit.mixed FAIL"), "vc_redist.x64.exe");
    put_pe("Windows/System32/vcruntime140_1.dll", (MadeUpPe){.imports = "private.dll", .exports = "handler"});
    rig.evidence.probes[COMPONENT_RUNTIME].state = PROBE_OK;
    expect("");
}

Test(files, the_current_folder_is_reported_and_not_used) {
    put_cudnn("project", "9.8.0", 12);
    rig.request.current_folder = at("project");
    expect("");
    put_cudnn("project", "9.1.0", 12);
    assert_contains(expect("env.current_folder WARN"), "has a cudnn64_9.dll of its own");
    cr_assert_str_eq(chosen(COMPONENT_CUDNN), at(BIN "cudnn64_9.dll"));
}
