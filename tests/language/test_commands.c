#include "base/json.h"
#include "os/file.h"
#include "plan/table.h"
#include "support/run.h"
#include "support/sandbox.h"

#include <criterion/criterion.h>
#include <string.h>

#define ZH "--lang=zh"

static bool has_chinese(const char *text) {
    return strpbrk(text, "\xe4\xe5\xe6\xe7\xe8\xe9") != NULL; // the first bytes of the ideographs
}

// No English sentence does without these.
static void assert_chinese(const char *text) {
    static const char *const words[] = {" the ", " is ",  " of ", " in ", " to ",
                                        " and ", " not ", " a ",  " for "};
    cr_assert(has_chinese(text), "%s", text);
    Strings lines = strings_split(test_arena(), text, '\n');
    LIST_EACH (const char *, line, &lines)
        for (size_t i = 0; i < COUNT_OF(words); i++)
            assert_lacks(*line, words[i]);
}

static void assert_saved_in_english(const char *path) {
    const char *text = os_file_read(test_arena(), path, 64 * MIB, NULL, NULL);
    assert_lacks(text, "\\u");
    cr_assert_not(has_chinese(text));
}

Test(commands, a_failure_is_chinese_and_its_json_is_not) {
    const char *path = sandbox_path("run.json");
    Run run = run_gpuvet("check", "--simulate", "--inject=gemm-wrong", "-v", "--json", path, ZH);
    assert_exit(run, 1);
    assert_chinese(run.out);
    assert_contains(run.out, "FAIL  cublas.gemm");
    assert_contains(run.out, "FP32 矩阵乘法");
    assert_contains(run.out, "解决办法：");
    assert_contains(run.out, "\nFAIL (SIMULATED): 未通过：cublas.gemm。");
    assert_contains(run.out, "中文由模型翻译");
    assert_saved_in_english(path);
    cr_assert_str_eq(run_gpuvet("report", path, "-v", ZH).out, run.out);
    Run page = run_gpuvet("report", path, "--format=html", ZH);
    assert_contains(page.out, "<html lang=\"zh\">");
    assert_contains(page.out, "FP32 矩阵乘法");
    assert_contains(page.out, "中文由模型翻译");
    assert_chinese(run_gpuvet("report", path, "--format=md", ZH).out);
    cr_assert_not(has_chinese(run_gpuvet("report", path).out));
    cr_assert_str_eq(run_gpuvet("report", path, "--format=json", ZH).out,
                     run_gpuvet("report", path, "--format=json").out);
}

Test(commands, a_burn_in_and_its_journal) {
    const char *journal = sandbox_path("journal.jsonl");
    Run run = run_gpuvet("burn", "--simulate", "--inject=stuck-bit", "--only=memory", "--duration=1m",
                         "--stop-on-error", "--journal", journal, ZH);
    assert_exit(run, 1);
    assert_chinese(run.out);
    assert_contains(run.out, "这块显卡未通过测试");
    assert_contains(run.out, "这个阶段的错误值个数");
    assert_saved_in_english(journal);
    assert_chinese(run_gpuvet("report", journal, ZH).out);
}

Test(commands, a_comparison_cites_a_finding_in_chinese) {
    const char *before = sandbox_path("before.json"), *after = sandbox_path("after.json");
    run_gpuvet("check", "--simulate", "--only=cublas", "--json", before);
    run_gpuvet("check", "--simulate", "--only=cublas", "--inject=gemm-wrong", "--json", after);
    Run run = run_gpuvet("compare", before, after, ZH);
    assert_chinese(run.out);
    assert_contains(run.out, "FP32 矩阵乘法");
}

Test(commands, advice) {
    static const char *const questions[] = {"--os=linux", "--os=windows", "--for=tensorflow==1.12",
                                            "--for=torch"};
    for (size_t i = 0; i < COUNT_OF(questions); i++) {
        assert_chinese(run_gpuvet("advise", "--simulate", "--gpu=8.9", questions[i], ZH).out);
        cr_assert_str_eq(run_gpuvet("advise", "--simulate", "--gpu=8.9", questions[i], "--json=-", ZH).out,
                         run_gpuvet("advise", "--simulate", "--gpu=8.9", questions[i], "--json=-").out);
    }
}

// A new check may wait for its translation, and is listed in English until then.
static bool lists_a_check(const char *line) {
    line += strspn(line, " ");
    return check_find(arena_copy_n(test_arena(), line, strcspn(line, " "))) != NULL;
}

Test(commands, every_title_is_translated) {
    Strings lines = strings_split(test_arena(), run_gpuvet("list", ZH).out, '\n');
    cr_assert_gt(lines.count, 100);
    LIST_EACH (const char *, line, &lines)
        cr_expect(!**line || has_chinese(*line) || lists_a_check(*line),
                  "host/words/zh-phrases/titles.txt lacks: %s", *line);
    cr_assert_str_eq(run_gpuvet("list", "--json=-", ZH).out, run_gpuvet("list", "--json=-").out);
}

Test(commands, what_programs_read_does_not_change) {
    Run run = run_gpuvet("env", "12.8", "--simulate=two-toolkits", "--shell=bash", ZH);
    assert_exit(run, 0);
    assert_chinese(run.err);
    cr_assert_str_eq(run.out, run_gpuvet("env", "12.8", "--simulate=two-toolkits", "--shell=bash").out);
    run = run_gpuvet("deviceQuery", "--simulate", "--inject=no-op", "--lang", "zh");
    assert_exit(run, 1);
    assert_contains(run.err, "解决办法：");
    cr_assert_str_eq(run.out, run_gpuvet("deviceQuery", "--simulate", "--inject=no-op").out);
}

Test(commands, a_table_s_columns_line_up) {
    const char *table = strstr(run_gpuvet("doctor", "--all", "--simulate=two-toolkits", ZH).out, "状态");
    cr_assert_not_null(table);
    Strings lines = strings_split(test_arena(), table, '\n');
    size_t column = text_columns(table, (size_t)(strstr(table, "位置") - table));
    for (size_t i = 1; *lines.items[i]; i++)
        cr_assert_eq(text_columns(lines.items[i], strcspn(lines.items[i], "/")), column, "%s", table);
    assert_contains(lines.items[1], "工具包");
}
