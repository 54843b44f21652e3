#include "doctor/rule.h"

extern const Rule trust_rules, driver_rules, identity_rules;
extern const Rule file_rules, toolkit_rules, compiler_rules, cudnn_rules, load_rules, env_rules;
extern const Rule path_rules, interpreter_rules, framework_rules, way_forward_rules;

// Causes come before their effects: a rule leaves alone what an earlier one has blocked.
static const Rule *const rules[] = {
    &trust_rules,       &driver_rules,    &file_rules,        &toolkit_rules, &compiler_rules,
    &cudnn_rules,       &load_rules,      &path_rules,        &env_rules,     &identity_rules,
    &interpreter_rules, &framework_rules, &way_forward_rules,
};

// `doctor --all` gives the rules' findings about a further install under these ids.
static const FindingKind install_kinds[] = {
    {"toolkit.install", "With doctor --all: every other toolkit works"},
    {"cudnn.install", "With doctor --all: every other cuDNN works"},
};

Findings doctor_diagnose(Arena *arena, const Evidence *evidence) {
    Diagnosis diagnosis = {.arena = arena, .evidence = evidence, .inventory = evidence->inventory};
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        rules[i]->judge(&diagnosis);
    return diagnosis.findings;
}

const FindingKind *doctor_finding_kind(size_t index) {
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (index < rules[i]->kind_count)
            return &rules[i]->kinds[index];
        index -= rules[i]->kind_count;
    }
    return index < COUNT_OF(install_kinds) ? &install_kinds[index] : NULL;
}
