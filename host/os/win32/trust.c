#include "os/trust.h"

bool os_is_root(void) {
    return false;
}

const char *os_weak_spot(Arena *arena, const char *path, const Strings *trusted) {
    (void)arena, (void)path, (void)trusted;
    return NULL;
}
