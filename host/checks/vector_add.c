#include "gpu/vector_add.h"
#include "checks/check.h"
#include "gpu/copy.h"

static bool run_vector_add(CheckRun *run) {
    CUfunction kernel = NULL;
    size_t verified = 0;
    if (launch_find(run->gpu, "vector_add", "vector_add", &kernel) &&
        vector_add_verify(run->gpu, kernel, run->job->seed, &verified))
        return check_verified(run, verified);
    Message *why = &run->gpu->setback.message;
    if (text_equal(why->key, "mismatch.elements"))
        copy_take_blame(run->gpu, run->job->seed, why);
    return false;
}

const Check check_vector_add = {
    .id = "kernel.vector_add",
    .title = "a vector addition gives exactly the CPU's sums",
    .suite = SUITE_EVERY,
    .required = true,
    .after = "kernel.hello",
    .run = run_vector_add,
};
