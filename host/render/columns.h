// A sheet's table for a terminal.
#pragma once

#include "render/sheet.h"

// One line a row, however long, so that grep finds a row whole. Figures and empty columns are left out.
void render_table(Page *page, const Table *table);
