// A line of the CSV that ncu prints, which may hold anything.
//
// ncu quotes every cell, and leaves the quotes in a line of source as they are. So a row may seem
// to have more cells than its header. Such text is only ever near the start, and columns are
// therefore counted from the end.
#pragma once

#include <stdbool.h>

#include "base/words.h"

// Replaces the cells with those of the next line, and moves *text on. False at the end.
bool table_next_row(const char **text, struct words *cells);

struct table_row {
    const struct words *header;
    const struct words *cells;
};

// The cell under the last column of that name, or "".
const char *table_text(struct table_row row, const char *column);
// NaN where the cell is missing, or is no finite number from 0 up.
double table_number(struct table_row row, const char *column);
