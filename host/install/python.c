// The Python environment, worked out from its files. No interpreter is run.
#include "install/paths.h"
#include "install/windows_host.h"
#include "os/path.h"

#include <ctype.h>
#include <string.h>

static const char PYTHON[] = "python";

const char *python_setting(Arena *arena, const char *config, const char *key) {
    Strings lines = strings_split(arena, config, '\n');
    LIST_EACH (const char *, line, &lines) {
        const char *rest = text_starts_with(*line, key) ? *line + strlen(key) : "";
        rest += strspn(rest, " ");
        if (*rest == '=') {
            rest += 1 + strspn(rest + 1, " ");
            return arena_copy_n(arena, rest, strcspn(rest, "\r"));
        }
    }
    return NULL;
}

static Version version_in_name(const char *name) {
    Version version = version_parse(text_starts_with(name, PYTHON) ? name + strlen(PYTHON) : NULL);
    return version.count >= 2 ? version : (Version){0};
}

static Version find_version(Arena *arena, const Python *python, const char *config) {
    Version version = version_parse(python_setting(arena, config, "version"));
    if (!version_known(version))
        version = version_parse(python_setting(arena, config, "version_info"));
    if (version.count < 2)
        version = version_in_name(path_name(resolved(arena, python->program)));
    Strings folders = {0};
    if (!version_known(version))
        add_matches(arena, python->prefix, "lib/python*/site-packages", &folders);
    LIST_EACH (const char *, folder, &folders) {
        Version named = version_in_name(path_name(path_parent(arena, *folder)));
        version = version_compare(named, version) > 0 ? named : version;
    }
    return version_known(version) ? version_of(version.part[0], version.part[1], -1) : version;
}

void python_add_site(Arena *arena, Python *python, const char *folder) {
    LIST_EACH (const char *, known, &python->site_packages)
        if (same_place(arena, *known, folder))
            return;
    if (is_folder(folder))
        strings_add(arena, &python->site_packages, folder);
}

static void add_sites_of(Arena *arena, Python *python, const char *prefix) {
    // What comes before and after the version. A build without the global lock adds a t to it.
    static const char *const places[][2] = {
        {"local/lib", "/dist-packages"}, {"local/lib", "/site-packages"}, {"local/lib64", "/site-packages"},
        {"lib", "/site-packages"},       {"lib64", "/site-packages"},     {"lib", "t/site-packages"}};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        python_add_site(arena, python,
                        arena_format(arena, "%s/%s/python%s%s", prefix, places[i][0], python->version.text,
                                     places[i][1]));
    python_add_site(arena, python, path_join(arena, prefix, "lib/python3/dist-packages"));
}

static void find_sites(const Survey *survey, Python *python, const char *config) {
    Arena *arena = survey->arena;
    Strings extra = search_path(arena, survey->environment, "PYTHONPATH");
    LIST_EACH (const char *, folder, &extra)
        python_add_site(arena, python, *folder);
    const char *base = python->prefix;
    if (config) {
        add_sites_of(arena, python, python->prefix);
        const char *programs = python_setting(arena, config, "home");
        if (!programs || !text_equal(python_setting(arena, config, "include-system-site-packages"), "true"))
            return;
        base = path_parent(arena, programs);
    }
    const char *home = environment_get(survey->environment, "HOME");
    if (home && !environment_get(survey->environment, "PYTHONNOUSERSITE"))
        add_sites_of(arena, python, path_join(arena, home, ".local"));
    add_sites_of(arena, python, base);
}

// From a folder named NAME-RELEASE.dist-info. Installers spell a hyphen in the name as an underscore.
static void add_distribution(Arena *arena, Python *python, const char *site, const char *folder) {
    const char *dash = strchr(folder, '-'), *suffix = strrchr(folder, '.');
    if (!dash || !suffix || suffix < dash ||
        !(text_equal(suffix, ".dist-info") || text_equal(suffix, ".egg-info")))
        return;
    char *name = arena_copy_n(arena, folder, (size_t)(dash - folder));
    for (char *at = name; *at; at++)
        *at = (char)(*at == '_' || *at == '.' ? '-' : tolower((unsigned char)*at));
    const char *release =
        arena_copy_n(arena, dash + 1, MIN_OF(strcspn(dash + 1, "-"), (size_t)(suffix - dash - 1)));
    *LIST_ADD(arena, &python->distributions) =
        (Distribution){name, release, version_parse(release), path_join(arena, site, folder), site};
}

