#include "windows_host/host.h"

Host host;

void host_start(void) {
    const char *root = sandbox_path("");
    host = (Host){.inventory.request.root = root, .evidence.inventory = &host.inventory};
    host.inventory.request.environment.as_windows = true;
    host.survey = (Survey){.arena = test_arena(),
                           .inventory = &host.inventory,
                           .environment = &host.inventory.request.environment,
                           .machine = machine_of(test_arena(), root, &host.inventory.request.environment)};
    for (Component component = 0; component < COMPONENT_COUNT; component++)
        host.evidence.probes[component] = (Probe){.call = "", .detail = "", .output = ""};
}

void host_set(const char *variable, const char *value) {
    environment_set(test_arena(), &host.inventory.request.environment, variable, value);
}

Device *host_gpu(const char *name, const char *capability) {
    Devices *devices = &host.evidence.devices;
    host.evidence.probes[COMPONENT_DRIVER].state = PROBE_OK;
    host.evidence.probes[COMPONENT_DRIVER].cuda = version_parse("12.6");
    Device device = {.index = (int)devices->count,
                     .name = name,
                     .uuid = "",
                     .pci_address = "",
                     .capability = version_parse(capability)};
    Device *added = LIST_ADD(test_arena(), devices);
    *added = device;
    return added;
}

void assert_worded_for_windows(const char *text) {
    static const char *const unwanted[] = {"{",       " ()",   "sudo", "libcud",  ".so.", "LD_LIBRARY_PATH",
                                           "export ", "dmesg", "gcc",  "ldconfig"};
    for (size_t i = 0; i < COUNT_OF(unwanted); i++)
        assert_lacks(text, unwanted[i]);
}

Said host_expect(const char *prefix, const char *expected) {
    Arena *arena = test_arena();
    host.inventory.kernel = kernel_side_read_windows(arena, host.inventory.request.root);
    Findings findings = doctor_diagnose(arena, &host.evidence);
    Strings found = {0};
    Said said = {"", ""};
    LIST_EACH (const Finding, finding, &findings) {
        if (!text_starts_with(finding->id, prefix))
            continue;
        const char *fix = message_word(arena, &finding->message, "fix");
        said = (Said){message_word(arena, &finding->message, "summary"), fix ? fix : ""};
        cr_assert(*said.fix || finding->status < STATUS_WARN, "%s has no fix", finding->message.key);
        assert_worded_for_windows(arena_format(arena, "%s\n%s", said.summary, said.fix));
        strings_add(arena, &found, arena_format(arena, "%s %s", finding->id, status_name(finding->status)));
    }
    const char *all = strings_join(arena, &found, ", ");
    cr_assert(text_equal(all, expected), "%s, not %s:\n%s", all, expected, said.summary);
    return said;
}
