#include "os/terminal.h"

const char *os_windows_shell(const Environment *environment) {
    (void)environment;
    return NULL;
}

bool os_code_page_holds(const char *text) {
    (void)text;
    return false;
}
