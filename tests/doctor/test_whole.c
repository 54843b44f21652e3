// The whole program, so that what the files predict meets what NVIDIA's libraries really do.
#include "farm.h"

#include "os/file.h"
#include "os/path.h"

#include <sys/stat.h>

TestSuite(whole, .init = farm_start);

static void assert_only_failure(const char *id) {
    Run run = farm_doctor();
    assert_exit(run, 1);
    cr_assert_str_eq(run_ids(&run, "FAIL"), id, "%s", run.out);
    cr_assert_str_empty(run_ids(&run, "WARN"), "%s", run.out);
}

Test(whole, wheels_load_as_predicted_despite_another_cudnn_on_the_path) {
    farm_wheels();
    farm_link(REAL_CUDA_13, "libcudnn", "other");
    farm_set("LD_LIBRARY_PATH", "other");
    farm.request.python = sandbox_path("venv");
    Run run = farm_doctor();
    assert_exit(run, 0);
    cr_assert_str_eq(run_field(&run, "cudnn.load", "summary"), "cuDNN 9.10.2 loads");
    cr_assert_str_eq(run_field(&run, "cudnn.shadowed", "status"), "WARN");
}

Test(whole, a_missing_part_that_aborts_cudnn_is_named) {
    farm_link(REAL_CUDA_11, "libcudart libcublas libcudnn", "cuda/lib64");
    farm_remove("cuda/lib64/libcudnn_ops_infer");
    farm_set("LD_LIBRARY_PATH", "cuda/lib64");
    assert_only_failure("cudnn.parts");
}

Test(whole, a_part_that_passes_cudnns_own_checks_is_caught) {
    farm_healthy();
    farm_remove(LIB_12 "/libcudnn_heuristic");
    farm_link_sonames(REAL_CUDA_13, "libcudnn_heuristic", LIB_12);
    assert_only_failure("cudnn.mixed");
}

Test(whole, a_cut_file_that_crashes_the_loader_is_named) {
    farm_healthy();
    sandbox_copy(LIB_12 "/libcudart.so.12", farm_real(REAL_CUDA_12, "libcudart.so.12"), 300000);
    assert_only_failure("runtime.file");
}

Test(whole, no_simulated_machine_gets_a_warning) {
    Strings profiles = {0};
    cr_assert(os_folder_list(test_arena(), BUILD_FOLDER "/sim/profiles", &profiles, NULL) &&
              profiles.count > 0);
    LIST_EACH (const char *, profile, &profiles) {
        Run run = run_gpuvet("doctor", "--strict", "--json", "-",
                             arena_format(test_arena(), "--simulate=%s", *profile));
        assert_exit(run, 0);
        cr_assert_str_eq(run_field(&run, "cublas.load", "status"), "PASS");
    }
}

Test(whole, the_docs_have_one_entry_for_each_finding) {
    Arena *arena = test_arena();
    const char *folder = SOURCE_FOLDER "/docs/findings";
    Strings pages = {0}, entries = {0}, ids = {0};
    cr_assert(os_folder_list(arena, folder, &pages, NULL));
    LIST_EACH (const char *, page, &pages) {
        Strings lines =
            strings_split(arena, os_file_read(arena, path_join(arena, folder, *page), MIB, NULL, NULL), '\n');
        LIST_EACH (const char *, line, &lines)
            if (text_starts_with(*line, "## "))
                strings_add(arena, &entries, *line + strlen("## "));
            else if (text_starts_with(*line, "| `")) // or a row of a table
                strings_add(arena, &entries, arena_copy_n(arena, *line + 3, strcspn(*line + 3, "`")));
    }
    for (size_t i = 0; doctor_finding_kind(i); i++) {
        const char *id = doctor_finding_kind(i)->id;
        cr_expect(strings_contain(&entries, id), "docs/findings has no entry for %s", id);
        cr_expect_not(strings_contain(&ids, id), "%s is declared twice", id);
        strings_add(arena, &ids, id);
    }
    cr_assert_gt(ids.count, 20);
}

Test(whole, a_named_pipe_is_reported_and_never_opened) {
    farm_healthy();
    farm_remove(LIB_12 "/libcublasLt");
    cr_assert_eq(mkfifo(sandbox_path(LIB_12 "/libcublasLt.so.12"), 0600), 0);
    cr_assert(inventory_would_block(farm_inventory(), COMPONENT_CUBLAS));
    cr_assert_not(inventory_would_block(farm_inventory(), COMPONENT_RUNTIME));
    assert_only_failure("cublas.file");
}

Test(whole, the_ids_of_doctor_all_can_be_selected) {
    assert_exit(run_gpuvet("doctor", "--all", "--simulate", "--only", "toolkit.install,cudnn.install"), 0);
}
