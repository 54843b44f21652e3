// What is found, and which copy wins.
#include "install/pairing.h"
#include "windows_installs/rig.h"

TestSuite(places, .init = rig_start);

static const char *toolkit_versions(void) {
    Strings versions = {0};
    const Inventory *inventory = take();
    LIST_EACH (const Toolkit, toolkit, &inventory->toolkits)
        strings_add(test_arena(), &versions, toolkit->version.text);
    return strings_join(test_arena(), &versions, " ");
}

Test(places, toolkits_are_found_on_any_drive) {
    put_toolkit(CUDA "v8.0", "8.0");
    put_toolkit("D:/registered", "10.1");
    put_toolkit("D:/named", "11.8");
    put_toolkit("D:/CUDA/v13.0", "13.0");
    put_toolkit("D:/CUDA/v12.4", "12.4");
    cr_assert_str_eq(toolkit_versions(), "8.0");
    put_text("registry", "[HKLM\\SOFTWARE\\NVIDIA Corporation\\GPU Computing "
                         "Toolkit\\CUDA\\v10.1]\nInstallDir={root}/D:/registered\n");
    set("CUDA_PATH_V11_8", "~/D:/named");
    set("PATH", "~/D:/CUDA/v13.0/bin;~/D:/CUDA/v13.0/bin/x64");
    cr_assert_str_eq(toolkit_versions(), "13.0 12.4 11.8 10.1 8.0");
    cr_assert_str_eq(chosen(COMPONENT_RUNTIME), at("D:/CUDA/v13.0/bin/x64/cudart64_13.dll"));
    expect("");
}

Test(places, a_healthy_machine_with_the_usual_clutter_gets_no_warning) {
    put_healthy_machine();
    put_pe("NVIDIA Corporation/PhysX/Common/cudart64_65.dll", (MadeUpPe){0});
    put_pe(CUDA "v12.8/bin/cudart32_12.dll", (MadeUpPe){.is_32_bit = true});
    put_cuda_libraries("Ollama", "11.3");
    put_text("Quoted Tool/tool.txt", "");
    set("CUDA_PATH_V11_2", "~/" CUDA "v11.2");
    set("CUDNN_PATH", "~/" CUDA "v12.8/include");
    set("PATH", "~/Ollama;~/NVIDIA Corporation/PhysX/Common;;.;%JAVA_HOME%/bin;\"~/Quoted "
                "Tool\";~/gone/bin;~/Barracuda/v1.2/bin;"
                "~/" CUDA "v12.8/bin/;~/" CUDA "v12.8/bin/x64;~/" CUDA
                "v12.8/extras/CUPTI/libx64;~/ProgramData/CUDA Samples/v12.8/bin/win64");
    put_text("registry", MACHINE_VARIABLES "expand:Path=%CUDA_PATH%/bin\nCUDA_PATH={root}/" CUDA "v12.8\n");
    expect("");
    cr_assert_str_eq(toolkit_versions(), "12.8 11.3");
    cr_assert_str_eq(chosen(COMPONENT_CUBLAS), at(CUDA "v12.8/bin/cublas64_12.dll"));
    assert_lacks(environment_get(&rig.inventory.worker_environment, "PATH"), ";.;");
}

