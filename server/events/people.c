#include "server/events/people.h"

#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "server/events/sheet.h"

#define VALUE_MAX_BYTES 200

enum column_role {
    COLUMN_IGNORED,
    COLUMN_NAME,
    COLUMN_EMAIL,
    COLUMN_USER,
    COLUMN_TEAM,
    COLUMN_ROLE_COUNT,
};

static const char *const role_names[COLUMN_ROLE_COUNT] = {"ignored", "name", "email", "user",
                                                          "team"};

static const char *const name_headings[] = {
    "fullname", "candidatename", "applicantname", "name", "candidate", "applicant", NULL};
static const char *const first_headings[] = {"firstname", "givenname", NULL};
static const char *const last_headings[] = {"lastname", "surname", "familyname", NULL};
static const char *const email_headings[] = {"candidateemail", "applicantemail", "email",
                                             "emailaddress", NULL};
static const char *const user_headings[] = {"user",  "username", "account", "accountname",
                                            "login", "handle",   "name",    NULL};
static const char *const team_headings[] = {"team", "teamname", "group", "groupname", NULL};

struct table {
    cJSON *rows;
    int width;
    const cJSON *header; // or NULL
    enum column_role roles[SHEET_MAX_COLUMNS];
    const char *doubt; // or NULL
};

static void table_free(struct table *table)
{
    cJSON_Delete(table->rows);
}

bool people_is_address(const char *text)
{
    const char *at = strchr(text, '@');
    return at && at > text && at[1] && !strchr(at + 1, '@') && !strpbrk(text, " \t\r\n<>,;\"");
}

static bool has_address(const char *cell)
{
    return *cell && strchr(cell + 1, '@');
}

static bool is_filled(const char *cell)
{
    return *cell;
}

static bool has_digit_or_nothing(const char *cell)
{
    return !*cell || strpbrk(cell, "0123456789");
}

static bool is_other_than_address(const char *cell)
{
    return *cell && !has_address(cell);
}

// As in Ada Lovelace <ada@example.org>.
static bool is_named_address(const char *cell)
{
    const char *bracket = strchr(cell, '<');
    return bracket && bracket > cell && has_address(bracket + 1);
}

static bool is_bare_address(const char *cell)
{
    return has_address(cell) && !strchr(cell, ' ');
}

typedef bool cell_test(const char *cell);

static int count_in_row(const cJSON *row, cell_test *test)
{
    int count = 0;
    const cJSON *cell = NULL;
    cJSON_ArrayForEach (cell, json_member(row, "cells")) {
        count += test(cell->valuestring);
    }
    return count;
}

static cJSON *first_person(const struct table *table)
{
    return table->header ? table->header->next : table->rows->child;
}

static bool column_has(const struct table *table, int column, cell_test *test)
{
    for (const cJSON *row = first_person(table); row; row = row->next) {
        if (test(sheet_cell(row, column))) {
            return true;
        }
    }
    return false;
}

static int count_columns(const struct table *table, enum column_role role)
{
    int count = 0;
    for (int column = 0; column < table->width; column++) {
        count += table->roles[column] == role;
    }
    return count;
}

// Gives the role to the first column that has none yet and passes the test. Returns how many pass.
static int assign_first(struct table *table, enum column_role role, cell_test *test)
{
    int count = 0;
    for (int column = 0; column < table->width; column++) {
        if (table->roles[column] == COLUMN_IGNORED && column_has(table, column, test) && !count++) {
            table->roles[column] = role;
        }
    }
    return count;
}

static void doubt(struct table *table, const char *cause)
{
    table->doubt = table->doubt ? table->doubt : cause;
}

static bool assign_headed(struct table *table, enum column_role role, const char *const *headings)
{
    int column = sheet_column(table->header, headings);
    if (column < 0) {
        return false;
    }
    table->roles[column] = role;
    for (int other = column + 1; other < table->width; other++) {
        if (strcasecmp(sheet_cell(table->header, other), sheet_cell(table->header, column)) == 0) {
            doubt(table, "two columns have the same heading");
        }
    }
    return true;
}

