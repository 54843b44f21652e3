#include "doctor/repair.h"

#include "doctor/stack.h"
#include "facts/cudnn.h"
#include "facts/toolkit.h"
#include "install/library_name.h"
#include "install/pairing.h"
#include "os/path.h"
#include "words/quote.h"

#include <string.h>

enum {
    FIRST_UNSUFFIXED_WHEEL = 13, // from this CUDA on, only cuDNN's wheel has the major in its name
    FIRST_SPLIT_CONDA = 12,      // before this CUDA, conda had the whole toolkit in one package
};

typedef struct {
    const char *library; // a prefix of its name
    const char *wheel, *conda, *system;
} Packages;

static const Packages *packages_of(const char *name) {
    static const Packages table[] = {
        {"cudart", "nvidia-cuda-runtime", "cuda-cudart", "cuda-toolkit"},
        {"cublas", "nvidia-cublas", "libcublas", "libcublas"},
        {"cudnn", "nvidia-cudnn", "cudnn", "cudnn"},
        {"nvrtc", "nvidia-cuda-nvrtc", "cuda-nvrtc", "cuda-nvrtc"},
        {"nvJitLink", "nvidia-nvjitlink", "libnvjitlink", "libnvjitlink"},
        {"cufft", "nvidia-cufft", "libcufft", "libcufft"},
        {"curand", "nvidia-curand", "libcurand", "libcurand"},
        {"cusolver", "nvidia-cusolver", "libcusolver", "libcusolver"},
        {"cusparse", "nvidia-cusparse", "libcusparse", "libcusparse"},
        {"nvcc", NULL, "cuda-nvcc", "cuda-toolkit"},
    };
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (text_starts_with(name, table[i].library))
            return &table[i];
    return NULL;
}

static bool is_cudnn(const Packages *packages) {
    return packages && text_equal(packages->library, "cudnn");
}

static const char *wheel_name(Arena *arena, const Packages *packages, int cuda_major) {
    if (!cuda_major || (cuda_major >= FIRST_UNSUFFIXED_WHEEL && !is_cudnn(packages)))
        return packages->wheel;
    return arena_format(arena, "%s-cu%d", packages->wheel, cuda_major);
}

static const char *python_program(const Diagnosis *diagnosis) {
    const char *program = diagnosis->inventory->python.program;
    return program ? program : inventory_platform(diagnosis->inventory)->is_windows ? "python" : "python3";
}

// The requirement that gives the installed release again.
static const char *installed_wheel(const Diagnosis *diagnosis, const Library *library,
                                   const Packages *packages) {
    const char *name = text_ends_with(path_parent(diagnosis->arena, library->folder), "torch")
                           ? "torch"
                           : wheel_name(diagnosis->arena, packages, diagnosis_cuda(diagnosis).part[0]);
    const Distribution *installed = python_distribution(&diagnosis->inventory->python, name);
    return installed ? arena_format(diagnosis->arena, "%s==%s", name, installed->release) : name;
}

static const char *installed_conda_package(Arena *arena, const Origin *origin, const Packages *packages) {
    const char *candidates[] = {arena_format(arena, "lib%s", packages->conda), packages->conda,
                                is_cudnn(packages) ? packages->conda : "cudatoolkit"};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        const char *start = arena_format(arena, "%s-", candidates[i]);
        LIST_EACH (const char *, record, &origin->conda_records)
            if (text_starts_with(*record, start) && version_known(version_parse(*record + strlen(start))))
                return candidates[i];
    }
    return packages->conda;
}

// A pipe, since the shells do not agree on how to substitute a command.
static const char *system_reinstall_command(const Diagnosis *diagnosis, const Library *library) {
    static const char *const commands[][2] = {
        [PACKAGES_APT] = {"dpkg -S", "cut -d: -f1 | sort -u | xargs -r sudo apt-get install -y --reinstall"},
        [PACKAGES_DNF] = {"rpm -qf", "xargs -r sudo dnf reinstall -y"},
        [PACKAGES_ZYPPER] = {"rpm -qf --qf '%{NAME}\\n'", "xargs -r sudo zypper install -y --force"},
        [PACKAGES_PACMAN] = {"pacman -Qqo", "xargs -r sudo pacman -S --noconfirm"},
    };
    PackageManager manager = diagnosis->inventory->package_manager;
    // dpkg knows a file under only one of /lib and /usr/lib.
    const char *file = manager == PACKAGES_APT && library->origin.kind == ORIGIN_SYSTEM
                           ? path_name(library->real_path)
                           : library->real_path;
    if (manager == PACKAGES_UNKNOWN)
        return "";
    return arena_format(diagnosis->arena, "%s %s | %s", commands[manager][0],
                        quote_posix(diagnosis->arena, file), commands[manager][1]);
}

