#include "compare/compare.h"

bool side_add(Side *side, const Result *result, const char *name, Error *error) {
    (void)side, (void)result, (void)name, (void)error;
    return true;
}

void side_free(Side *side) {
    (void)side;
}

bool compare_sides(const Sides *sides, const CompareOptions *options, Result *result, Error *error) {
    (void)sides, (void)options, (void)result;
    return error_set(error, "this build cannot compare results");
}
