// device.identity: real cards' figures, re-marked cards, and the simulator's fake.
#include "doctor/rule.h"
#include "facts/card.h"
#include "facts/table.h"
#include "support/run.h"
#include "support/sandbox.h"

#include "base/json.h"

#include <criterion/criterion.h>
#include <string.h>

extern const Rule identity_rules;

typedef struct {
    const char *name, *capability;
    int sm_count, memory_mib, bus_bits;
    const char *pci_id;
    const char *flag; // a property that is true; "mig" gives an instance's UUID
} Card;

typedef struct {
    const char *status, *summary; // "" for no finding
} Judged;

static Inventory inventory;

static Judged judge(Card card) {
    Arena *arena = test_arena();
    json_t *properties = json_pack("{s:i, s:I, s:i, s:s*, s:b}", "sm_count", card.sm_count, "memory_bytes",
                                   (json_int_t)card.memory_mib << 20, "memory_bus_bits", card.bus_bits,
                                   "pci_id", card.pci_id, "ecc", 0);
    if (card.flag)
        json_object_set_new(properties, card.flag, json_true());
    Evidence evidence = {.inventory = &inventory};
    *LIST_ADD(arena, &evidence.devices) = (Device){.name = card.name,
                                                   .uuid = text_equal(card.flag, "mig") ? "MIG-0" : "GPU-0",
                                                   .pci_address = "0000:01:00.0",
                                                   .capability = version_parse(card.capability),
                                                   .properties = properties};
    Diagnosis diagnosis = {.arena = arena, .evidence = &evidence, .inventory = &inventory};
    identity_rules.judge(&diagnosis);
    json_decref(properties);
    const Finding *finding = diagnosis.findings.items;
    if (!finding)
        return (Judged){"", ""};
    cr_assert_eq(finding->blocks, 0);
    cr_assert(finding->status == STATUS_PASS || message_word(arena, &finding->message, "fix"));
    return (Judged){status_name(finding->status), message_word(arena, &finding->message, "summary")};
}

static void expect_all(const Card *cards, size_t count, const char *status) {
    for (size_t i = 0; i < count; i++) {
        Judged judged = judge(cards[i]);
        cr_expect_str_eq(judged.status, status, "%zu, %s: '%s' %s", i, cards[i].name, judged.status,
                         judged.summary);
    }
}

Test(identity, healthy_cards_pass) {
    static const Card cards[] = {
        // Memory as published logs of nvidia-smi (total less reserved) and deviceQuery give it.
        {"NVIDIA GeForce RTX 4080 SUPER", "8.9", 80, 16376 - 434, 256, "2702", NULL},
        {"NVIDIA GeForce RTX 2080 SUPER", "7.5", 48, 8192, 256, "1e81", NULL},
        {"NVIDIA H100 80GB HBM3", "9.0", 132, 81559 - 479, 5120, "2330", "ecc"},
        {"NVIDIA A100-PCIE-40GB", "8.0", 108, 40339, 5120, "20f1", "ecc"},
        {"NVIDIA A100 80GB PCIe", "8.0", 108, 81038, 5120, NULL, "ecc"},
        // Either bus width, ECC on GDDR, a small card's reserve, and a name from before driver 465.
        {"NVIDIA H200", "9.0", 132, 143771, 6016, "2335", "ecc"},
        {"NVIDIA H200", "9.0", 132, 143156, 6144, "2335", "ecc"},
        {"Tesla T4", "7.5", 40, 14912, 256, "1eb8", "ecc"},
        {"NVIDIA GeForce RTX 4090", "8.9", 128, 22600, 384, "2684", "ecc"},
        {"GeForce RTX 2060", "7.5", 30, 5700, 192, "1f08", NULL},
        // Another variant than the id's usual one, an id that is not listed, and MPS without a limit.
        {"NVIDIA GeForce RTX 3060", "8.6", 28, 7950, 128, "2504", NULL},
        {"NVIDIA GeForce RTX 5060", "12.0", 30, 7700, 128, "2f06", NULL},
        {"NVIDIA GeForce RTX 4090", "8.9", 128, 24090, 384, "2684", "mps"},
    };
    expect_all(cards, COUNT_OF(cards), "PASS");
}

