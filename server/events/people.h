// Lists of people, as organisers paste them: candidates, and rosters. Each becomes a PeopleList,
// which says what every column is taken for and what becomes of every row.
//
// A layout is worked out only from known headings, or from the documented order of the columns.
// Where neither settles it, the list gets a `doubt`, and nothing may be made of it.
#pragma once

#include "base/json.h"

// What the organiser has chosen. With `columns` NULL, the layout is worked out.
struct people_layout {
    const cJSON *columns; // an array of ColumnRole
    int64_t header_line;  // or 0 for none
};

// Tells a person from a heading in a roster.
struct people_accounts {
    bool (*has)(void *context, const char *name);
    void *context;
};

bool people_is_address(const char *text);

// These two yield a PeopleList. Each row has `line` and `cells`, and either a reason to be
// `skipped` or else the person's members. They fail as sheet_parse does, and with ERROR_INVALID on
// a layout that cannot be.
MUST_USE bool people_read_candidates(const char *text, int most_rows, struct people_layout layout,
                                     cJSON **list, struct error *err);
MUST_USE bool people_read_roster(const char *text, int most_rows, struct people_layout layout,
                                 bool has_teams, struct people_accounts accounts, cJSON **list,
                                 struct error *err);

bool people_is_person(const cJSON *row);
void people_skip(cJSON *row, const char *reason);
// Adds `skipped`: a Skipped for each row that is.
void people_add_skipped(const cJSON *list, cJSON *into);
