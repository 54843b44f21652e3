// --redact: what must go, and what must stay.
#include "report/fixtures.h"
#include "support/sandbox.h"

#include <criterion/criterion.h>

static Run redacted(const char *host, const char *summary) {
    json_t *document =
        json_pack("{s:i, s:s, s:s, s:b, s:{s:s}, s:[{s:s, s:s, s:s, s:{s:{s:s}}}]}", "schema", 1, "command",
                  "burn", "verdict", "FAIL", "simulated", false, "host", "name", host, "checks", "id",
                  "burn.run", "status", "FAIL", "summary", summary, "message", "arguments", "id", summary);
    Run run = run_gpuvet("report", document_save("private.json", document), "--redact", "--json", "-");
    json_decref(document);
    assert_exit(run, 0);
    return run;
}

static void assert_becomes(const char *host, const char *from, const char *to) {
    Run run = redacted(host, from);
    const json_t *arguments =
        json_object_get(json_object_get(run_check(&run, "burn.run", -1), "message"), "arguments");
    cr_expect_str_eq(run_field(&run, "burn.run", "summary"), to, "%s became %s", from,
                     run_field(&run, "burn.run", "summary"));
    cr_expect_str_eq(json_get_text(arguments, "id"), to);
    cr_expect_str_eq(json_get_text(json_object_get(run.json, "host"), "name"), "host-1");
    cr_expect_str_eq(json_get_text(run.json, "command"), "burn");
}

Test(redact, no_format_keeps_an_identifier) {
    const char *secrets[] = {"lab-pc", "student/", "9990000000001", "01897369", "642047505500"};
    for (size_t i = 0; i < COUNT_OF(secrets); i++)
        assert_contains(report_as("json", fixture_path("burn.jsonl")), secrets[i]);
    Strings paths = fixture_paths();
    LIST_EACH (const char *, path, &paths) {
        const char *copy = sandbox_path("copy.json");
        Run run = run_gpuvet("report", *path, "--redact", "-v", "--json", copy, "--html",
                             sandbox_path("copy.html"));
        assert_exit(run, 0);
        for (size_t i = 0; i < COUNT_OF(secrets); i++) {
            assert_lacks(run.out, secrets[i]);
            assert_lacks(file_text(copy), secrets[i]);
            assert_lacks(file_text(sandbox_path("copy.html")), secrets[i]);
        }
        assert_contains(file_text(copy), "\"redacted\": true");
        cr_assert_str_eq(run_gpuvet("report", copy, "-v").out, run.out);
    }
}

Test(redact, names_go_wherever_they_stand) {
    static const char *const cases[][2] = {
        {"/home/qwerty/lib, /tmp/run-of-qwerty and qwerty_env",
         "/home/user/lib, /tmp/run-of-user and user_env"},
        {"/home/qwerty is full, so see /home/asdf.", "/home/user is full, so see /home/user."},
        {"C:\\Users\\Qw Erty\\cuda and c:\\users\\QWERTY~1\\x; D:\\qw erty",
         "C:\\Users\\user\\cuda and c:\\users\\user\\x; D:\\user"},
        {"/mnt/c/Users/Qw Erty/x", "/mnt/c/Users/user/x"},
        {"/home/\u7528\u6237/cuda", "/home/user/cuda"},
        {"/home/q'werty/a '/home/q'\\''werty/b'", "/home/user/a '/home/user/b'"},
        {"\\\\NODE7\\share, node7.lab.example and node77", "\\\\host-1\\share, host-1 and node77"},
        {"GPU-0A1B2C3D-1111-2222-3333-444455556666,MIG-0a1b,GPU-0a1b2c3d-1111-2222-3333-444455556666",
         "GPU-redacted-1,MIG-redacted-2,GPU-redacted-1"},
        {"a GPU-accelerated GPU-based run at 0x12345678", "a GPU-accelerated GPU-based run at 0x12345678"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_becomes("node7.lab.example", cases[i][0], cases[i][1]);
}

Test(redact, a_name_that_is_also_our_word_spoils_no_fix) {
    assert_becomes("burn", "see burn.run, /data/burn/x", "see burn.run, /data/host-1/x");
    assert_becomes("ubuntu", "$ sudo ubuntu-drivers install", "$ sudo ubuntu-drivers install");
    assert_becomes("gpu", "/home/nvidia/a: nvidia-smi and /proc/driver/nvidia/version see the GPU",
                   "/home/user/a: nvidia-smi and /proc/driver/nvidia/version see the GPU");
}

Test(redact, the_environment_names_a_home_in_any_place) {
    run_set("HOME", "/gpfs/p1/zxcv/");
    run_set("USER", "qwerty");
    assert_becomes("node7", "/gpfs/p1/zxcv/conda, /var/qwerty", "/gpfs/p1/user/conda, /var/user");
}

Test(redact, covers_a_run_and_its_live_view) {
    run_set("USER", "qwerty");
    Run run = run_gpuvet("burn", "--simulate=two-gpus", "--only", "gemm", "--duration", "100ms", "--redact",
                         "--journal", sandbox_path("qwerty/journal"), "--format", "json");
    assert_contains(run.err, "/user/journal");
    assert_lacks(run.err, "qwerty");
    assert_lacks(run.out, "qwerty");
    assert_contains(run.out, "\"GPU-redacted-1\"");
    assert_contains(run.out, "\"GPU-redacted-2\"");
    cr_assert_str_eq(json_get_text(json_object_get(run.json, "host"), "name"), "host-1");
}
