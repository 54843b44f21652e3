#include "result/folder.h"

#include "os/file.h"
#include "os/path.h"

static bool is_named_as_result(Arena *arena, const char *name) {
    const char *lower = arena_lower(arena, name);
    return name[0] != '.' && (text_ends_with(lower, ".json") || text_ends_with(lower, ".jsonl"));
}

static bool add_folder(Arena *arena, const char *folder, Strings *paths, Error *error) {
    Strings names = {0};
    if (!os_folder_list(arena, folder, &names, error))
        return error_set(error, "cannot list %s: %s", folder, error_cause(error));
    LIST_EACH (const char *, name, &names) {
        const char *path = path_join(arena, folder, *name);
        if (!is_named_as_result(arena, *name))
            continue;
        // Opening a FIFO would wait for a writer for ever. A broken link stays, to be reported as unreadable.
        OsFileKind kind = os_file_info(path).kind;
        if (kind != OS_FOLDER && kind != OS_SPECIAL)
            strings_add(arena, paths, path);
    }
    return true;
}

bool folder_results_if_any(Arena *arena, const char *operand, Strings *paths, Error *error) {
    OsFileKind kind = text_equal(operand, "-") ? OS_SPECIAL : os_file_info(operand).kind;
    if (kind == OS_FOLDER)
        return add_folder(arena, operand, paths, error);
    if (kind == OS_MISSING)
        return error_set(error, "cannot read %s: there is no such file or folder", operand);
    strings_add(arena, paths, operand);
    return true;
}

bool folder_results(Arena *arena, const char *operand, Strings *paths, Error *error) {
    size_t before = paths->count;
    return folder_results_if_any(arena, operand, paths, error) &&
           (paths->count > before ||
            error_set(error, "%s holds no results: no name in it ends in .json or .jsonl", operand));
}