// Only titles stand above the headings, and a title has one cell and no address. So the headings
// can be only in the first row that has several cells, or else in the first of all.
static const cJSON *find_header_place(const struct table *table)
{
    const cJSON *row = table->rows->child;
    while (row && count_in_row(row, is_filled) == 1 && !count_in_row(row, has_address)) {
        row = row->next;
    }
    return row && count_in_row(row, is_filled) > 1 ? row : table->rows->child;
}

static bool heads_candidates(const cJSON *row)
{
    return row && !count_in_row(row, has_address) &&
           (sheet_column(row, name_headings) >= 0 || sheet_column(row, first_headings) >= 0 ||
            sheet_column(row, email_headings) >= 0);
}

static void lay_out_headed_candidates(struct table *table)
{
    bool has_parts = sheet_column(table->header, first_headings) >= 0;
    bool has_whole = !(has_parts && sheet_column(table->header, last_headings) >= 0) &&
                     assign_headed(table, COLUMN_NAME, name_headings);
    bool has_name = has_whole || assign_headed(table, COLUMN_NAME, first_headings);
    if (has_name) {
        assign_headed(table, COLUMN_NAME, last_headings);
    }
    if (assign_headed(table, COLUMN_EMAIL, email_headings)) {
        int column = sheet_column(table->header, email_headings);
        if (!column_has(table, column, has_address) &&
            (!has_name || assign_first(table, COLUMN_IGNORED, has_address))) {
            doubt(table, "the column that is headed as the email has no address in it");
        }
    } else if (assign_first(table, COLUMN_EMAIL, has_address)) {
        doubt(table,
              "a column has addresses, but its heading does not say that they are the candidates'");
    }
    if (!has_name && assign_first(table, COLUMN_NAME, is_other_than_address)) {
        doubt(table, "no heading says which column has the names");
    }
}

static void lay_out_bare_candidates(struct table *table)
{
    assign_first(table, COLUMN_NAME, is_named_address);
    int emails = assign_first(table, COLUMN_EMAIL, is_bare_address);
    int names = count_columns(table, COLUMN_NAME);
    names += assign_first(table, names ? COLUMN_IGNORED : COLUMN_NAME, is_filled);
    // Whatever follows a name and an address is no part of either.
    bool in_order = table->roles[0] == COLUMN_NAME && table->roles[1] == COLUMN_EMAIL &&
                    !column_has(table, 0, has_digit_or_nothing);
    if (names > 1 && !in_order) {
        doubt(table, "there are no known headings, and several columns could have the names");
    }
    for (const cJSON *row = table->rows->child; row; row = row->next) {
        if (emails > 1 || count_in_row(row, has_address) > 1) {
            doubt(table, "there are no known headings, and several columns have addresses");
        }
    }
    for (int column = 0; column < table->width; column++) {
        if (table->roles[column] == COLUMN_EMAIL && table->width > 1 &&
            column_has(table, column, is_other_than_address)) {
            doubt(table,
                  "the column with the addresses also has other text, which may be a heading");
        }
    }
}

static void lay_out_roster(struct table *table, bool has_teams, struct people_accounts accounts)
{
    const cJSON *row = find_header_place(table);
    int user = sheet_column(row, user_headings);
    bool names_both = user >= 0 && sheet_column(row, team_headings) >= 0;
    bool is_person = row && user != 0 && accounts.has(accounts.context, sheet_cell(row, 0));
    if (user < 0 || (is_person && !names_both)) {
        table->roles[0] = COLUMN_USER;
        table->roles[1] = has_teams ? COLUMN_TEAM : COLUMN_IGNORED;
        return;
    }
    table->header = row;
    assign_headed(table, COLUMN_USER, user_headings);
    for (const cJSON *above = table->rows->child; above != row->next; above = above->next) {
        if (!names_both && accounts.has(accounts.context, sheet_cell(above, 0))) {
            doubt(table, "a row that reads like a title or headings also names an account");
        }
    }
    if (has_teams && !assign_headed(table, COLUMN_TEAM, team_headings) &&
        assign_first(table, COLUMN_TEAM, is_filled)) {
        doubt(table, "no heading says which column has the teams");
    }
}

