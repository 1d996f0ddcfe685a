// CSV, as rosters and lists of candidates come. Whatever is read can be written, and then holds no
// cell that a spreadsheet would run, and no control character. No row of a list of people is lost.
#include "server/events/sheet.h"

#include <stdlib.h>
#include <string.h>

#include "server/events/people.h"
#include "tests/fuzz/fuzz.h"

#define MOST_ROWS 50

static void write_and_read(const char *cell)
{
    AUTO_BUFFER struct buffer written = {0};
    sheet_put_text(&written, "first");
    sheet_put_text(&written, "second");
    sheet_end_row(&written);
    sheet_put_text(&written, cell);
    sheet_put_text(&written, "last");
    sheet_end_row(&written);

    AUTO_JSON cJSON *rows = NULL;
    struct error err;
    BUG_UNLESS(sheet_parse(buffer_text(&written), MOST_ROWS, &rows, &err));
    const cJSON *row = cJSON_GetArrayItem(rows, 1);
    const char *again = sheet_cell(row, 0);
    BUG_UNLESS(cJSON_GetArraySize(rows) == 2 && strcmp(sheet_cell(row, 1), "last") == 0);
    BUG_UNLESS(!*again || !strchr("=+-@", *again));
    for (const unsigned char *at = (const unsigned char *)again; *at; at++) {
        BUG_UNLESS(*at >= ' ' && *at != 0x7F && !(*at == 0xC2 && at[1] >= 0x80 && at[1] < 0xA0));
    }
}

static bool is_account(void *context, const char *name)
{
    (void)context;
    return *name == 'a';
}

static void check_every_row_is_told(const cJSON *list, const char *key, int least)
{
    BUG_UNLESS(cJSON_GetArraySize(json_member(list, "rows")) >= least);
    const cJSON *row = NULL;
    cJSON_ArrayForEach (row, json_member(list, "rows")) {
        BUG_UNLESS(people_is_person(row) == (*json_string_or(row, key, "") != '\0'));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    AUTO_FREE char *text = fuzz_text(data, bytes);
    AUTO_JSON cJSON *rows = NULL;
    struct error err = {0};
    if (!sheet_parse(text, MOST_ROWS, &rows, &err)) {
        BUG_UNLESS(err.kind == ERROR_INVALID || err.kind == ERROR_TOO_LARGE);
        return 0;
    }
    BUG_UNLESS(cJSON_GetArraySize(rows) <= MOST_ROWS);
    const cJSON *row = NULL;
    cJSON_ArrayForEach (row, rows) {
        write_and_read(sheet_cell(row, 0));
    }
    AUTO_JSON cJSON *candidates = NULL;
    AUTO_JSON cJSON *roster = NULL;
    if (people_read_candidates(text, MOST_ROWS, (struct people_layout){0}, &candidates, &err)) {
        check_every_row_is_told(candidates, "name", cJSON_GetArraySize(rows));
    }
    BUG_UNLESS(people_read_roster(text, MOST_ROWS, (struct people_layout){0}, true,
                                  (struct people_accounts){is_account, NULL}, &roster, &err));
    check_every_row_is_told(roster, "user", cJSON_GetArraySize(rows));
    return 0;
}

void fuzz_make_seeds(void)
{
    fuzz_seed_text("name,email\nada,ada@example.org\n");
    fuzz_seed_text(
        "\xef\xbb\xbfsep=;\r\nRoster\r\n\"Name\";Team\r\n\"a \"\"b\"\"\r\nc\"; =1+1\r\n;;\r\n");
    fuzz_seed_text("A <a@x>, B <b@x>\nada,Red\nlinus,Login\n");
    fuzz_seed_text("Email\tName\r@x\t\xc2\xa0 bob \r\"open");
}
