// The installs that a comparison sets against each other. Only files are read.
#pragma once

#include "plan/turns.h"

typedef struct {
    // The values of --toolkit and --cudnn. One that is given once holds for every contender, and two lists
    // are paired in order.
    Strings toolkits, cudnns;
    // Instead: every toolkit with the cuDNN that --toolkit would give it, the active one first, and then
    // every other cuDNN that has a CUDA to run on.
    bool all;
} Lineup;

// Gives two or more, each with `request` turned to its install and a label of its own. Fails when there are
// fewer, or an option names what is not installed.
bool contenders_find(Arena *arena, const Request *request, const Lineup *lineup, Contenders *contenders,
                     Error *error);
