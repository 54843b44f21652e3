// The command line, the views, and results that gpuvet itself wrote.
#include "compare/runs.h"

Test(command, bad_input_exits_2_with_its_cause) {
    const char *good = saved("a.json", bench_at(100)),
               *real = saved("real.json", with(bench_at(100), "simulated", "false"));
    sandbox_write("empty/notes.txt", "");
    const char *const cases[][5] = {
        {"needs two sides", good},
        {"'vs' needs a file", good, "vs"},
        {"'vs' needs a file", "vs", good, good},
        {"'vs' needs a file", good, "vs", "vs", good},
        {"absent.json", good, "absent.json"},
        {"empty", good, sandbox_path("empty")},
        {"cut off", good, sandbox_write("cut.json", "{\"schema\": 1,")},
        {"never compared", good, real},
        {"never compared", good, real, "vs", good},
        {"a result of `compare`", good, saved("c.json", with(bench_at(1), "command", "'compare'"))},
        {"--threshold", good, good, "--threshold=0"},
        {"--threshold", good, good, "--threshold=-2"},
        {"--threshold", good, good, "--threshold=nan"},
        {"--threshold", good, good, "--threshold=2x"},
        {"--threshold", good, good, "--threshold=100"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Run run = COMPARE(cases[i][1], cases[i][2], cases[i][3], cases[i][4]);
        assert_exit(run, 2);
        assert_contains(run.err, cases[i][0]);
    }
}

Test(command, summaries_in_a_folder_are_passed_over) {
    const char *old = six_runs("old", 100), *new = six_runs("new", 100.1);
    saved("old/fleet.json", with(bench_at(1), "command", "'fleet'"));
    for (int i = 0; i < 2; i++)
        assert_exit(COMPARE(old, new, "--json", sandbox_path("new/comparison.json")), 0);
}

Test(command, a_report_may_not_overwrite_an_installs_result) {
    sandbox_write("kept/notes.txt", "");
    Run run = COMPARE("--all-installs", "--simulate=two-toolkits", "--save", sandbox_path("kept"), "--json",
                      sandbox_path("kept/cuda-12.8.1.json"));
    assert_exit(run, 2);
    assert_contains(run.err, "where --save keeps");
}

Test(command, too_many_sides_are_refused) {
    const char *line[70] = {GPUVET_PROGRAM, "compare"}, *good = saved("a.json", bench_at(100));
    for (size_t i = 2; i < 67; i++)
        line[i] = good;
    Run run = run_program(line);
    assert_exit(run, 2);
    assert_contains(run.err, "65 sides");
}

Test(command, a_saved_comparison_is_shown_again_in_every_format) {
    json_t *new = with(bench_at(88), "devices/0/name", "'<b>\\u001b[31m'");
    const char *file = sandbox_path("comparison.json");
    Run run = COMPARE(saved("a.json", bench_at(100)), saved("b.json", new), "--json", file);
    assert_exit(run, 1);
    assert_contains(run.out, "SIMULATED");
    assert_lacks(run.out, "\033");
    cr_expect_str_eq(run_gpuvet("report", file).out, run.out);
    run = run_gpuvet("report", file, "--format", "html");
    assert_contains(run.out, "<svg class=\"interval bad\"");
    assert_contains(run.out, "&lt;b&gt;");
    assert_contains(run_gpuvet("report", file, "--format", "md").out, "12.0%");
    assert_contains(run_gpuvet("report", file, "--format", "csv").out,
                    "bandwidth.copy,bandwidth,GB/s,100,88,-0.12,");
    assert_contains(run_gpuvet("report", file, "--format", "junit").out, "<failure");
}

Test(command, a_damaged_comparison_is_still_shown) {
    static const char *const damages[] = {"5",
                                          "{'sides': [1, {}], 'figures': [{'cells': [[], {'change': 1e308, "
                                          "'against': 99, 'causes': [1, '']}]}]}",
                                          "{'sides': [{'cards': 2}, {}, {}], 'cards': [{'side': -1, "
                                          "'slowest': [2]}], 'stack': [{'changed': true}],"
                                          " 'statuses': [{'statuses': [7, 'OK']}], 'numerics': [{'cells': "
                                          "[{}]}], 'unpaired': [{'sides': [-4]}]}"};
    static const char *const formats[] = {"text", "html", "md", "csv"};
    for (size_t i = 0; i < COUNT_OF(damages) * COUNT_OF(formats); i++) {
        json_t *result =
            with(with(bench_at(1), "command", "'compare'"), "comparison", damages[i / COUNT_OF(formats)]);
        assert_exit(run_gpuvet("report", saved("c.json", result), "--format", formats[i % COUNT_OF(formats)]),
                    0);
    }
}

Test(command, a_fault_that_came_with_the_upgrade_is_found_in_real_output) {
    const char *old = sandbox_path("old.json"), *new = sandbox_path("new.json");
    assert_exit(run_gpuvet("check", "--simulate", "--only", "cublas,kernel.copy", "--json", old), 0);
    run_gpuvet("check", "--simulate", "--only", "cublas,kernel.copy", "--inject", "gemm-wrong,slow-link",
               "--json", new);
    Run run = COMPARE(old, new, "--json", "-");
    assert_exit(run, 1);
    assert_contains(run_field(&run, "compare.checks.fail", "summary"), "cublas.gemm newly fails");
    assert_contains(run_field(&run, "compare.speed", "summary"), "kernel.copy/host_to_device_pinned -");
}

Test(command, a_journal_is_the_same_run_as_its_result) {
    const char *result = sandbox_path("burn/a.json"), *journal = sandbox_path("burn/a.jsonl");
    run_set("GPUVET_SIM_MEMORY_MIB", "12");
    run_gpuvet("burn", "--simulate", "--duration", "0.1s", "--only", "link", "--json", result, "--journal",
               journal);
    Run run = COMPARE(journal, sandbox_path("burn"), "--json", "-");
    cr_expect_str_eq(run_ids(&run, "FAIL"), "");
    cr_expect_eq(number_at(&run, "sides/1/duplicates"), 1);
    cr_expect_eq(number_at(&run, COPY "change"), 0);
    assert_contains(run.out, "burn.link/to_device");
    assert_lacks(run.out, "burn.run/duration");
}
