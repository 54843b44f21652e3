// `gpuvet --manual` prints the man page, from the tables that --help comes from.
#pragma once

#include "base/error.h"

#define MANUAL_COMMAND "--manual"

bool manual_print(Error *error);
