#include "cli/command.h"

#include "base/json.h"
#include "burn/health.h"
#include "burn/workload.h"
#include "cli/console.h"
#include "doctor/doctor.h"
#include "plan/machine.h"
#include "plan/table.h"

enum {
    TITLE_COLUMN = 28
};

// The same rows as a page and as JSON.
typedef struct {
    Page page;
    json_t *document, *section;
} Listing;

static void add_section(Listing *listing, const char *key, const char *heading) {
    if (listing->section)
        page_end_line(&listing->page);
    page_add(&listing->page, TONE_STRONG, page_phrase(&listing->page, "listed", heading));
    page_end_line(&listing->page);
    listing->section = json_array();
    json_object_set_new(listing->document, key, listing->section);
}

static void add_row(Listing *listing, const char *id, const char *title) {
    page_tab(&listing->page, 2);
    page_add(&listing->page, TONE_PLAIN, id);
    page_tab(&listing->page, TITLE_COLUMN);
    page_paragraph(&listing->page, TITLE_COLUMN, page_phrase(&listing->page, "listed", title));
    json_array_append_new(listing->section,
                          json_pack("{s:o, s:o}", "id", json_text(id), "title", json_text(title)));
}

static void add_checks(Listing *listing, bool benchmarks) {
    for (size_t i = 0; check_at(i); i++)
        if ((check_at(i)->suite == SUITE_BENCH) == benchmarks)
            add_row(listing, check_at(i)->id, check_at(i)->title);
}

static void add_ids(Listing *listing) {
    add_section(listing, "checks", "Checks, in the order in which they run");
    add_checks(listing, false);
    add_section(listing, "benchmarks",
                "Benchmarks, which `gpuvet bench` runs after the device and kernel checks");
    add_checks(listing, true);
    add_section(listing, "phases", "Phases, which `gpuvet burn` runs after those checks too");
    for (size_t i = 0; workload_at(i); i++)
        add_row(listing, workload_at(i)->id, workload_at(i)->title);
    add_section(listing, "health", "What `gpuvet burn` watches meanwhile, whichever phases run");
    for (size_t i = 0; health_rule(i); i++)
        add_row(listing, health_rule(i)->id, health_rule(i)->title);
    add_section(listing, "findings",
                "The doctor's findings, most of them reported only when something is wrong");
    for (size_t i = 0; doctor_finding_kind(i); i++)
        add_row(listing, doctor_finding_kind(i)->id, doctor_finding_kind(i)->title);
}

static bool add_offers(Listing *listing, const char *kind, const char *heading, Error *error) {
    Offers offers;
    if (!simulator_offers(&listing->page.arena, kind, &offers, error))
        return false;
    add_section(listing, kind, heading);
    LIST_EACH (const Offer, offer, &offers)
        add_row(listing, offer->name, offer->description);
    return true;
}

static int run_list(const Arguments *arguments, const Strings *operands, Error *error) {
    (void)operands;
    Listing listing = {.page = console_page(arguments), .document = json_object()};
    bool faults = arguments->values[OPTION_FAULTS], profiles = arguments->values[OPTION_PROFILES];
    if (!faults && !profiles)
        add_ids(&listing);
    bool listed =
        (!profiles || add_offers(&listing, "profiles", "Machines for --simulate=PROFILE", error)) &&
        (!faults || add_offers(&listing, "faults", "Faults for --simulate --inject FAULT", error)) &&
        console_deliver(arguments, &listing.page, listing.document, error);
    page_free(&listing.page);
    json_decref(listing.document);
    return listed ? 0 : EXIT_USAGE;
}

const Command command_list = {
    .name = "list",
    .summary = "list the checks, for --only and --skip",
    .options = OPTION_BIT(OPTION_FAULTS) | OPTION_BIT(OPTION_PROFILES) | OPTION_BIT(OPTION_JSON),
    .examples = "gpuvet list --faults|what the simulator can break",
    .run = run_list,
};
