#include "support/wine_driver.h"

#include "base/version.h"
#include "os/file.h"
#include "os/path.h"
#include "support/real.h"
#include "support/sandbox.h"
#include "support/wine.h"

#include <criterion/criterion.h>
#include <string.h>

#define PROFILES WINE_BUILD_FOLDER "/sim/profiles/"
#define SYSTEM PROFILES "default/Windows/System32/"

// 560.94 is x.x.15.6094, as a file's version and as its product's.
static void install_as(const char *name, Version driver) {
    size_t size = 0;
    const char *original = real_windows_program(arena_format(test_arena(), SYSTEM "%s", name));
    char *bytes = os_file_read(test_arena(), original, 16 * MIB, &size, NULL);
    char *fixed_info = memmem(bytes, size, "\xbd\x04\xef\xfe\0\0\1\0", 8);
    cr_assert_not_null(fixed_info, "%s has no version resource", name);
    unsigned digits = (unsigned)(driver.part[0] * 100 + driver.part[1]);
    uint32_t last_two = (10 + digits / 10000) << 16 | digits % 10000;
    memcpy(fixed_info + 12, &last_two, sizeof last_two);
    memcpy(fixed_info + 20, &last_two, sizeof last_two);
    wine_write_bytes(arena_format(test_arena(), "C:\\Windows\\System32\\%s", name), bytes, size);
}

void wine_install_driver(const char *card, const char *version, const char *cuda) {
    install_as("nvcuda.dll", version_parse(version));
    install_as("nvml.dll", version_parse(version));
    wine_link("C:\\Windows\\System32\\gpuvet_sim.dll", SYSTEM "gpuvet_sim.dll");
    wine_set("GPUVET_SIM_CARD", card);
    wine_set("GPUVET_SIM_DRIVER", arena_format(test_arena(), "%s,%s", version, cuda));
}

void wine_install_libraries(const char *folder, const char *cuda) {
    wine_path(arena_format(test_arena(), "%s\\", folder));
    const char *from =
        arena_format(test_arena(), PROFILES "%s/Program Files/NVIDIA GPU Computing Toolkit/CUDA/v%s/%s",
                     text_equal(cuda, "11.8") ? "cuda11" : "two-toolkits", cuda,
                     text_equal(cuda, "13.0") ? "bin/x64" : "bin");
    Strings names = {0};
    cr_assert(os_folder_list(test_arena(), from, &names, NULL), "there is no %s", from);
    LIST_EACH (const char *, name, &names)
        wine_link(arena_format(test_arena(), "%s\\%s", folder, *name), path_join(test_arena(), from, *name));
}
