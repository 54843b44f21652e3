#include "base/embedded.h"
#include "base/json.h"
#include "result/entry.h"
#include "support/run.h"
#include "support/sandbox.h"
#include "words/language.h"
#include "words/phrase.h"

#include <criterion/criterion.h>
#include <string.h>

static void choose_chinese(void) {
    language_choose(LANGUAGE_CHINESE);
}

TestSuite(wording, .init = choose_chinese);

// Takes over `entry`.
static const char *summary_of(json_t *entry) {
    cr_assert_not_null(entry);
    const char *said = arena_copy(test_arena(), finding_say(test_arena(), entry, "summary"));
    json_decref(entry);
    return said;
}

static json_t *saved(Message message) {
    return entry_new("a.b", STATUS_FAIL, NO_DEVICE, &message);
}

Test(wording, phrases) {
    static const char *const cases[][3] = {
        {"reason", "first in LD_LIBRARY_PATH", "在 LD_LIBRARY_PATH 里排在最前"},
        {"path", "first in LD_LIBRARY_PATH", "first in LD_LIBRARY_PATH"},
        {"time", "9m30s", "9 分 30 秒"},
        {"time", "2026-01-02T03:04:05Z", "2026-01-02T03:04:05Z"},
        {"what", "FP16 data gradient of 1x2x3x4 (graph API, engine 7)",
         "FP16 数据梯度 1x2x3x4（graph API，引擎 7）"},
        {"types", "FP16 random, INT8 exact", "FP16 随机数据、INT8 精确数据"},
        {"units", "FP32 multiply-add, integer, FP64 multiply-add", "FP32 乘加、整数、FP64 乘加"},
        {"detail", "libz.so.1: no, such {thing}", "libz.so.1: no, such {thing}"},
        {"exit", "exit code {number}", "退出码 {number}"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_str_eq(phrase_say(test_arena(), cases[i][0], cases[i][1]), cases[i][2], "%s", cases[i][1]);
}

static const char *placeholders_in(const char *text) {
    Strings names = {0};
    for (const char *at = strchr(text, '{'); at; at = strchr(at + 1, '{'))
        strings_add(test_arena(), &names, arena_copy_n(test_arena(), at, strcspn(at, "}")));
    strings_sort(&names);
    return strings_join(test_arena(), &names, "");
}

Test(wording, a_phrase_keeps_its_placeholders) {
    size_t count = 0;
    for (const EmbeddedFile *file = embedded_files; file->name; file++) {
        Strings lines =
            strings_split(test_arena(), text_contains(file->name, "-phrases/") ? file->data : "", '\n');
        LIST_EACH (const char *, line, &lines) {
            if (strchr("#[", **line))
                continue;
            const char *arrow = strstr(*line, " => ");
            cr_assert_not_null(arrow, "%s", *line);
            cr_expect_str_eq(placeholders_in(arena_copy_n(test_arena(), *line, (size_t)(arrow - *line))),
                             placeholders_in(arrow), "%s", *line);
            count++;
        }
    }
    cr_assert_gt(count, 0);
}

Test(wording, a_quoted_message_and_a_note_are_translated_too) {
    Message seen = message_with("mismatch.unwritten", "what=%s", "vector addition"),
            note = message_with("burn.errors", "count=%d", 3);
    json_t *entry = saved(message_around("link.no_peer", "why", &seen));
    entry_add_note(entry, &note);
    cr_assert_str_eq(json_get_text(entry, "summary"),
                     "no copies to the next GPU: vector addition: the call succeeded, but nothing was "
                     "written to the output\nWrong values in this phase: 3.");
    cr_assert_str_eq(
        summary_of(entry),
        "没有向下一块 GPU 复制数据：向量加法：调用成功了，但输出里什么也没有写入\n这个阶段的错误值个数：3。");
}

Test(wording, so_is_a_second_note) {
    Message first = message_of("live.waiting"), second = message_of("live.ended");
    json_t *entry = saved(message_of("burn.not_reached"));
    entry_add_note(entry, &first);
    entry_add_note(entry, &second);
    cr_assert_str_eq(summary_of(entry), "未完成\n等待中\n已结束");
}

Test(wording, what_no_longer_fits_stays_as_it_was_saved) {
    static const char *const messages[] = {
        "null",
        "[1]",
        "{\"key\": 7, \"arguments\": []}",
        "{\"key\": \"\"}",
        "{\"key\": \"no.such\", \"arguments\": {\"cause\": \"a\"}}",
        "{\"key\": \"plan.blocked\"}",
        "{\"key\": \"plan.blocked\", \"arguments\": {\"cause\": 1, \"\": \"a\"}}",
        "{\"key\": \"plan.blocked\", \"arguments\": {\"cause\": \"b\"}}",
        "{\"key\": \"plan.blocked\", \"arguments\": {\"cause\": \"\"}}",
        "{\"key\": \"plan.blocked\", \"arguments\": {\"cause\": \"{@plan.blocked}{cause}\"}}",
        "{\"key\": \"verdict.pass\", \"arguments\": {\"count\": \"1\"}}",
        "{\"key\": \"advice.hardware\"}",
    };
    for (size_t i = 0; i < COUNT_OF(messages); i++) {
        json_t *entry = saved(message_with("plan.blocked", "cause=%s", "a"));
        cr_assert_str_eq(finding_say(test_arena(), entry, "summary"), "未运行：见 a");
        cr_assert_eq(json_object_set_new(entry, "message", json_loads(messages[i], JSON_DECODE_ANY, NULL)),
                     0);
        cr_expect_str_eq(summary_of(entry), "not run: see a", "%s", messages[i]);
    }
}

Test(wording, a_line_that_the_message_does_not_give_is_kept) {
    json_t *entry = saved(message_of("burn.not_reached"));
    json_set_text(entry, "summary", "not finished\nAnd more.");
    cr_assert_str_eq(summary_of(entry), "未完成\nAnd more.");
}

Test(wording, quotes_within_quotes_come_to_an_end) {
    Message message = message_of("burn.not_reached");
    for (int depth = 0; depth < 100; depth++)
        message = message_around("link.no_peer", "why", &message);
    const char *said = summary_of(saved(message));
    cr_assert(text_starts_with(said, "没有向下一块 GPU 复制数据："), "%s", said);
    assert_contains(said, "no copies to the next GPU");
}
