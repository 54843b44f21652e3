// English that the program composes itself, and saves as it is: "first in LD_LIBRARY_PATH", "9m30s", the
// title of a check. It is recognised when it is shown, from the files in host/words/zh-phrases/:
//
//     [what activity]
//     copy from GPU {from} to GPU {to} => 从 GPU {from} 到 GPU {to} 的复制
//
// A heading names the arguments in which its phrases are looked for, so that a path or a name is never taken
// for one. The first phrase that fits the whole value wins. What a {name} stands for is looked up in turn,
// under that name, and so is each item of a list with commas.
#pragma once

#include "base/arena.h"

// `english` in the chosen language, or itself when it is no known phrase of `argument`.
const char *phrase_say(Arena *arena, const char *argument, const char *english);
