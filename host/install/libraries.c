// Lists every copy of NVIDIA's libraries. Only known places are listed, and none of them to any depth.
#include "install/library_file.h"
#include "install/path_entries.h"
#include "install/paths.h"
#include "install/survey.h"
#include "os/file.h"
#include "os/path.h"

static void note_closed(Survey *survey, const char *folder, bool is_broken_link, bool is_searched) {
    const char *name = survey->machine.platform->is_windows ? arena_lower(survey->arena, folder) : folder;
    // Other people's folders are closed for good reasons.
    if (text_contains(name, "cuda") || text_contains(name, "cudnn") || text_contains(name, "nvidia"))
        *LIST_ADD(survey->arena, &survey->inventory->closed_folders) =
            (ClosedFolder){folder, is_broken_link, is_searched};
}

// False when it is no folder, or one that cannot be listed.
static bool open_folder(Survey *survey, const char *folder, bool is_searched) {
    OsFileInfo info = os_file_info(folder);
    if (info.kind == OS_FOLDER && info.readable && info.executable)
        return true;
    if (info.kind == OS_BROKEN_LINK)
        note_closed(survey, folder, true, false);
    else if (info.kind == OS_FOLDER || info.kind == OS_DENIED)
        note_closed(survey, folder, false, is_searched);
    return false;
}

static void add_folder(Survey *survey, const char *folder, bool is_searched) {
    Arena *arena = survey->arena;
    if (!index_first_visit(arena, &survey->seen_folders, resolved(arena, folder)) ||
        !open_folder(survey, folder, is_searched))
        return;
    Strings files = library_files_in(arena, survey->machine.platform, folder);
    LIST_EACH (const char *, file, &files) {
        const Library *library = loader_read(survey->inventory->loader, path_join(arena, folder, *file));
        if (!library)
            continue;
        // One entry for a file and the links to it from within its install, but a false name is listed too.
        const char *key = arena_format(arena, "%s\n%s\n%s", library->origin.prefix, library->real_path,
                                       library->health == FILE_RENAMED ? *file : "");
        if (index_first_visit(arena, &survey->seen_files, key))
            *LIST_ADD(arena, &survey->inventory->libraries) = library;
    }
}

static void add_folders(Survey *survey, Strings folders, bool are_searched) {
    LIST_EACH (const char *, folder, &folders)
        add_folder(survey, *folder, are_searched);
}

static void add_install(Survey *survey, const char *prefix) {
    Arena *arena = survey->arena;
    if (!prefix || !index_first_visit(arena, &survey->seen_prefixes, resolved(arena, prefix)))
        return;
    strings_add(arena, &survey->prefixes, resolved(arena, prefix));
    add_folder(survey, prefix, false);
    if (!os_file_info(prefix).executable)
        return;
    Strings folders = places_library_folders(arena, &survey->machine, resolved(arena, prefix));
    Strings driver_folders = {0};
    add_matches(arena, prefix, "compat", &driver_folders);
    LIST_EACH (const char *, folder, &folders)
        if (folder_has(arena, *folder, "stubs"))
            strings_add(arena, &driver_folders, path_join(arena, *folder, "stubs"));
    add_folders(survey, folders, false);
    add_folders(survey, driver_folders, false);
}

static void add_installs(Survey *survey, Strings prefixes) {
    LIST_EACH (const char *, prefix, &prefixes)
        add_install(survey, *prefix);
}

// The folder that an option names, and the one above it, since it may be the install's bin or lib64.
static void add_named(Survey *survey, const char *path) {
    for (int level = 0; path && level < 2 && os_file_info(path).kind != OS_MISSING; level++)
        add_install(survey, path_ancestor(survey->arena, resolved(survey->arena, path), level));
    if (path && survey->machine.platform->is_windows && is_folder(path))
        add_install(survey,
                    survey->machine.platform->prefix_of(survey->arena, resolved(survey->arena, path)));
}

// A search path may name a toolkit where it should name its lib64, or on Windows a bin that has the DLLs one
// level down. Most of PATH has nothing to do with CUDA.
static void add_searched(Survey *survey) {
    Arena *arena = survey->arena;
    const PlatformRules *platform = survey->machine.platform;
    Strings searched = search_path(arena, survey->environment, platform->library_path);
    LIST_EACH (const char *, entry, &searched) {
        const char *folder =
            platform->is_windows ? path_entry_meant(arena, survey->environment, *entry) : *entry;
        if (!is_folder(folder))
            continue;
        if (!platform->is_windows)
            add_install(survey, folder);
        else if (path_is_absolute(folder) && path_entry_mentions_cuda(arena, folder))
            add_named(survey, folder);
    }
}

// NVIDIA's installers for Windows put all releases in one folder, on whichever drive.
static void add_siblings(Survey *survey) {
    Arena *arena = survey->arena;
    Strings siblings = {0}, parents = {0};
    LIST_EACH (const char *, prefix, &survey->prefixes)
        if (version_known(places_version_in_name(*prefix)) && *path_name(*prefix) == 'v')
            strings_add_once(arena, &parents, path_parent(arena, *prefix));
    LIST_EACH (const char *, parent, &parents)
        add_matches(arena, *parent, "v*", &siblings);
    add_installs(survey, siblings);
}

void survey_libraries(Survey *survey) {
    Arena *arena = survey->arena;
    Inventory *inventory = survey->inventory;
    add_folders(survey, loader_folders(inventory->loader), true);
    add_folders(survey, survey->wheel_folders, false);
    add_folders(survey, places_driver_folders(arena, &survey->machine), false);
    add_install(survey, inventory->conda_prefix);
    add_installs(survey, places_installs(arena, &survey->machine, survey->environment));
    add_installs(survey, toolkit_hints(survey));
    add_named(survey, inventory->request.toolkit);
    add_named(survey, inventory->request.cudnn);

    Strings named = variable_folders(survey);
    LIST_EACH (const char *, folder, &named)
        add_named(survey, *folder);
    add_searched(survey);
    if (survey->machine.platform->is_windows)
        add_siblings(survey);
}
