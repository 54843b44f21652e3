#include "windows_installs/rig.h"

#include "install/library_name.h"
#include "nv/cublas.h"
#include "nv/cudnn.h"
#include "nv/runtime.h"
#include "os/path.h"

#include <sys/stat.h>

#define NAME(function) " " #function

Rig rig;

void rig_start(void) {
    rig = (Rig){.request = {.environment.as_windows = true}};
    rig.request.root = path_parent(test_arena(), sandbox_path("registry"));
    for (Component component = 0; component < COMPONENT_COUNT; component++)
        rig.evidence.probes[component] =
            (Probe){.state = component < COMPONENT_RUNTIME ? PROBE_NOT_RUN : PROBE_OK,
                    .call = "",
                    .detail = "",
                    .output = ""};
}

void rig_start_under_wine(void) {
    rig = (Rig){.under_wine = true};
}

const char *at(const char *path) {
    if (!rig.under_wine)
        return path_join(test_arena(), rig.request.root, path);
    return arena_replace(test_arena(), text_starts_with(path, "D:") ? path : TEXT("C:/%s", path), "/", "\\");
}

const char *put_text(const char *path, const char *text) {
    return rig.under_wine ? wine_write(at(path), text) : sandbox_write(path, text);
}

const char *put_pe(const char *path, MadeUpPe made_up) {
    size_t size = 0;
    if (!made_up.own_name && !made_up.is_program)
        made_up.own_name = path_name(path);
    const unsigned char *bytes = pe_bytes(made_up, &size);
    const char *file =
        rig.under_wine ? wine_write_bytes(at(path), bytes, size) : sandbox_write_bytes(path, bytes, size);
    cr_assert_eq(chmod(file, 0755), 0);
    return file;
}

void set(const char *name, const char *value) {
    environment_set(test_arena(), &rig.request.environment, name,
                    value ? arena_replace(test_arena(), value, "~", rig.request.root) : NULL);
}

// The list of exports, with one of them told what to do.
static const char *doing(const char *exports, const char *function, const char *how, int number) {
    return arena_replace(test_arena(), exports, function, TEXT("%s%s=%d", function, how, number));
}

static const char *dll(const char *name, const char *version) {
    return library_file_name(test_arena(), &platform_windows, name, version);
}

void put_cuda_libraries(const char *folder, const char *release) {
    Version version = version_parse(release);
    int major = version.part[0], number = major * 1000 + version.part[1] * 10;
    const char *own = major > 10 ? TEXT("%d", major) : release, *lt = dll("cublasLt", own);
    const char *cublas = TEXT("6.14.11.%d%d1", major, version.part[1]);
    put_pe(TEXT("%s/%s", folder, dll("cudart", major == 11 ? "11.0" : own)),
           (MadeUpPe){.exports = doing("cudaDeviceReset" RUNTIME_FUNCTIONS(NAME), "cudaRuntimeGetVersion",
                                       "(*)", number),
                      .version = TEXT("6.14.11.%d", number)});
    put_pe(TEXT("%s/%s", folder, dll("cublas", own)),
           (MadeUpPe){.exports =
                          doing("cublasSgemm_v2" CUBLAS_FUNCTIONS(NAME), "cublasGetProperty", "(,*)", major),
                      .imports = major > 10 ? TEXT("KERNEL32.dll %s:cublasLtMatmul", lt) : NULL,
                      .version = cublas});
    if (major > 10)
        put_pe(TEXT("%s/%s", folder, lt),
               (MadeUpPe){.exports = "cublasLtGetVersion" CUBLAS_LT_FUNCTIONS(NAME), .version = cublas});
}

void put_toolkit(const char *folder, const char *release) {
    Version version = version_parse(release);
    put_cuda_libraries(TEXT("%s/bin%s", folder, version.part[0] >= 13 ? "/x64" : ""), release);
    put_pe(TEXT("%s/bin/nvcc.exe", folder), (MadeUpPe){.is_program = true});
    put_text(TEXT("%s/include/cuda_runtime_api.h", folder),
             TEXT("#define CUDART_VERSION  %d\r\n", version.part[0] * 1000 + version.part[1] * 10));
}

static void put_part(const char *folder, const char *part, Version version, int cuda_major) {
    const char *base = version.part[0] == 8 ? "cudnn_ops_infer" : "cudnn_graph",
               *major = TEXT("%d", version.part[0]);
    const char *shared = TEXT("shared_%d_%d", version.part[0], version.part[1]);
    MadeUpPe made_up = {.imports = TEXT("%s:%s KERNEL32.dll", dll(base, major), shared),
                        .constants = "zlibwapi.dll"};
    if (text_equal(part, base)) {
        made_up.imports = NULL;
        made_up.exports = TEXT("%s %s_version=%d", shared, base,
                               version.part[0] << 16 | version.part[1] << 8 | version.part[2]);
    }
    if (text_equal(part, "cudnn_graph"))
        made_up.constants = "cudnn_heuristic64_9.dll cudnn_engines_runtime_compiled64_9.dll "
                            "cudnn_engines_precompiled64_9.dll";
    else if (!text_equal(part, "cudnn_heuristic"))
        made_up.version = TEXT("%s.1", version.text);
    if (text_equal(part, "cudnn_ops_infer") || text_equal(part, "cudnn_engines_precompiled"))
        made_up.constants = TEXT("cublasLt64_%d.dll", cuda_major);
    if (text_equal(part, "cudnn_cnn_infer") && version.part[1] <= 4)
        made_up.imports = TEXT("%s zlibwapi.dll:inflate", made_up.imports);
    else if (text_equal(part, "cudnn_cnn_infer") && version.part[1] <= 8)
        made_up.delayed = "zlibwapi.dll:inflate";
    put_pe(TEXT("%s/%s", folder, dll(part, major)), made_up);
}

