#include "server/events/sheet.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "base/text.h"
#include "base/text_file.h"

#define NO_BREAK_SPACE "\xC2\xA0"

struct reader {
    const char *at;
    char delimiter;
    int line;
};

static int count_lines_with(const char *text, char mark)
{
    int count = 0;
    bool counted = false;
    for (bool quoted = false; *text; text++) {
        quoted ^= *text == '"';
        count += !quoted && !counted && *text == mark;
        counted = quoted ? counted : (counted || *text == mark) && *text != '\n';
    }
    return count;
}

// The mark that most lines have. A tie goes to the one that is rarer inside names and numbers.
static char find_delimiter(const char *text)
{
    char found = ',';
    int most = 0;
    for (const char *mark = "\t;,"; *mark; mark++) {
        int count = count_lines_with(text, *mark);
        if (count > most) {
            most = count;
            found = *mark;
        }
    }
    return found;
}

static bool read_cell(struct reader *reader, cJSON *cells, struct error *err)
{
    AUTO_BUFFER struct buffer cell = {0};
    int first_line = reader->line;
    const char *at = reader->at + strspn(reader->at, " ");
    bool quoted = *at == '"';
    bool spaced = false;
    for (at += quoted; *at && (quoted || (*at != reader->delimiter && *at != '\n')); at++) {
        bool no_break = text_starts_with(at, NO_BREAK_SPACE);
        if (no_break || strchr(" \t\n", *at)) {
            reader->line += *at == '\n';
            at += no_break;
            spaced = cell.bytes > 0;
        } else if (quoted && *at == '"' && at[1] != '"') {
            quoted = false;
        } else {
            at += quoted && *at == '"';
            buffer_append(&cell, " ", spaced);
            buffer_append(&cell, at, 1);
            spaced = false;
        }
    }
    reader->at = at;
    cJSON_AddItemToArray(cells, cJSON_CreateString(buffer_text(&cell)));
    return !quoted ||
           error_set(err, ERROR_INVALID, "line %d has a quote that is never closed", first_line);
}

static bool read_row(struct reader *reader, cJSON *rows, struct error *err)
{
    AUTO_JSON cJSON *row = cJSON_CreateObject();
    cJSON_AddNumberToObject(row, "line", reader->line);
    cJSON *cells = cJSON_AddArrayToObject(row, "cells");
    bool filled = false;
    for (int column = 0; column == 0 || *reader->at == reader->delimiter; column++) {
        if (column == SHEET_MAX_COLUMNS) {
            return error_set(err, ERROR_TOO_LARGE, "line %d has more than %d columns", reader->line,
                             SHEET_MAX_COLUMNS);
        }
        reader->at += column > 0;
        if (!read_cell(reader, cells, err)) {
            return false;
        }
        filled |= *sheet_cell(row, column) != '\0';
    }
    reader->at += *reader->at == '\n';
    reader->line++;
    // Excel's hint stands first, and anywhere else the same text is somebody's cell.
    if (filled && (rows->child || !text_starts_with(sheet_cell(row, 0), "sep="))) {
        cJSON_AddItemToArray(rows, TAKE(row));
    }
    return true;
}

bool sheet_parse(const char *text, int most_rows, cJSON **rows, struct error *err)
{
    AUTO_BUFFER struct buffer lines = {0};
    text_file_clean(text, strlen(text), &lines);
    struct reader reader = {buffer_text(&lines), find_delimiter(buffer_text(&lines)), 1};
    AUTO_JSON cJSON *read = cJSON_CreateArray();
    while (*reader.at) {
        if (!read_row(&reader, read, err)) {
            return false;
        }
        if (reader.line > most_rows && cJSON_GetArraySize(read) > most_rows) {
            return error_set(err, ERROR_TOO_LARGE, "the list has more than %d rows", most_rows);
        }
    }
    *rows = TAKE(read);
    return true;
}

const char *sheet_cell(const cJSON *row, int column)
{
    const cJSON *cell = cJSON_GetArrayItem(json_member(row, "cells"), column);
    return cell ? cell->valuestring : "";
}

// "User name", "user_name" and "Username:" are one heading.
static bool is_heading(const char *cell, const char *heading)
{
    for (; *cell; cell++) {
        if (!strchr(" _-:*", *cell) && strncasecmp(cell, heading++, 1) != 0) {
            return false;
        }
    }
    return !*heading;
}

int sheet_column(const cJSON *row, const char *const *headings)
{
    const cJSON *cells = json_member(row, "cells");
    for (; *headings; headings++) {
        int column = 0;
        for (const cJSON *cell = cells ? cells->child : NULL; cell; cell = cell->next, column++) {
            if (is_heading(cell->valuestring, *headings)) {
                return column;
            }
        }
    }
    return -1;
}

void sheet_skip(cJSON *skipped, const cJSON *row, const char *reason)
{
    AUTO_BUFFER struct buffer text = {0};
    const cJSON *cells = json_member(row, "cells");
    const cJSON *cell = NULL;
    cJSON_ArrayForEach (cell, cells) {
        buffer_printf(&text, "%s%s", text.bytes && *cell->valuestring ? ", " : "",
                      cell->valuestring);
    }
    cJSON *item = json_append_object(skipped);
    json_add_integer(item, "line", json_integer(row, "line"));
    json_add_text(item, "text", buffer_text(&text));
    json_add_text(item, "reason", reason);
}

// The mark makes Excel read the file as UTF-8.
static void begin_cell(struct buffer *sheet)
{
    if (!sheet->bytes) {
        buffer_puts(sheet, BYTE_ORDER_MARK);
    } else if (sheet->data[sheet->bytes - 1] != '\n') {
        buffer_puts(sheet, ",");
    }
}

// A spreadsheet that parts cells by semicolons starts a new one after each, whatever the quotes.
void sheet_put_text(struct buffer *sheet, const char *text)
{
    AUTO_FREE char *printable = memory_new(strlen(text) + 1, TEXT_PRINTABLE_GROWTH);
    text_printable(text, strlen(text), printable);
    begin_cell(sheet);
    buffer_puts(sheet, "\"");
    bool at_start = true;
    for (const char *at = printable; *at; at++) {
        const char *letter = strchr("\t\n", *at) ? " " : at;
        buffer_append(sheet, "'", at_start && strchr("=+-@", *letter));
        buffer_append(sheet, "\"", *letter == '"');
        buffer_append(sheet, letter, 1);
        at_start = *letter == ';' || (at_start && strchr(" \"", *letter));
    }
    buffer_puts(sheet, "\"");
}

void sheet_put_number(struct buffer *sheet, double value)
{
    begin_cell(sheet);
    if (!isnan(value)) {
        buffer_printf(sheet, "%.10g", value);
    }
}

void sheet_end_row(struct buffer *sheet)
{
    buffer_puts(sheet, "\r\n");
}
