// The languages that the user reads.
#pragma once

#include "base/environment.h"

// Tags such as "zh_CN.UTF-8" or "zh-CN", the most wanted first. Empty when the user has chosen none, or when
// the terminal can show only ASCII of our UTF-8. Windows has a setting of its own, and ignores `environment`.
Strings os_languages(Arena *arena, const Environment *environment);