void put_cudnn(const char *folder, const char *version, int cuda_major) {
    Version own = version_parse(version);
    int major = own.part[0];
    Strings parts =
        strings_split(test_arena(),
                      major == 9 ? "graph ops cnn adv heuristic engines_precompiled engines_runtime_compiled"
                      : major == 8 ? "ops_infer ops_train cnn_infer cnn_train adv_infer adv_train"
                                   : "",
                      ' ');
    Strings opened = {0};
    for (size_t i = 0; i < parts.count; i++) {
        put_part(folder, TEXT("cudnn_%s", parts.items[i]), own, cuda_major);
        if (major == 8 || i < 4)
            strings_add(test_arena(), &opened, TEXT("cudnn_%s64_%d.dll", parts.items[i], major));
    }
    const char *exports = doing("cudnnGetProperty" CUDNN_FUNCTIONS(NAME), "cudnnGetVersion", "()",
                                major * (major == 9 ? 10000 : 1000) + own.part[1] * 100 + own.part[2]);
    put_pe(TEXT("%s/cudnn64_%d.dll", folder, major),
           (MadeUpPe){.exports = doing(exports, "cudnnGetCudartVersion", "()", cuda_major * 1000),
                      .constants = strings_join(test_arena(), &opened, " "),
                      .version = major < 8 ? "6.14.11.9000" : TEXT("%s.1", version)});
}

void put_cudnn_header(const char *folder, const char *version) {
    Version own = version_parse(version);
    put_text(TEXT("%s/cudnn.h", folder),
             TEXT("#define CUDNN_MAJOR %d\r\n#define CUDNN_MINOR %d\r\n#define CUDNN_PATCHLEVEL %d\r\n",
                  own.part[0], own.part[1], own.part[2]));
}

void put_installed_cudnn(const char *version, const char *cuda) {
    Version own = version_parse(version);
    const char *home = TEXT(CUDNN "v%d.%d", own.part[0], own.part[1]);
    put_cudnn(TEXT("%s/bin/%s%s", home, cuda, own.part[1] > 20 ? "/x64" : ""), version,
              version_parse(cuda).part[0]);
    put_cudnn_header(TEXT("%s/include/%s", home, cuda), version);
    put_text(TEXT("%s/lib/%s/x64/cudnn.lib", home, cuda), "");
}

void put_healthy_machine(void) {
    put_toolkit(CUDA "v12.8", "12.8");
    put_cudnn(CUDA "v12.8/bin", "9.8.0", 12);
    put_cudnn_header(CUDA "v12.8/include", "9.8.0");
    set("CUDA_PATH", "~/" CUDA "v12.8");
    set("CUDA_PATH_V12_8", "~/" CUDA "v12.8");
    set("Path", "~/" CUDA "v12.8/bin;~/" CUDA "v12.8/libnvvp;~/Windows/System32");
}

void put_crowded_machine(void) {
    static const char *const toolkits[] = {"12.6", "12.8", "12.9", "13.0", "13.1"};
    static const char *const cudnns[][3] = {{"9.8.0", "11.8", "12.8"},
                                            {"9.9.0", "11.8", "12.9"},
                                            {"9.14.0", "12.9", "13.0"},
                                            {"9.17.0", "12.9", "13.1"}};
    for (size_t i = 0; i < COUNT_OF(toolkits); i++)
        put_toolkit(TEXT(CUDA "v%s", toolkits[i]), toolkits[i]);
    put_cudnn(CUDA "v12.6/bin", "8.9.7", 12);
    put_cudnn_header(CUDA "v12.6/include", "8.9.7");
    for (size_t i = 0; i < 2 * COUNT_OF(cudnns); i++)
        put_installed_cudnn(cudnns[i / 2][0], cudnns[i / 2][1 + i % 2]);
    put_cudnn(CUDNN "v9.11/bin/12.9", "9.11.0", 12);
}

const Inventory *take(void) {
    Error error;
    cr_assert(inventory_take(test_arena(), &rig.request, &rig.inventory, &error), "%s", error.text);
    rig.evidence.inventory = &rig.inventory;
    return &rig.inventory;
}

const char *chosen(Component component) {
    const char *path = take()->chosen[component].path;
    return path ? path : "";
}

void assert_for_windows(const char *text) {
    static const char *const unwanted[] = {
        "{", "sudo", ".so", "LD_", "export ", "ldconfig", "shell's profile", "uname", "$ setx"};
    for (size_t i = 0; i < COUNT_OF(unwanted); i++)
        assert_lacks(text, unwanted[i]);
}

const char *expect(const char *expected) {
    take();
    Findings findings = doctor_diagnose(test_arena(), &rig.evidence);
    Strings found = {0}, said = {0};
    LIST_EACH (const Finding, finding, &findings) {
        if (text_starts_with(finding->id, "driver") || text_starts_with(finding->message.key, "msvc"))
            continue;
        const char *fix = message_word(test_arena(), &finding->message, "fix");
        const char *text =
            TEXT("%s\n%s", message_word(test_arena(), &finding->message, "summary"), fix ? fix : "");
        assert_for_windows(text);
        if (finding->status < STATUS_WARN)
            continue;
        cr_assert(fix && *fix, "%s has no fix", finding->message.key);
        strings_add(test_arena(), &said, text);
        strings_add(test_arena(), &found, TEXT("%s %s", finding->id, status_name(finding->status)));
    }
    const char *all = strings_join(test_arena(), &found, ", "),
               *wording = strings_join(test_arena(), &said, "\n");
    cr_assert(text_equal(all, expected), "%s, not %s:\n%s", all, expected, wording);
    return wording;
}
