#include "render/section.h"

void sections_of_run(Sheet *sheet, const Result *result) {
    section_findings(sheet, result);
    section_checks(sheet, result);
}