// `roles` are the two that this kind of list has.
static bool take_layout(struct table *table, struct people_layout layout,
                        const enum column_role roles[2], struct error *err)
{
    if (!cJSON_IsArray(layout.columns) || cJSON_GetArraySize(layout.columns) > SHEET_MAX_COLUMNS) {
        return error_set(err, ERROR_INVALID,
                         "\"columns\" must be a list with a role for each column");
    }
    int column = 0;
    for (const cJSON *item = layout.columns->child; item; item = item->next, column++) {
        const char *name = cJSON_IsString(item) ? item->valuestring : "";
        table->roles[column] = strcmp(name, role_names[roles[0]]) == 0 ? roles[0] : COLUMN_IGNORED;
        table->roles[column] =
            strcmp(name, role_names[roles[1]]) == 0 ? roles[1] : table->roles[column];
        if (strcmp(name, role_names[table->roles[column]]) != 0) {
            return error_set(err, ERROR_INVALID, "each of \"columns\" must be %s, %s or ignored",
                             role_names[roles[0]], role_names[roles[1]]);
        }
    }
    for (const cJSON *row = table->rows->child; row; row = row->next) {
        table->header = json_integer(row, "line") == layout.header_line ? row : table->header;
    }
    if (layout.header_line && !table->header) {
        return error_set(err, ERROR_INVALID, "\"header_line\" is not a line that has a row");
    }
    if (count_columns(table, COLUMN_EMAIL) > 1 || count_columns(table, COLUMN_USER) > 1 ||
        count_columns(table, COLUMN_TEAM) > 1) {
        doubt(table, "only a name can be made of several columns");
    }
    if (!count_columns(table, roles[0]) && !count_columns(table, COLUMN_EMAIL)) {
        doubt(table, "no column is taken for the people");
    }
    return true;
}

void people_skip(cJSON *row, const char *reason)
{
    json_add_text(row, "skipped", reason);
}

bool people_is_person(const cJSON *row)
{
    return !json_member(row, "skipped") && !json_member(row, "header");
}

// The words of the row's cells that have the role, without any that is an address. The first
// address goes to `email`, unless that has one.
static void gather(const struct table *table, const cJSON *row, enum column_role role,
                   struct buffer *words, struct buffer *email)
{
    int column = 0;
    for (const cJSON *item = json_member(row, "cells")->child; item; item = item->next, column++) {
        AUTO_FREE char *cell = string_copy(table->roles[column] == role ? item->valuestring : "");
        char *rest = NULL;
        const char *marks = email ? " <>" : " ";
        for (const char *word = strtok_r(cell, marks, &rest); word;
             word = strtok_r(NULL, marks, &rest)) {
            if (!email || !has_address(word)) {
                buffer_printf(words, "%s%s", words->bytes ? " " : "", word);
            } else if (!email->bytes || strcasecmp(word, email->data) != 0) {
                buffer_printf(email, "%s%s", email->bytes ? " " : "", word);
            }
        }
    }
}

static void read_candidate(const struct table *table, cJSON *row)
{
    AUTO_BUFFER struct buffer name = {0};
    AUTO_BUFFER struct buffer beside = {0};
    AUTO_BUFFER struct buffer email = {0};
    gather(table, row, COLUMN_EMAIL, &beside, &email);
    // A list of one column may have names in some rows and addresses in others.
    bool is_no_address = beside.bytes && !email.bytes && table->width > 1;
    gather(table, row, COLUMN_NAME, &name, &email);
    const char *shown = name.data ?: beside.data ?: email.data;
    if (!shown) {
        people_skip(row, "there is no name");
    } else if (strlen(shown) > VALUE_MAX_BYTES || email.bytes > VALUE_MAX_BYTES) {
        people_skip(row, "the name or email is too long");
    } else if (is_no_address || (email.bytes && !people_is_address(email.data))) {
        people_skip(row, "the email is not one address");
    } else {
        cJSON_AddStringToObject(row, "name", shown);
        cJSON_AddItemToObject(row, "email", email.data ? cJSON_CreateString(email.data) : NULL);
    }
}

static void read_member(const struct table *table, cJSON *row)
{
    AUTO_BUFFER struct buffer user = {0};
    AUTO_BUFFER struct buffer team = {0};
    gather(table, row, COLUMN_USER, &user, NULL);
    gather(table, row, COLUMN_TEAM, &team, NULL);
    if (!user.bytes) {
        people_skip(row, "there is no account's name");
        return;
    }
    cJSON_AddStringToObject(row, "user", user.data);
    cJSON_AddItemToObject(row, "team", team.data ? cJSON_CreateString(team.data) : NULL);
}