Test(places, cudnn_is_found_in_each_layout) {
    static const char *const cases[][3] = {
        {"Users/u/Downloads/cudnn-9.0-windows10/cuda", "bin", "7.5.0"},
        {"cudnn-windows-x86_64-8.9.7.29_cuda12-archive", "bin", "8.9.7"},
        {"Users/u/Downloads/cudnn-9.19/cudnn-9.19-archive", "bin/x64", "9.19.0"}};
    set("USERPROFILE", "~/Users/u");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_cudnn(TEXT("%s/%s", cases[i][0], cases[i][1]), cases[i][2], 12);
        put_cudnn_header(TEXT("%s/include", cases[i][0]), cases[i][2]);
        const CudnnInstall *cudnn = take()->cudnns.items;
        cr_assert(rig.inventory.cudnns.count == i + 1 && cudnn_is_whole(cudnn) && cudnn_has_headers(cudnn),
                  "%zu", i);
        cr_assert_str_eq(cudnn->version.text, cases[i][2]);
        cr_assert_str_eq(cudnn->front->origin.prefix, at(cases[i][0]));
    }
    put_installed_cudnn("9.24.0", "12.9");
    put_installed_cudnn("9.24.0", "13.3");
    put_toolkit(CUDA "v13.0", "13.0");
    rig.request.cudnn = at(CUDNN "v9.24");
    cr_assert_str_eq(take()->cudnn->folder, at(CUDNN "v9.24/bin/13.3/x64"));
    cr_assert_str_eq(rig.inventory.cudnn_include_folder, at(CUDNN "v9.24/include/13.3"));
}

Test(places, an_active_environment_outranks_path) {
    put_healthy_machine();
    put_text("conda/conda-meta/history", "");
    put_cuda_libraries("conda/Library/bin", "11.8");
    put_cudnn("conda/Library/bin", "8.9.7", 11);
    put_text("Users/u/.conda/environments.txt", TEXT("%s\r\n", at("conda")));
    set("USERPROFILE", "~/Users/u");
    cr_assert_str_eq(toolkit_versions(), "12.8 11.8");
    set("CONDA_PREFIX", "~/conda");
    expect("");
    cr_assert_str_eq(chosen(COMPONENT_CUDNN), at("conda/Library/bin/cudnn64_8.dll"));
    cr_assert_eq(rig.inventory.cudnn->front->origin.kind, ORIGIN_CONDA);
}

Test(places, a_program_and_python_search_differently) {
    static const char *const folders[] = {"path", "Windows/System32", "added", "python", "module"};
    set("PATH", "~/path");
    Strings added = {0};
    strings_add(test_arena(), &added, at("added"));
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        put_pe(TEXT("%s/x.dll", folders[i]), (MadeUpPe){0});
        Loader *native = take()->loader, *python = loader_for_python(native, at("python/python.exe"), added);
        const Library *found = loader_find(python, "x.dll", &(Library){.folder = at("module")}).library;
        cr_assert(text_equal(found ? found->folder : NULL, i ? at(folders[i]) : NULL), "%s", folders[i]);
        cr_assert_str_eq(loader_find(native, "x.dll", NULL).library->folder, at(folders[i > 0]));
    }
}

Test(places, the_driver_tells_its_version_and_an_old_nvml_is_found) {
    put_pe("Windows/System32/nvcuda.dll",
           (MadeUpPe){.own_name = "nvcuda_loader.dll", .version = "32.0.15.6094"});
    put_pe("Program Files/NVIDIA Corporation/NVSMI/nvml.dll", (MadeUpPe){.version = "8.17.14.1106"});
    cr_assert_str_eq(take()->chosen[COMPONENT_DRIVER].version.text, "560.94");
    cr_assert_eq(rig.inventory.chosen[COMPONENT_DRIVER].library->health, FILE_SOUND);
    cr_assert_str_eq(rig.inventory.chosen[COMPONENT_NVML].version.text, "411.06");
}

Test(places, each_toolkit_of_the_crowded_machine_gets_its_cudnn) {
    static const char *const cases[][2] = {{"12.6", CUDA "v12.6/bin"},
                                           {"12.8", CUDNN "v9.8/bin/12.8"},
                                           {"12.9", CUDNN "v9.17/bin/12.9"},
                                           {"13.0", CUDNN "v9.14/bin/13.0"},
                                           {"13.1", CUDNN "v9.17/bin/13.1"}};
    put_crowded_machine();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rig.request.toolkit = cases[i][0];
        expect("");
        cr_assert_str_eq(rig.inventory.cudnn->folder, at(cases[i][1]));
        cr_assert_eq(cudnn_for_toolkit(&rig.inventory, inventory_chosen_toolkit(&rig.inventory)),
                     rig.inventory.cudnn);
    }
}
