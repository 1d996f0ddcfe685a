// How the rest of db/ runs SQL. Nothing outside db/ includes this.
//
// A row comes back as a JSON object with a member for each column that is not NULL. A column named
// `name:bool` or `name:json` becomes a member `name` of that type.
#pragma once

#include <sqlite3.h>
#include <stdint.h>

#include "base/json.h"

struct db {
    sqlite3 *connection;
    int folder_fd; // holds the lock
    struct prepared *prepared;
    size_t prepared_count;
    struct callers *callers;    // db/callers.c; NULL until the first
    struct board_index *boards; // NULL until it is first read
    struct wal *wal;            // NULL except on the site's own connection
    bool scrub_owed;            // the log may hold what was erased; db/wal.c empties it
    bool reserve_released;      // db/reserve.c
    bool erasures_done;         // db/erasure.c
};

#define DB_FILE "warpjudge.db"
#define DB_BUSY_LIMIT_MS 2000

struct sql_value {
    int type; // SQLITE_INTEGER and so on
    int64_t integer;
    double real;
    const char *text;
};

// clang-format off
#define INTEGER(value) {.type = SQLITE_INTEGER, .integer = (value)}
#define REAL(value) {.type = SQLITE_FLOAT, .real = (value)}
#define TEXT(value) {.type = SQLITE_TEXT, .text = (value)} // NULL binds NULL
// clang-format on

struct query {
    const char *sql; // a literal: its address is the key to its prepared statement
    struct sql_value values[12];
};

#define SQL(literal, ...) (&(const struct query){"" literal, {__VA_ARGS__}})

// Each fails with ERROR_CONFLICT, and the trigger's own words, where a trigger refuses, and with
// ERROR_NO_SPACE where the disk does.
MUST_USE bool query_run(struct db *db, const struct query *query, struct error *err);
// Any number of statements, with no values.
MUST_USE bool query_script(struct db *db, const char *sql, struct error *err);
// Yields the first row, or NULL.
MUST_USE bool query_row(struct db *db, const struct query *query, cJSON **row, struct error *err);
// Yields the first column of the first row, or 0.
MUST_USE bool query_integer(struct db *db, const struct query *query, int64_t *value,
                            struct error *err);
// Yields whether there is a row.
MUST_USE bool query_exists(struct db *db, const struct query *query, bool *exists,
                           struct error *err);
// Adds the columns of the first row, if there is one, to `into`.
MUST_USE bool query_members(struct db *db, const struct query *query, cJSON *into,
                            struct error *err);
// Adds the first row, if there is one, to `into` under `key`.
MUST_USE bool query_object(struct db *db, const struct query *query, cJSON *into, const char *key,
                           struct error *err);
// Adds an array of the rows to `into` under `key`. Where the only column has no name before its
// type (`:json`, `:number`, `:text`), the items are its values.
MUST_USE bool query_list(struct db *db, const struct query *query, cJSON *into, const char *key,
                         struct error *err);

// For rows that are too many for JSON. `visit` reads each from the statement, and runs no query.
typedef void row_visitor(void *context, sqlite3_stmt *row);
MUST_USE bool query_each(struct db *db, const struct query *query, row_visitor *visit,
                         void *context, struct error *err);

// Whether the last statement changed a row.
bool query_changed(struct db *db);
// Reports the connection's last failure, and is false.
bool query_failed(struct db *db, struct error *err);
// Reports a full disk, and is false.
bool query_refuse_for_space(struct error *err);
void query_forget_all(struct db *db);