static cJSON *finish(struct table *table, void (*read_person)(const struct table *, cJSON *))
{
    bool is_above = table->header != NULL;
    for (cJSON *row = table->rows->child; row; row = row->next) {
        if (row == table->header) {
            cJSON_AddTrueToObject(row, "header");
            is_above = false;
        } else if (is_above) {
            people_skip(row, "it stands above the headings");
        } else {
            read_person(table, row);
        }
    }
    cJSON *list = cJSON_CreateObject();
    cJSON *columns = cJSON_AddArrayToObject(list, "columns");
    for (int column = 0; column < table->width; column++) {
        json_append_format(columns, "%s", role_names[table->roles[column]]);
    }
    json_add_integer(list, "header_line", json_integer(table->header, "line"));
    cJSON_AddItemToObject(list, "doubt", table->doubt ? cJSON_CreateString(table->doubt) : NULL);
    cJSON_AddItemToObject(list, "rows", TAKE(table->rows));
    return list;
}

static void measure(struct table *table)
{
    for (const cJSON *row = table->rows->child; row; row = row->next) {
        int width = cJSON_GetArraySize(json_member(row, "cells"));
        table->width = width > table->width ? width : table->width;
    }
}

// The To line of an email has a person in each cell.
static void split_to_lines(struct table *table)
{
    AUTO_JSON cJSON *given = TAKE(table->rows);
    table->rows = cJSON_CreateArray();
    bool is_alone = given->child && !given->child->next;
    for (const cJSON *row = given->child; row; row = row->next) {
        int filled = count_in_row(row, is_filled);
        if (filled < 2 || count_in_row(row, is_alone ? has_address : is_named_address) < filled) {
            cJSON_AddItemToArray(table->rows, cJSON_Duplicate(row, true));
            continue;
        }
        for (const cJSON *cell = json_member(row, "cells")->child; cell; cell = cell->next) {
            if (*cell->valuestring) {
                cJSON *own = json_append_object(table->rows);
                json_add_integer(own, "line", json_integer(row, "line"));
                json_append_format(cJSON_AddArrayToObject(own, "cells"), "%s", cell->valuestring);
            }
        }
    }
}

bool people_read_candidates(const char *text, int most_rows, struct people_layout layout,
                            cJSON **list, struct error *err)
{
    CLEANUP(table_free) struct table table = {0};
    if (!sheet_parse(text, most_rows, &table.rows, err)) {
        return false;
    }
    const cJSON *place = find_header_place(&table);
    if (!heads_candidates(place)) {
        split_to_lines(&table);
        place = NULL;
    }
    if (cJSON_GetArraySize(table.rows) > most_rows) {
        return error_set(err, ERROR_TOO_LARGE, "the list has more than %d people", most_rows);
    }
    measure(&table);
    if (layout.columns) {
        if (!take_layout(&table, layout, (enum column_role[]){COLUMN_NAME, COLUMN_EMAIL}, err)) {
            return false;
        }
    } else if (place) {
        table.header = place;
        lay_out_headed_candidates(&table);
    } else {
        lay_out_bare_candidates(&table);
    }
    *list = finish(&table, read_candidate);
    return true;
}

bool people_read_roster(const char *text, int most_rows, struct people_layout layout,
                        bool has_teams, struct people_accounts accounts, cJSON **list,
                        struct error *err)
{
    CLEANUP(table_free) struct table table = {0};
    if (!sheet_parse(text, most_rows, &table.rows, err)) {
        return false;
    }
    measure(&table);
    enum column_role roles[] = {COLUMN_USER, has_teams ? COLUMN_TEAM : COLUMN_USER};
    if (!layout.columns) {
        lay_out_roster(&table, has_teams, accounts);
    } else if (!take_layout(&table, layout, roles, err)) {
        return false;
    }
    *list = finish(&table, read_member);
    return true;
}

void people_add_skipped(const cJSON *list, cJSON *into)
{
    cJSON *skipped = cJSON_AddArrayToObject(into, "skipped");
    const cJSON *row = NULL;
    cJSON_ArrayForEach (row, json_member(list, "rows")) {
        if (json_member(row, "skipped")) {
            sheet_skip(skipped, row, json_string_or(row, "skipped", ""));
        }
    }
}