Test(identity, every_variant_belongs_to_a_card_and_passes) {
    CardVariants variants = facts_card_variants(test_arena());
    size_t rows = 0;
    for (FactRow row = facts_rows("card-variants"); facts_next(&row);)
        rows++;
    cr_assert(rows > 40 && variants.count == rows);
    LIST_EACH (const CardVariant, variant, &variants) {
        Card card = {variant->card.name,
                     variant->card.capability.text,
                     variant->sm_count,
                     variant->memory_gib * 1024 - 450,
                     variant->bus_bits,
                     NULL,
                     NULL};
        expect_all(&card, 1, "PASS");
    }
}

Test(identity, what_cannot_be_judged_gets_no_finding) {
    static const Card cards[] = {
        {"NVIDIA GeForce RTX 4090 Laptop GPU", "8.9", 76, 16050, 256, "2717", NULL},
        {"NVIDIA GeForce RTX 2070 with Max-Q Design", "7.5", 36, 7980, 256, "1f10", NULL},
        {"NVIDIA GeForce RTX 2060", "7.5", 30, 5930, 192, "1f11", NULL},
        {"NVIDIA GeForce RTX 2080 Super", "7.5", 48, 7980, 256, "1e93", NULL},
        {"NVIDIA H100 80GB HBM3 MIG 3g.40gb", "9.0", 60, 40448, 2560, "2330", NULL},
        {"NVIDIA H100 80GB HBM3", "9.0", 32, 20096, 1280, "2330", "mig"},
        {"GRID T4-8Q", "7.5", 40, 8192, 256, "1eb8", NULL},
        {"Tesla T4", "7.5", 40, 4096, 256, "1eb8", "vgpu"},
        {"NVIDIA H100 80GB HBM3", "9.0", 26, 8192, 5120, "2330", "mps"},
        {"NVIDIA GB10", "12.1", 48, 122500, 256, "2e12", "integrated"},
        {"NVIDIA GeForce GTX 1060", "6.1", 10, 6070, 192, "1c03", NULL},
        {"NVIDIA GeForce RTX 6090", "13.0", 200, 49000, 512, "3f00", NULL},
        // A variant newer than the tables, and a driver that does not tell the bus.
        {"NVIDIA GeForce RTX 5070", "12.0", 50, 18000, 192, "2f44", NULL},
        {"NVIDIA GeForce RTX 4090", "8.9", 128, 24090, 0, "2684", NULL},
    };
    expect_all(cards, COUNT_OF(cards), "");
}

Test(identity, two_witnesses_with_a_firm_one_fail) {
    static const Card cards[] = {
        {"NVIDIA GeForce RTX 4090", "8.6", 82, 24250, 384, "2684", NULL},
        {"NVIDIA GeForce RTX 4090", "8.9", 46, 12000, 192, "2684", NULL},
        {"NVIDIA GeForce RTX 4090", "8.9", 46, 12000, 192, "27ff", NULL},
        {"NVIDIA GeForce RTX 4090", "8.9", 114, 24090, 384, "2685", NULL},
        {"NVIDIA GeForce RTX 4090", "8.6", 28, 12000, 192, NULL, "mps"},
    };
    expect_all(cards, COUNT_OF(cards), "FAIL");
}