bool is_visual_cpp(const char *file_name) {
    static const char *const starts[] = {"vcruntime14", "msvcp14", "vcomp14", "concrt14"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts_with_caseless(file_name, starts[i]))
            return true;
    return false;
}

bool is_in_windows(const Diagnosis *diagnosis, const Library *library) {
    return inventory_platform(diagnosis->inventory)->is_windows && library->origin.kind == ORIGIN_SYSTEM;
}

Message with_missing(const Dependency *dependency, Message message) {
    const Library *unusable = dependency->found.passed_over;
    message_add(&message, "user", dependency->requester->path);
    message_add(&message, "name", dependency->name);
    if (unusable && unusable->health == FILE_OTHER_ARCHITECTURE) {
        message_add(&message, "unusable", unusable->path);
        message_add(&message, "architecture", unusable->detail);
    }
    return message;
}

Message with_replacement(const Diagnosis *diagnosis, const Dependency *dependency, Message message) {
    if (!is_visual_cpp(dependency->name))
        return with_reinstall(diagnosis, dependency->requester, message);
    message_add(&message, "visual_cpp", dependency->name);
    return message;
}

Message with_reinstall(const Diagnosis *diagnosis, const Library *library, Message message) {
    const Packages *packages = packages_of(library->name);
    OriginKind origin = library->origin.kind;
    if (origin == ORIGIN_WHEEL && packages) {
        message_add(&message, "python", python_program(diagnosis));
        message_add(&message, "wheel", installed_wheel(diagnosis, library, packages));
    } else if (origin == ORIGIN_CONDA && packages) {
        message_add(&message, "conda", library->origin.prefix);
        message_add(&message, "package",
                    installed_conda_package(diagnosis->arena, &library->origin, packages));
    } else if (is_visual_cpp(library->name)) {
        message_add(&message, "visual_cpp", library->name);
        message_add(&message, "stray", origin == ORIGIN_SYSTEM ? "" : library->path);
    } else if (packages && is_in_windows(diagnosis, library)) {
        message_add(&message, "in_windows", library->folder);
    } else if (is_cudnn(packages) && origin != ORIGIN_SYSTEM) {
        message_add(&message, "cudnn_folder", library->folder);
    } else {
        message_add(&message, "owned",
                    packages && is_dll(library->path) ? "" : path_name(library->real_path));
        message_add(&message, "reinstall", system_reinstall_command(diagnosis, library));
        message_add(&message, "runfile", packages && origin != ORIGIN_SYSTEM ? library->origin.prefix : "");
    }
    return message;
}

const char *system_install_command(const Diagnosis *diagnosis, const char *on_debian, const char *on_others) {
    static const char *const installers[] = {[PACKAGES_APT] = "apt-get install",
                                             [PACKAGES_DNF] = "dnf install",
                                             [PACKAGES_ZYPPER] = "zypper install",
                                             [PACKAGES_PACMAN] = "pacman -S"};
    PackageManager manager = diagnosis->inventory->package_manager;
    if (manager == PACKAGES_UNKNOWN)
        return "";
    return arena_format(diagnosis->arena, "sudo %s %s", installers[manager],
                        manager == PACKAGES_APT ? on_debian : on_others);
}

// Unknown without a GPU.
static Version oldest_capability(const Diagnosis *diagnosis) {
    Version oldest = {0};
    LIST_EACH (const Device, device, &diagnosis->evidence->devices)
        if (!version_known(oldest) || version_compare(device->capability, oldest) < 0)
            oldest = device->capability;
    return oldest;
}

// Unknown where nothing limits the choice.
static Version newest_usable_cuda(const Diagnosis *diagnosis) {
    Version cuda = diagnosis->evidence->probes[COMPONENT_DRIVER].cuda, first, last;
    if (facts_toolkits_for(oldest_capability(diagnosis), &first, &last) && version_known(cuda) &&
        version_compare(last, cuda) < 0)
        return last;
    return cuda;
}

// The release to ask for where the newest would not run on the GPU. Otherwise unknown.
static Version cudnn_to_pin(const Diagnosis *diagnosis, Version cuda) {
    CudnnFacts newest, fitting;
    bool known = facts_newest_cudnn(cuda, (Version){0}, (Version){0}, &newest) &&
                 facts_newest_cudnn(cuda, oldest_capability(diagnosis), (Version){0}, &fitting);
    return known && version_compare(fitting.release, newest.release) < 0 ? fitting.release : (Version){0};
}

