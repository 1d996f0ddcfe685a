// The test site's database from outside, as an operator's sqlite3 sees it.
#pragma once

#include <poll.h>
#include <sqlite3.h>
#include <sys/stat.h>

#include "tests/server/harness.h"

#define DATABASE "data/warpjudge.db"

// The test's own limit ends a wait that is never over.
#define AWAIT(condition)                                                                           \
    while (!(condition)) {                                                                         \
        poll(NULL, 0, 5);                                                                          \
    }

static inline sqlite3 *database_open(const char *name)
{
    sqlite3 *database = NULL;
    assert_int_equal(
        sqlite3_open_v2(text("%s/%s", site.folder, name), &database, SQLITE_OPEN_READWRITE, NULL),
        SQLITE_OK);
    sqlite3_busy_timeout(database, 60000);
    return database;
}

static inline int database_add_row(void *found, int count, char **values, char **names)
{
    (void)names;
    for (int i = 0; i < count; i++) {
        buffer_printf(found, "%s%s", ((struct buffer *)found)->bytes ? " " : "",
                      values[i] ?: "NULL");
    }
    return 0;
}

// Runs the script, and returns all its values, joined by spaces.
static inline const char *sql_in(const char *name, const char *script)
{
    sqlite3 *database = database_open(name);
    AUTO_BUFFER struct buffer found = {0};
    if (sqlite3_exec(database, script, database_add_row, &found, NULL) != SQLITE_OK) {
        fail_msg("%s: %s", script, sqlite3_errmsg(database));
    }
    sqlite3_close(database);
    return text("%s", buffer_text(&found));
}

static inline const char *sql(const char *script)
{
    return sql_in(DATABASE, script);
}

static inline int64_t file_bytes(const char *name)
{
    struct stat file;
    return stat(text("%s/%s", site.folder, name), &file) == 0 ? file.st_size : -1;
}

static inline void await_deletions(const char *admin)
{
    AWAIT(strcmp(at(get(admin, "/admin/storage"), "deleting"), "false") == 0);
}

// A submission of 250 KiB, which the scripted worker accepts.
static inline struct reply send_large(const char *who, const char *members)
{
    return call(who, "POST", "/submissions",
                text("{%s,'source':'%s'}", members, repeated("bulky text", 25 * KIB)));
}

#define A_RUN "'kind':'run','problem':'vector-add'"