void python_list_packages(Arena *arena, Python *python) {
    LIST_EACH (const char *, site, &python->site_packages) {
        Strings names = names_starting(arena, *site, "");
        LIST_EACH (const char *, name, &names)
            add_distribution(arena, python, *site, *name);
    }
}

// An interpreter's links are followed only outside a virtual environment, which is itself made of links.
static Python read_python(const Survey *survey, const char *program) {
    Arena *arena = survey->arena;
    Python python = {.program = program, .prefix = path_ancestor(arena, program, 2)};
    const char *config = file_start(arena, path_join(arena, python.prefix, "pyvenv.cfg"));
    bool is_environment = config || folder_has(arena, python.prefix, "conda-meta");
    if (!is_environment)
        python.prefix = path_ancestor(arena, resolved(arena, program), 2);
    python.is_active = is_environment;
    python.version = find_version(arena, &python, config);
    if (!version_known(python.version))
        return (Python){0};
    find_sites(survey, &python, config);
    python_list_packages(arena, &python);
    return python;
}

static const char *first_program(Arena *arena, const Strings *folders, const char *name) {
    Strings programs = find_programs(arena, folders, name);
    return programs.count ? programs.items[0] : NULL;
}

static const char *interpreter_in(Arena *arena, const Strings *folders) {
    const char *program = first_program(arena, folders, "python3");
    return program ? program : first_program(arena, folders, PYTHON);
}

static const char *interpreter_of(Arena *arena, const char *prefix) {
    Strings folders = {0};
    if (prefix && *prefix)
        strings_add(arena, &folders, path_join(arena, prefix, "bin"));
    return interpreter_in(arena, &folders);
}

static bool read_named_python(Survey *survey, const char *given, Error *error) {
    Arena *arena = survey->arena;
    Strings path = search_path(arena, survey->environment, "PATH");
    const char *program = is_folder(given) ? interpreter_of(arena, given)
                          : is_file(given) ? given
                                           : first_program(arena, &path, given);
    if (!program)
        return error_set(error, "--python %s: there is no such interpreter or environment", given);
    program = path_join(arena, resolved(arena, path_parent(arena, program)), path_name(program));
    Python *python = &survey->inventory->python;
    *python = read_python(survey, program);
    python->is_active = true;
    return python->program ||
           error_set(
               error,
               "--python %s: no Python packages were found around it. If it is a launcher, such as pyenv's, "
               "give the path that this prints: python3 -c 'import sys; print(sys.executable)'",
               given);
}

bool survey_python(Survey *survey, Error *error) {
    Arena *arena = survey->arena;
    Inventory *inventory = survey->inventory;
    if (inventory->kernel.is_windows) {
        if (!survey_windows_python(survey, error))
            return false;
    } else if (inventory->request.python) {
        if (!read_named_python(survey, inventory->request.python, error))
            return false;
    } else {
        Strings path = search_path(arena, survey->environment, "PATH");
        const char *program = interpreter_of(arena, environment_get(survey->environment, "VIRTUAL_ENV"));
        if (!program)
            program = interpreter_of(arena, inventory->conda_prefix);
        if (!program)
            program = interpreter_in(arena, &path);
        if (program)
            inventory->python = read_python(survey, program);
    }
    LIST_EACH (const char *, site, &inventory->python.site_packages) {
        Strings folders = places_wheel_folders(arena, &survey->machine, *site);
        LIST_EACH (const char *, folder, &folders)
            strings_add(arena, &survey->wheel_folders, *folder);
    }
    return true;
}

const Distribution *python_distribution(const Python *python, const char *name) {
    LIST_EACH (const Distribution, package, &python->distributions)
        if (text_equal(package->name, name))
            return package;
    return NULL;
}
