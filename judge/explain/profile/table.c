#include "judge/explain/profile/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

#define SEPARATOR "\",\""
#define MOST_CELLS 8192
// Far above any counter, and far below what a sum of them could overflow at.
#define MOST_NUMBER 1e30

bool table_next_row(const char **text, struct words *cells)
{
    words_free(cells);
    if (!**text) {
        return false;
    }
    const char *line = *text;
    size_t bytes = strcspn(line, "\n");
    *text += bytes + (line[bytes] == '\n');
    if (bytes < 2 || line[0] != '"' || line[bytes - 1] != '"') {
        return true;
    }
    AUTO_FREE char *inner = string_format("%.*s", (int)bytes - 2, line + 1);
    for (char *cell = inner; cell && cells->count < MOST_CELLS;) {
        char *end = strstr(cell, SEPARATOR);
        if (end) {
            *end = '\0';
        }
        words_add(cells, cell);
        cell = end ? end + strlen(SEPARATOR) : NULL;
    }
    return true;
}

const char *table_text(struct table_row row, const char *column)
{
    for (size_t back = 1; back <= row.header->count && back <= row.cells->count; back++) {
        if (strcmp(row.header->items[row.header->count - back], column) == 0) {
            return row.cells->items[row.cells->count - back];
        }
    }
    return "";
}

double table_number(struct table_row row, const char *column)
{
    const char *text = table_text(row, column);
    char *end = NULL;
    double number = strtod(text, &end);
    return end > text && !*end && number >= 0 && number < MOST_NUMBER ? number : NAN;
}
