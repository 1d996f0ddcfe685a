#include "db/query.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

struct prepared {
    const char *sql;
    sqlite3_stmt *statement;
};

bool query_refuse_for_space(struct error *err)
{
    return error_set(err, ERROR_NO_SPACE,
                     "the site's disk is full, so nothing was saved: an admin must make room");
}

bool query_failed(struct db *db, struct error *err)
{
    const char *reason = sqlite3_errmsg(db->connection);
    if (sqlite3_extended_errcode(db->connection) == SQLITE_CONSTRAINT_TRIGGER) {
        return error_set(err, ERROR_CONFLICT, "%s", reason);
    }
    int cause =
        sqlite3_errcode(db->connection) == SQLITE_IOERR ? sqlite3_system_errno(db->connection) : 0;
    if (sqlite3_errcode(db->connection) == SQLITE_FULL || cause == ENOSPC || cause == EDQUOT) {
        return query_refuse_for_space(err);
    }
    return error_set(err, ERROR_SYSTEM, "the database failed: %s", reason);
}

static sqlite3_stmt *prepare(struct db *db, const char *sql)
{
    for (size_t i = 0; i < db->prepared_count; i++) {
        if (db->prepared[i].sql == sql) {
            return db->prepared[i].statement;
        }
    }
    sqlite3_stmt *statement = NULL;
    if (sqlite3_prepare_v3(db->connection, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, NULL) ==
        SQLITE_OK) {
        db->prepared = memory_resize(db->prepared, db->prepared_count + 1, sizeof *db->prepared);
        db->prepared[db->prepared_count++] = (struct prepared){sql, statement};
    }
    return statement;
}

void query_forget_all(struct db *db)
{
    for (; db->prepared_count; db->prepared_count--) {
        sqlite3_finalize(db->prepared[db->prepared_count - 1].statement);
    }
    free(TAKE(db->prepared));
}

static int bind_value(sqlite3_stmt *statement, int number, const struct sql_value *value)
{
    switch (value->type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(statement, number, value->integer);
    case SQLITE_FLOAT:
        return sqlite3_bind_double(statement, number, value->real);
    default:
        BUG_UNLESS(value->type == SQLITE_TEXT);
        return sqlite3_bind_text(statement, number, value->text, -1, SQLITE_STATIC);
    }
}

static cJSON *column_value(sqlite3_stmt *statement, int column, const char *declared)
{
    int type = sqlite3_column_type(statement, column);
    if (type == SQLITE_NULL) {
        return NULL;
    }
    if (strcmp(declared, ":bool") == 0) {
        return cJSON_CreateBool(sqlite3_column_int(statement, column));
    }
    if (type != SQLITE_TEXT) {
        return cJSON_CreateNumber(sqlite3_column_double(statement, column));
    }
    const char *text = (const char *)sqlite3_column_text(statement, column);
    return strcmp(declared, ":json") == 0 ? cJSON_Parse(text) : cJSON_CreateString(text);
}

static cJSON *row_value(sqlite3_stmt *statement)
{
    const char *first = sqlite3_column_name(statement, 0);
    if (first[0] == ':') {
        return column_value(statement, 0, first);
    }
    cJSON *row = cJSON_CreateObject();
    for (int column = 0; column < sqlite3_column_count(statement); column++) {
        const char *name = sqlite3_column_name(statement, column);
        int length = (int)strcspn(name, ":");
        char key[64];
        snprintf(key, sizeof key, "%.*s", length, name);
        cJSON_AddItemToObject(row, key, column_value(statement, column, name + length));
    }
    return row;
}

// Always steps to the end, since that is where a change with RETURNING commits.
bool query_each(struct db *db, const struct query *query, row_visitor *visit, void *context,
                struct error *err)
{
    sqlite3_stmt *statement = prepare(db, query->sql);
    if (!statement) {
        return query_failed(db, err);
    }
    int count = sqlite3_bind_parameter_count(statement);
    BUG_UNLESS((size_t)count <= ARRAY_COUNT(query->values));
    int status = SQLITE_OK;
    for (int i = 0; i < count && status == SQLITE_OK; i++) {
        status = bind_value(statement, i + 1, &query->values[i]);
    }
    if (status == SQLITE_OK) {
        while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
            visit(context, statement);
        }
    }
    bool ok = status == SQLITE_DONE || query_failed(db, err);
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
    return ok;
}

static void collect_row(void *rows, sqlite3_stmt *statement)
{
    cJSON_AddItemToArray(rows, row_value(statement));
}

bool query_row(struct db *db, const struct query *query, cJSON **row, struct error *err)
{
    AUTO_JSON cJSON *rows = cJSON_CreateArray();
    bool ok = query_each(db, query, collect_row, rows, err);
    *row = ok ? cJSON_DetachItemFromArray(rows, 0) : NULL;
    return ok;
}

bool query_run(struct db *db, const struct query *query, struct error *err)
{
    AUTO_JSON cJSON *row = NULL;
    return query_row(db, query, &row, err);
}

bool query_script(struct db *db, const char *sql, struct error *err)
{
    return sqlite3_exec(db->connection, sql, NULL, NULL, NULL) == SQLITE_OK ||
           query_failed(db, err);
}

bool query_integer(struct db *db, const struct query *query, int64_t *value, struct error *err)
{
    AUTO_JSON cJSON *row = NULL;
    bool ok = query_row(db, query, &row, err);
    *value = row && row->child ? (int64_t)row->child->valuedouble : 0;
    return ok;
}

bool query_exists(struct db *db, const struct query *query, bool *exists, struct error *err)
{
    AUTO_JSON cJSON *row = NULL;
    bool ok = query_row(db, query, &row, err);
    *exists = row != NULL;
    return ok;
}

bool query_members(struct db *db, const struct query *query, cJSON *into, struct error *err)
{
    AUTO_JSON cJSON *row = NULL;
    bool ok = query_row(db, query, &row, err);
    while (row && row->child) {
        cJSON *member = cJSON_DetachItemViaPointer(row, row->child);
        cJSON_AddItemToObject(into, member->string, member);
    }
    return ok;
}

bool query_object(struct db *db, const struct query *query, cJSON *into, const char *key,
                  struct error *err)
{
    cJSON *row = NULL;
    bool ok = query_row(db, query, &row, err);
    cJSON_AddItemToObject(into, key, row);
    return ok;
}

bool query_list(struct db *db, const struct query *query, cJSON *into, const char *key,
                struct error *err)
{
    return query_each(db, query, collect_row, cJSON_AddArrayToObject(into, key), err);
}

bool query_changed(struct db *db)
{
    return sqlite3_changes(db->connection) > 0;
}
