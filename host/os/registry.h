// Windows' registry, which is only ever read. Other systems have none, so nothing is found there.
#pragma once

#include "base/arena.h"

typedef struct {
    const char *name; // "" for the key's default value
    const char *text; // as stored; a number is in decimal, and a list of texts has one a line
    bool is_expanded; // REG_EXPAND_SZ: its readers fill in each %NAME%
} OsRegistryValue;

typedef struct {
    LIST_OF(OsRegistryValue) values; // binary ones are left out
    Strings subkeys;                 // their names, sorted
} OsRegistryKey;

// `path` starts with HKLM\ or HKCU\. The key is empty when it is absent or closed to this user.
OsRegistryKey os_registry_read(Arena *arena, const char *path);
