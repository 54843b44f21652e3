// What was left alone because root runs us, and another user could have changed it.
#include "doctor/rule.h"

static void judge(Diagnosis *diagnosis) {
    const Trust *trust = &diagnosis->evidence->trust;
    Components missed = trust->withheld & diagnosis->evidence->wanted;
    if (!missed)
        return;
    bool can_be_named =
        !(trust->withheld & (COMPONENT_BIT(COMPONENT_DRIVER) | COMPONENT_BIT(COMPONENT_NVML)));
    diagnosis_add(diagnosis, ID_UNTRUSTED, STATUS_SKIP, trust->withheld,
                  message_with("env.root", "file=%s spot=%s nameable=%s", trust->file, trust->weak_spot,
                               can_be_named ? "yes" : ""));
}

static const FindingKind kinds[] = {{ID_UNTRUSTED, "As root: no other user can change what would be loaded"}};

const Rule trust_rules = {judge, kinds, COUNT_OF(kinds)};
