// Shared libraries, under the names whose versions and needs are read in different ways.
#include "fuzz/readers/readers.h"

#include "install/elf.h"
#include "install/ld_cache.h"

#include <stdio.h>

static void read_as_library(const Input *input, const char *name) {
    const char *path = input_file(input, name, input->bytes, input->size);
    Loader *loader = loader_open(input->arena, input->folder, &(Environment){0});
    const Library *library = loader_read(loader, path);
    PROMISE(library && library->soname && library->detail && library->size == input->size);
    Dependencies loaded = {0};
    Dependency itself = {.name = name, .found = {.library = library}};
    loader_add(loader, itself, &loaded);
    loader_check_import(loader, library, &itself);
    remove(path);
}

void fuzz_elf(const Input *input) {
    static const char *const names[] = {"libcudnn.so.9", "libcudnn_ops.so.9", "libcudnn_ops_infer.so.8",
                                        "libcudart.so.12", "libcuda.so.1"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        read_as_library(input, names[i]);
    Elf elf;
    elf_open(input->arena, input_file(input, "any", input->bytes, input->size), "x86_64", &elf);
    elf_constants(&elf, "sm_");
    elf_close(&elf);
    ld_cache_parse(input->arena, input->bytes, input->size, "x86_64");
}