// conda's cudatoolkit, from before the split, has every library but no nvcc.
static bool is_split_in_conda(Version cuda) {
    return !version_known(cuda) || cuda.part[0] >= FIRST_SPLIT_CONDA;
}

static const char *conda_request(Arena *arena, const Packages *packages, Version cuda, Version pin) {
    bool is_split = is_split_in_conda(cuda) || is_cudnn(packages);
    return arena_format(arena, "%s%s%s%s%s", is_split ? packages->conda : "cudatoolkit",
                        version_known(pin) ? "=" : "", pin.text, version_known(cuda) ? " cuda-version=" : "",
                        cuda.text);
}

static const char *system_request(const Diagnosis *diagnosis, const Packages *packages, Version cuda,
                                  Version pin) {
    Arena *arena = diagnosis->arena;
    int major = cuda.part[0];
    if (diagnosis->inventory->package_manager == PACKAGES_PACMAN)
        return system_install_command(diagnosis, "", is_cudnn(packages) ? "cudnn" : "cuda");
    if (version_known(pin))
        return system_install_command(
            diagnosis,
            arena_format(arena, "--allow-downgrades 'libcudnn%d-cuda-%d=%s.*'", pin.part[0], major, pin.text),
            arena_format(arena, "'libcudnn%d-cuda-%d-%s.*'", pin.part[0], major, pin.text));
    const char *name = is_cudnn(packages) ? "cudnn" : "cuda-toolkit";
    if (is_cudnn(packages) && major)
        name = arena_format(arena, "cudnn9-cuda-%d", major);
    else if (cuda.count >= 2)
        name = arena_format(arena, "%s-%d-%d", packages->system, major, cuda.part[1]);
    else if (major)
        name = arena_format(arena, "cuda-toolkit-%d", major);
    return system_install_command(diagnosis, name, name);
}

// Where the rest of the stack is, or where the user has said that it should be.
static Origin home_of_stack(const Inventory *inventory) {
    static const Component members[] = {COMPONENT_RUNTIME, COMPONENT_CUBLAS, COMPONENT_CUDNN};
    if (inventory->request.python)
        return (Origin){.kind = ORIGIN_WHEEL};
    for (size_t i = 0; i < COUNT_OF(members); i++)
        if (inventory->chosen[members[i]].library)
            return inventory->chosen[members[i]].library->origin;
    return (Origin){.kind = inventory->conda_prefix ? ORIGIN_CONDA : ORIGIN_SYSTEM,
                    .prefix = inventory->conda_prefix};
}

Message with_install(const Diagnosis *diagnosis, const char *name, Version cuda, Message message) {
    Arena *arena = diagnosis->arena;
    const Packages *packages = packages_of(name);
    Origin home = home_of_stack(diagnosis->inventory);
    cuda = version_known(cuda) ? cuda : newest_usable_cuda(diagnosis);
    Version pin = is_cudnn(packages) ? cudnn_to_pin(diagnosis, cuda) : (Version){0};
    if (!packages)
        return message;
    if (home.kind == ORIGIN_WHEEL && packages->wheel) {
        // Without a driver to go by, the wheels that the most GPUs and drivers take.
        const char *wheel = wheel_name(arena, packages, version_known(cuda) ? cuda.part[0] : 12);
        message_add(&message, "pip", python_program(diagnosis));
        message_add(&message, "new_wheel",
                    version_known(pin) ? arena_format(arena, "%s==%s.*", wheel, pin.text) : wheel);
    } else if (home.kind == ORIGIN_CONDA && (packages->wheel || is_split_in_conda(cuda))) {
        message_add(&message, "environment", home.prefix);
        message_add(&message, "request", conda_request(arena, packages, cuda, pin));
    } else {
        message_add(&message, "install", system_request(diagnosis, packages, cuda, pin));
        message_add(&message, "download",
                    is_cudnn(packages) ? "https://developer.nvidia.com/cudnn-archive"
                                       : "https://developer.nvidia.com/cuda-toolkit-archive");
    }
    return message;
}

Message with_other_cudnn(const Diagnosis *diagnosis, Message message) {
    const Inventory *inventory = diagnosis->inventory;
    int major = diagnosis_cuda(diagnosis).part[0];
    const CudnnInstall *other = inventory->hidden_cudnn;
    if (!other || !cudnn_is_whole(other))
        other = cudnn_for_cuda(inventory, major);
    if (other && other != inventory->cudnn && !inventory->request.cudnn) {
        message_add(&message, "other_cudnn", other->version.text);
        message_add(&message, "other_folder", other->folder);
        message_add(&message, "switch",
                    command_prepend(diagnosis, library_path_of(diagnosis), other->folder));
    }
    return message;
}