Test(identity, anything_less_warns) {
    static const Card cards[] = {
        // One witness: doubled memory, a lost channel, missing SMs, the id.
        {"NVIDIA GeForce RTX 4090", "8.9", 128, 48600, 384, "2684", NULL},
        {"NVIDIA GeForce RTX 4090", "8.9", 128, 20100, 320, "2684", NULL},
        {"NVIDIA GeForce RTX 4090", "8.9", 126, 24090, 384, "2684", NULL},
        {"NVIDIA GeForce RTX 5090", "12.0", 170, 32100, 512, "2b87", NULL},
        // What ECC would take, without ECC.
        {"NVIDIA GeForce RTX 4090", "8.9", 128, 22600, 384, "2684", NULL},
        // Two witnesses that rationing could explain, and two from a row that is not firm.
        {"NVIDIA H100 80GB HBM3", "9.0", 26, 8192, 5120, "2330", NULL},
        {"NVIDIA GeForce RTX 3080", "8.6", 46, 7970, 256, "2206", NULL},
        // The figures of two variants, mixed.
        {"NVIDIA GeForce RTX 3080", "8.6", 68, 12000, 384, "2206", NULL},
    };
    expect_all(cards, COUNT_OF(cards), "WARN");
}

Test(identity, the_finding_gives_the_evidence_and_the_real_card) {
    const char *summary =
        judge((Card){"NVIDIA GeForce RTX 4090", "8.6", 82, 24250, 384, "2684", NULL}).summary;
    cr_assert_str_eq(summary, "this GPU calls itself NVIDIA GeForce RTX 4090, but it is not one\n"
                              "Its compute capability is 8.6, not 8.9.\n"
                              "It has 82 SMs, not 128.\n"
                              "It looks like: GeForce RTX 3090.");
}

Test(identity, the_bus_gives_the_id_when_nvml_does_not) {
    *LIST_ADD(test_arena(), &inventory.kernel.cards) =
        (PciCard){.address = "0000:01:00.0", .id = 0x2786, .holder = "nvidia"};
    Judged judged = judge((Card){"NVIDIA GeForce RTX 4070 Ti", "8.9", 46, 12000, 192, NULL, NULL});
    cr_assert_str_eq(judged.status, "FAIL");
    assert_contains(judged.summary, "2786, belongs to the GeForce RTX 4070.");
}

Test(identity, an_mps_variable_excuses_a_share) {
    environment_set(test_arena(), &inventory.request.environment, "CUDA_MPS_ACTIVE_THREAD_PERCENTAGE", "20");
    cr_assert_str_empty(judge((Card){"Tesla T4", "7.5", 8, 14912, 256, "1eb8", "ecc"}).status);
}

Test(identity, the_simulated_fake_fails_on_its_own_gpu_alone) {
    Run run = run_gpuvet("doctor", "--simulate=two-gpus", "--inject", "fake-card@1", "--json", "-");
    assert_exit(run, 1);
    cr_assert_str_eq(run_ids(&run, "FAIL"), "device.identity");
    cr_assert_null(run_check(&run, "device.identity", 0));
    assert_contains(run_field(&run, "device.identity", "summary"), "a chip of the Ada generation");
}

Test(identity, a_healthy_simulated_gpu_gets_its_bar_and_no_finding) {
    Run run = run_gpuvet("doctor", "--simulate", "--strict", "--json", "-");
    assert_exit(run, 0);
    cr_assert_null(run_check(&run, "device.identity", -1));
    Device device = device_from_json(json_array_get(json_object_get(run.json, "devices"), 0));
    cr_assert(json_get_flag(device.properties, "resizable_bar"));
    cr_assert_str_eq(json_get_text(device.properties, "pci_id"), "26ff");
    assert_contains(run_gpuvet("info", "--simulate").out, "Resizable BAR");
    assert_lacks(run_gpuvet("info", "--simulate=quiet-nvml").out, "Resizable BAR");
}

Test(identity, a_name_without_variants_is_still_held_to_its_generation) {
    cr_assert_str_eq(judge((Card){"NVIDIA GeForce GTX 1050 Ti", "5.2", 6, 4096, 128, NULL, NULL}).status,
                     "WARN");
    cr_assert_str_eq(judge((Card){"NVIDIA GeForce GTX 1050 Ti", "6.1", 6, 4096, 128, NULL, NULL}).status, "");
}
