// What root may run: only files that no other user can change.
#pragma once

#include "base/arena.h"

// False in a container whose root is an ordinary user outside it, and always on Windows.
bool os_is_root(void);

// The first file or folder on the way to `path`, with links followed, by which a user other than root could
// change what `path` names, or create it. NULL when there is none, or when the way leads into one of the
// absolute paths in `trusted`, which may be NULL. `path` is absolute too.
const char *os_weak_spot(Arena *arena, const char *path, const Strings *trusted);
