// The Pythons of a Windows machine.
#include "os/path.h"
#include "windows_host/host.h"

#define ALIASES "user/Local/Microsoft/WindowsApps"

static void start(void) {
    host_start();
    host_set("USERPROFILE", sandbox_path("user"));
    host_set("APPDATA", sandbox_path("user/Roaming"));
    host_set("LOCALAPPDATA", sandbox_path("user/Local"));
}

TestSuite(interpreters, .init = start);

static const char *have_python(const char *folder, const char *digits) {
    sandbox_write(arena_format(test_arena(), "%s/python.exe", folder), "");
    sandbox_write(arena_format(test_arena(), "%s/python3.dll", folder), "");
    sandbox_write(arena_format(test_arena(), "%s/python%s.dll", folder, digits), "");
    return sandbox_path(folder);
}

static void have_package(const char *site_packages, const char *package) {
    sandbox_write(arena_format(test_arena(), "%s/%s.dist-info/METADATA", site_packages, package), "");
}

// The error, or "".
static const char *survey(const char *given) {
    Error error = {""};
    host.inventory.pythons = (Pythons){0};
    host.inventory.request.python = given;
    survey_windows_python(&host.survey, &error);
    return arena_copy(test_arena(), error.text);
}

static bool has(const char *package) {
    return python_distribution(&host.inventory.python, package) != NULL;
}

Test(interpreters, the_registry_and_conda_lead_to_all_and_the_launcher_takes_the_newest) {
    have_python("Py39", "39");
    have_python("Py312", "312");
    have_python("user/miniconda3", "313");
    have_python("user/miniconda3/envs/dl", "310");
    have_package("user/miniconda3/envs/dl/Lib/site-packages", "torch-2.7.0+cu128");
    sandbox_write("user/.conda/environments.txt",
                  arena_format(test_arena(), "%s\r\ngone\r\n", have_python("D/tf", "36")));
    sandbox_write("registry", "[HKCU\\Software\\Python\\PythonCore\\3.9\\InstallPath]\n={root}/Py39\n"
                              "[HKLM\\SOFTWARE\\Python\\PythonCore\\3.12\\InstallPath]\n={root}/Py312\n"
                              "[HKLM\\SOFTWARE\\Python\\PythonCore\\3.14\\InstallPath]\n={root}/removed\n");
    survey(NULL);
    cr_assert_str_eq(host.inventory.python.version.text, "3.12");
    Said said = host_expect("python.", "python.interpreters SKIP");
    assert_contains(said.summary, "judged: 4\n");
    assert_contains(said.summary, "dl/python.exe (torch 2.7.0+cu128)");
    assert_contains(host_expect("cudnn.", "cudnn.load SKIP").fix, "dl/python.exe");
    host_set("PY_PYTHON", "3.9");
    survey("py");
    cr_assert_str_eq(host.inventory.python.version.text, "3.9");
}

Test(interpreters, a_venv_sees_its_base_and_the_users_packages_only_when_told) {
    const char *base = have_python("Py311", "311");
    have_package("Py311/Lib/site-packages", "numpy-2.0");
    have_package("user/Roaming/Python/Python311/site-packages", "cupy-13.0");
    have_package("venv/Lib/site-packages", "torch-2.7.0");
    sandbox_write("venv/Scripts/python.exe", "");
    host_set("VIRTUAL_ENV", sandbox_path("venv"));
    for (int sees = 0; sees < 2; sees++) {
        sandbox_write("venv/pyvenv.cfg",
                      arena_format(test_arena(),
                                   "home = %s\r\ninclude-system-site-packages = %s\r\nversion = 3.11.9\r\n",
                                   base, sees ? "true" : "false"));
        survey(NULL);
        cr_assert(host.inventory.python.is_active && has("torch"));
        cr_assert(has("numpy") == sees && has("cupy") == sees);
    }
}

Test(interpreters, the_stores_shortcut_matters_only_before_a_real_python) {
    const char *aliases = path_parent(test_arena(), sandbox_write(ALIASES "/python.exe", ""));
    host_set("PATH", aliases);
    assert_contains(survey("python"), "Microsoft Store");
    survey(NULL);
    host_expect("python.", "");
    const char *real = have_python("Py312", "312");
    host_set("PATH", arena_format(test_arena(), "%s;%s", real, aliases));
    survey(NULL);
    host_expect("python.", "");
    host_set("PATH", arena_format(test_arena(), "%s;%s", aliases, real));
    survey(NULL);
    assert_contains(host_expect("python.", "python.alias WARN").fix, "app execution aliases");
}

Test(interpreters, the_stores_own_python_has_its_packages_elsewhere) {
    host_set("PATH", path_parent(test_arena(), sandbox_write(ALIASES "/python.exe", "")));
    sandbox_write(ALIASES "/PythonSoftwareFoundation.Python.3.11_qbz5n2kfra8p0/python.exe", "");
    have_package("user/Local/Packages/PythonSoftwareFoundation.Python.3.11_qbz5n2kfra8p0/LocalCache/"
                 "local-packages/Python311/site-packages",
                 "torch-2.7.0");
    cr_assert_str_empty(survey("python"));
    cr_assert(has("torch"));
}

Test(interpreters, a_path_file_can_hide_the_packages) {
    static const char *const mended[] = {"python311.zip\r\n.\r\nimport site\r\n",
                                         ".\nLib/site-packages # ours\n"};
    const char *folder = have_python("embed", "311");
    sandbox_write("embed/python311._pth", "python311.zip\r\n.\r\n\r\n#import site\r\n");
    survey(folder);
    host_expect("python.path_file", "");
    have_package("embed/Lib/site-packages", "torch-2.7.0");
    survey(folder);
    cr_assert_not(has("torch"));
    assert_contains(host_expect("python.path_file", "python.path_file FAIL").summary, "python311._pth");
    for (size_t i = 0; i < COUNT_OF(mended); i++) {
        sandbox_write("embed/python311._pth", mended[i]);
        survey(folder);
        cr_assert(has("torch"));
        host_expect("python.path_file", "");
    }
}

Test(interpreters, what_is_no_python_is_refused) {
    assert_contains(survey("nowhere"), "no such interpreter");
    assert_contains(survey(sandbox_write("shims/python.bat", "")), "launcher");
}
