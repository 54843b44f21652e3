// Lists of hosts, and the fast way of reading a result, which must never see it otherwise than the slow way.
#include "base/hostlist.h"
#include "fleet/made.h"
#include "fleet/scan.h"
#include "fleet/skim.h"
#include "os/file.h"
#include "result/result.h"
#include "support/sandbox.h"

#include <criterion/criterion.h>
#include <string.h>

Test(hostlist, expands_and_folds_as_slurm_does) {
    static const char *const cases[][3] = {
        {"gpu[08-10,12],login", "gpu08 gpu09 gpu10 gpu12 login", "gpu[08-10,12],login"},
        {"n10 n9,n9\nn11 # n12", "n10 n9 n9 n11", "n[9-11]"},
        {"r[1-2]n[1-2]-ib.dc1", "r1n1-ib.dc1 r1n2-ib.dc1 r2n1-ib.dc1 r2n2-ib.dc1",
         "r1n[1-2]-ib.dc1,r2n[1-2]-ib.dc1"},
        {"n[1,02,3]", "n1 n02 n3", "n[1,3,02]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Strings names = {0};
        Error error;
        cr_assert(hostlist_expand(test_arena(), cases[i][0], &names, &error), "%s", error.text);
        cr_assert_str_eq(strings_join(test_arena(), &names, " "), cases[i][1]);
        cr_assert_str_eq(hostlist_fold(test_arena(), &names), cases[i][2]);
    }
}

Test(hostlist, refuses_what_is_malformed_or_endless) {
    const char *const lists[] = {"n[1-2",
                                 "n1]",
                                 "n[]",
                                 "n[a]",
                                 "n[2-1]",
                                 "n[1-]",
                                 "n[1,]",
                                 "n[[1]]",
                                 "n[1-9999999999]",
                                 "n[0-999][0-999]",
                                 arena_format(test_arena(), "%0254d[10]", 0)};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        cr_assert_not(hostlist_expand(test_arena(), lists[i], &(Strings){0}, &(Error){""}), "%s", lists[i]);
}

// VERDICT_COUNT when it is refused.
static Verdict verdict_of(const char *json, size_t size) {
    Result result = {0};
    Verdict verdict = result_parse(&result, json, size, &(Error){""}) ? result.verdict : VERDICT_COUNT;
    result_free(&result);
    return verdict;
}

static Verdict skimmed_verdict_of(const char *json, size_t size) {
    Arena arena = {0};
    Skim skim = {0};
    char *padded = memcpy(arena_alloc(&arena, size + SCAN_PADDING + 1), json, size);
    Verdict verdict =
        skim_result(&skim, padded, size) ? verdict_of(skim.kept.data, skim.kept.length) : VERDICT_COUNT;
    skim_free(&skim);
    arena_free(&arena);
    return verdict;
}

Test(skim, agrees_with_the_full_reader_on_every_cut_and_changed_byte) {
    char json[] =
        "{\"schema\": 1, \"verdict\":\"PASS\",\"simulated\":false,\"mapped\":[\"a\\n\\u00e9\",{},[]],\r\n"
        "\"devices\":[{\"index\":0,\"properties\":{\"x\":-1.5e-3,\"sm_count\":2}}],          \"checks\":[\n"
        "{\"id\":\"a\",\"status\":\"PASS\",\"device\":null},\t{\"id\":\"b\",\"status\":\"PASS\",\"device\":0}"
        ","
        "{\"device\":0,\"id\":\"burn.heat\",\"metrics\":[{\"name\":\"rate\",\"samples\":[123456789.25,0]}],"
        "\"status\":\"PASS\"},{\"id\":\"c\",\"status\":\"SKIP\",\"required\":true,\"device\":0}]}";
    static const char bytes[] = "\0\x1F \"\\,:[]{}-.09eu\x7F\xFF";
    size_t size = strlen(json);
    cr_assert_eq(skimmed_verdict_of(json, size), VERDICT_INCOMPLETE);
    for (size_t at = 0; at < size; at++) {
        cr_assert_eq(skimmed_verdict_of(json, at), VERDICT_COUNT);
        char original = json[at];
        for (size_t i = 0; i + 1 < sizeof bytes; i++) {
            json[at] = bytes[i];
            Verdict skimmed = skimmed_verdict_of(json, size);
            // jansson also refuses a number that no double holds, which matters nowhere among the samples.
            if (skimmed != VERDICT_COUNT && skimmed != verdict_of(json, size) && bytes[i] != 'e')
                cr_assert_fail("byte %zu as 0x%02X", at, (unsigned char)bytes[i]);
        }
        json[at] = original;
    }
}

Test(skim, no_second_status_hides_behind_a_pass) {
    static const char *const keys[] = {"status", "st\\u0061tus"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const char *json =
            arena_format(test_arena(),
                         "{\"schema\":1,\"verdict\":\"PASS\",\"simulated\":false,\"checks\":[{\"id\":\"a\","
                         "\"device\":0,\"%s\":\"FAIL\",\"status\":\"PASS\"}]}",
                         keys[i]);
        cr_assert_eq(skimmed_verdict_of(json, strlen(json)), VERDICT_COUNT);
    }
}

Test(skim, a_file_in_utf16_gives_the_same_fleet) {
    made_nodes(3);
    json_t *result = made_result("gpu2", 2);
    made_metric(result, 1, "throughput.gemm.fp16", "{'value':50,'throttled':['power_cap']}");
    made_card(result, 1, "{'properties':{'power_limit_mw':200000}}");
    size_t size = 0;
    const char *text = os_file_read(test_arena(), made_save("gpu2.json", result), MIB, &size, NULL);
    Run skimmed = run_fleet_json();
    char *wide = arena_alloc(test_arena(), 2 * size);
    for (size_t i = 0; i < size; i++)
        wide[2 * i] = text[i];
    sandbox_write_bytes("nodes/gpu2.json", wide, 2 * size);
    Run parsed = run_fleet_json();
    assert_contains(parsed.out, "Its power limit is 200 W");
    cr_assert(json_equal(json_object_get(skimmed.json, "fleet"), json_object_get(parsed.json, "fleet")));
}
