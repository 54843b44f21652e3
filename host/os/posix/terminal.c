#include "os/terminal.h"

const char *os_windows_shell(const Environment *environment) {
    (void)environment;
    return NULL;
}
