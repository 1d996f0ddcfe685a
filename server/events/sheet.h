// CSV: read as spreadsheets save it and people paste it, and written so that no cell can run.
#pragma once

#include "base/buffer.h"
#include "base/json.h"

#define SHEET_MAX_COLUMNS 256

// Yields an array of {line, cells}, with the cells trimmed and the empty rows left out. Cells are
// parted by tabs, semicolons or commas. Fails with ERROR_INVALID on a quote that is never closed,
// and with ERROR_TOO_LARGE.
MUST_USE bool sheet_parse(const char *text, int most_rows, cJSON **rows, struct error *err);
// "" where the row has no such column.
const char *sheet_cell(const cJSON *row, int column);
// The column that has the earliest of these headings, in any case, or -1. The list ends with NULL.
int sheet_column(const cJSON *row, const char *const *headings);
// Appends a Skipped.
void sheet_skip(cJSON *skipped, const cJSON *row, const char *reason);

// A space stands for each control character.
void sheet_put_text(struct buffer *sheet, const char *text);
// NaN leaves the cell empty.
void sheet_put_number(struct buffer *sheet, double value);
void sheet_end_row(struct buffer *sheet);
