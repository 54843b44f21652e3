#include "fleet/parts.h"

#include "base/encoding.h"
#include "base/hostlist.h"
#include "base/json.h"
#include "os/file.h"
#include "os/path.h"
#include "result/folder.h"
#include "result/private_names.h"

static const size_t LARGEST_LIST = 16 * MIB;

static bool expect(Fleet *fleet, const char *list, const char *source, Error *error) {
    size_t before = fleet->expected.count;
    if (!hostlist_expand(&fleet->arena, list, &fleet->expected, error))
        return error_set(error, "%s: %s", source, error_cause(error));
    return fleet->expected.count > before || error_set(error, "%s names no node", source);
}

static bool expect_from_folder(Fleet *fleet, const char *operand, Error *error) {
    const char *path = path_join(&fleet->arena, operand, FLEET_NODES_FILE);
    if (os_file_info(operand).kind != OS_FOLDER || os_file_info(path).kind == OS_MISSING)
        return true;
    size_t size = 0;
    Text list = {0};
    const char *bytes = os_file_read(&fleet->arena, path, LARGEST_LIST, &size, error);
    bool read = bytes && encoding_to_utf8(bytes, size, &list, error)
                    ? expect(fleet, text_string(&list), path, error)
                    : error_set(error, "cannot read %s: %s", path, error_cause(error));
    text_free(&list);
    return read;
}

static void refuse(Fleet *fleet, const char *path, const Error *error) {
    if (fleet->reader.private_names)
        private_names_note_file(fleet->reader.private_names, path);
    json_array_append_new(fleet->refused, json_pack("{s:o, s:o}", "path", json_text(path), "error",
                                                    json_text(error_cause(error))));
}

static bool is_of_a_node(const Report *report) {
    static const char *const commands[] = {"check", "bench", "burn", "doctor", "info"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (text_equal(report->command, commands[i]))
            return true;
    return false;
}

static void read_file(Fleet *fleet, const char *path) {
    // NAME.jsonl follows NAME.json. A journal is slow to read, and adds nothing to its run's result.
    if (fleet->reports.count && report_has_journal(&fleet->reports.items[fleet->reports.count - 1], path))
        return;
    Report report;
    Error error = {""};
    if (!report_read(&fleet->reader, path, &report, &error)) {
        refuse(fleet, path, &error);
    } else if (is_of_a_node(&report)) {
        *LIST_ADD(&fleet->arena, &fleet->reports) = report;
    } else if (text_equal(report.command, "fleet") || text_equal(report.command, "compare")) {
        strings_add(&fleet->arena, &fleet->passed_over, path);
    } else {
        error_set(&error, "cannot use %s: its \"command\" is '%s', which this gpuvet does not know", path,
                  report.command);
        refuse(fleet, path, &error);
    }
}

static void keep_simulated_apart(Fleet *fleet) {
    const char *real = NULL;
    LIST_EACH (const Report, report, &fleet->reports)
        real = real || report->is_simulated ? real : report->path;
    fleet->is_simulated = !real && fleet->reports.count;
    size_t kept = 0;
    LIST_EACH (const Report, report, &fleet->reports) {
        Error error;
        if (real && report->is_simulated) {
            error_set(&error, "cannot use %s: it is simulated and %s is real, and the two never mix",
                      report->path, real);
            refuse(fleet, report->path, &error);
        } else {
            fleet->reports.items[kept++] = *report;
        }
    }
    fleet->reports.count = kept;
}

bool fleet_gather(Fleet *fleet, const FleetRequest *request, Error *error) {
    Strings paths = {0};
    if (request->nodes && !expect(fleet, request->nodes, "--nodes", error))
        return false;
    LIST_EACH (const char *, operand, request->operands)
        if (!request->nodes && !expect_from_folder(fleet, *operand, error))
            return false;
    // Where nodes are expected, an empty folder is news: none of them reported.
    LIST_EACH (const char *, operand, request->operands)
        if (!(fleet->expected.count ? folder_results_if_any : folder_results)(&fleet->arena, *operand, &paths,
                                                                              error))
            return false;
    LIST_EACH (const char *, path, &paths)
        read_file(fleet, *path);
    keep_simulated_apart(fleet);
    return fleet->reports.count || fleet->expected.count || json_array_size(fleet->refused) ||
           error_set(error, "no result of one machine is among these, which `gpuvet report` shows: %s",
                     strings_join(&fleet->arena, &fleet->passed_over, ", "));
}
