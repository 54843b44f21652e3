#include "windows_host/furnish.h"

#include "base/version.h"
#include "support/real.h"
#include "support/sandbox.h"
#include "support/wine.h"

#include <string.h>

static bool is_under_wine;

void furnish_under_wine(void) {
    is_under_wine = true;
}

static const char *in_sandbox(const char *path) {
    return arena_replace(test_arena(), path + strlen("C:\\"), "\\", "/");
}

const char *furnished(const char *path) {
    return is_under_wine ? path : sandbox_path(in_sandbox(path));
}

static const char *joined(const char *folder, const char *name) {
    return arena_format(test_arena(), "%s\\%s", folder, name);
}

static void put_bytes(const char *path, const void *content, size_t size) {
    if (is_under_wine)
        wine_write_bytes(path, content, size);
    else
        sandbox_write_bytes(in_sandbox(path), content, size);
}

void put_text(const char *folder, const char *name, const char *content) {
    put_bytes(joined(folder, name), content, strlen(content));
}

void put_dll(const char *folder, const char *name, MadeUpPe dll) {
    const char *path = joined(folder, name);
    size_t size = 0;
    dll.own_name = strrchr(path, '\\') + 1;
    const unsigned char *bytes = pe_bytes(dll, &size);
    put_bytes(path, bytes, size);
}

void put_dlls(const char *folder, const char *names) {
    Strings each = strings_split(test_arena(), names, ' ');
    LIST_EACH (const char *, name, &each)
        put_dll(folder, *name, (MadeUpPe){0});
}

void put_program(const char *folder, const char *name) {
    if (is_under_wine)
        wine_link(joined(folder, name), real_windows_program(WINE_TEST_PROGRAM("stand_in")));
    else
        put_text(folder, name, "");
}

const char *put_toolkit(const char *release, const char *msc_test) {
    Arena *arena = test_arena();
    Version version = version_parse(release);
    const char *folder = arena_format(arena, TOOLKITS "%s", release);
    put_text(folder, "version.txt", arena_format(arena, "CUDA Version %s.130\r\n", release));
    put_text(
        folder, "include\\cuda_runtime_api.h",
        arena_format(arena, "#define CUDART_VERSION %d\n", version.part[0] * 1000 + version.part[1] * 10));
    put_text(folder, "include\\crt\\host_config.h", msc_test);
    put_program(folder, "bin\\nvcc.exe");
    if (is_under_wine)
        wine_set("STAND_IN_CUDA", release);
    if (version.part[0] < 11)
        put_dlls(joined(folder, "bin"),
                 arena_replace(
                     arena, "cudart64_@.dll cublas64_@.dll cufft64_@.dll cusolver64_@.dll cusparse64_@.dll",
                     "@", arena_replace(arena, release, ".", "")));
    return folder;
}

const char *put_visual_studio(const char *folder, const char *tools) {
    const char *bin = arena_format(test_arena(), "%s\\VC\\Tools\\MSVC\\%s\\bin\\Hostx64\\x64", folder, tools);
    put_program(bin, "cl.exe");
    return bin;
}

const char *put_python(const char *folder, const char *digits) {
    put_program(folder, "python.exe");
    put_dlls(folder, arena_format(test_arena(), "python%s.dll", digits));
    return joined(folder, "Lib\\site-packages");
}

void put_package(const char *site, const char *package, const char *metadata) {
    put_text(site, arena_format(test_arena(), "%s.dist-info\\METADATA", package), metadata);
}

void put_tensorflow(const char *site, const char *package, const char *info) {
    put_package(site, package, "");
    put_text(site, "tensorflow\\python\\platform\\build_info.py", info);
}
