#include "render/view.h"

#include "base/json.h"
#include "render/compare.h"
#include "render/fleet.h"
#include "render/section.h"
#include "render/text.h"

static const CommandView run_view = {
    .verdict = verdict_of_run, .text = render_run, .sections = sections_of_run, .rows = csv_of_checks};

static const CommandView *const views[] = {
    &run_view,
    &fleet_view,
    &compare_view,
};

CommandView view_of(const Result *result) {
    CommandView view = run_view;
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        if (!text_equal(views[i]->command, json_get_text(result->document, "command")))
            continue;
        view.verdict = views[i]->verdict ? views[i]->verdict : view.verdict;
        view.text = views[i]->text ? views[i]->text : view.text;
        view.sections = views[i]->sections ? views[i]->sections : view.sections;
        view.rows = views[i]->rows ? views[i]->rows : view.rows;
    }
    return view;
}
