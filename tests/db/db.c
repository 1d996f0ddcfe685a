// What the database promises whatever the server does. tests/server covers the queries.
#include <signal.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/memory.h"
#include "db/events.h"
#include "db/open.h"
#include "db/queue.h"
#include "db/users.h"
#include "tests/server/harness.h"

#define ANY_JOB ((struct queue_room){0})

static struct error err;

static struct db *open_with_ada(void)
{
    struct db *db = NULL;
    assert_ok(db_open(site.folder, &db, &err), err);
    assert_ok(user_insert(db, &(struct user){.name = "ada"}, &err), err);
    return db;
}

static bool add_job(struct db *db)
{
    struct new_submission submission = {
        .user_id = 1, .kind = "play", .source = "", .options = "{}"};
    int64_t id = 0;
    return queue_add(db, &submission, &id, &err);
}

static struct lease take_job(struct db *db)
{
    struct lease lease;
    AUTO_JOB struct job job = {0};
    assert_ok(queue_take(db, ANY_JOB, &lease, &job, &err), err);
    return lease;
}

static void folder_has_one_writer(NO_STATE)
{
    AUTO_DB struct db *first = open_with_ada();
    AUTO_DB struct db *second = NULL;
    assert_false(db_open(site.folder, &second, &err));
    assert_contains(err.message, "another warpjudge");
    db_close(&first);
    assert_ok(db_open(site.folder, &second, &err), err);
    struct stat status;
    assert_int_equal(stat(text("%s/warpjudge.db", site.folder), &status), 0);
    assert_int_equal(status.st_mode & 077, 0);
}

static void newer_database_is_refused_untouched(NO_STATE)
{
    const char *path = text("%s/warpjudge.db", site.folder);
    sqlite3 *newer = NULL;
    sqlite3_open(path, &newer);
    sqlite3_exec(newer, "CREATE TABLE future (a); PRAGMA user_version = 1000", NULL, NULL, NULL);
    sqlite3_close(newer);
    AUTO_BUFFER struct buffer before = {0};
    AUTO_BUFFER struct buffer after = {0};
    assert_ok(file_read(path, &before, &err), err);
    AUTO_DB struct db *db = NULL;
    assert_false(db_open(site.folder, &db, &err));
    assert_contains(err.message, "a newer warpjudge");
    assert_ok(file_read(path, &after, &err), err);
    assert_int_equal(before.bytes, after.bytes);
    assert_memory_equal(before.data, after.data, before.bytes);
}

static void unreleased_schema_is_refused(NO_STATE)
{
    sqlite3 *early = NULL;
    sqlite3_open(text("%s/warpjudge.db", site.folder), &early);
    sqlite3_exec(early, "CREATE TABLE users (a); PRAGMA user_version = 4", NULL, NULL, NULL);
    sqlite3_close(early);
    AUTO_DB struct db *db = NULL;
    assert_false(db_open(site.folder, &db, &err));
    assert_contains(err.message, "no release of warpjudge wrote it (schema 4; the first is 5)");
}

static int append_row(void *lines, int count, char **values, char **names)
{
    (void)names;
    for (int i = 0; i < count; i++) {
        buffer_printf(lines, "%s%c", values[i] ? values[i] : "-", i + 1 < count ? '|' : '\n');
    }
    return 0;
}

// Opens the folder's database, and lists its columns, keys, indexes, views and triggers.
static const char *structure_of(const char *folder)
{
    struct db *db = NULL;
    assert_ok(db_open(folder, &db, &err), err);
    db_close(&db);
    const char *sql =
        "SELECT name, wr, strict FROM pragma_table_list WHERE schema = 'main' ORDER BY name;"
        "SELECT t.name, c.* FROM sqlite_schema t, pragma_table_xinfo(t.name) c"
        " ORDER BY t.name, cid;"
        "SELECT t.name, \"from\", \"table\", on_delete"
        " FROM sqlite_schema t, pragma_foreign_key_list(t.name) ORDER BY 1, 2;"
        "SELECT name, sql FROM sqlite_schema WHERE type <> 'table' ORDER BY name, type;"
        "SELECT name FROM sqlite_schema WHERE sql LIKE '%AUTOINCREMENT%' ORDER BY name;"
        "SELECT * FROM users WHERE id = 0";
    sqlite3 *connection = NULL;
    AUTO_BUFFER struct buffer lines = {0};
    sqlite3_open(text("%s/warpjudge.db", folder), &connection);
    assert_int_equal(sqlite3_exec(connection, sql, append_row, &lines, NULL), SQLITE_OK);
    sqlite3_close(connection);
    return keep(string_copy(lines.data), free);
}

static void new_site_has_the_schema_of_an_upgraded_one(NO_STATE)
{
    AUTO_BUFFER struct buffer stored = {0};
    assert_ok(
        file_read("tests/server/stored/5.db", &stored, &err) &&
            file_write(text("%s/warpjudge.db", site.folder), stored.data, stored.bytes, 0600, &err),
        err);
    const char *upgraded = structure_of(site.folder);
    assert_contains(upgraded, "|score|REAL");
    assert_string_equal(structure_of(text("%s/new", site.folder)), upgraded);
}

static void other_file_is_refused_untouched(NO_STATE)
{
    site_write("warpjudge.db", "a shopping list");
    AUTO_DB struct db *db = NULL;
    assert_false(db_open(site.folder, &db, &err));
    assert_contains(err.message, "warpjudge.db: the database failed: file is not a database");
    assert_string_equal(site_read("warpjudge.db"), "a shopping list");
}

static void site_job_waits_while_there_is_room_only_for_people(NO_STATE)
{
    AUTO_DB struct db *db = open_with_ada();
    struct new_submission own = {.kind = "baseline",
                                 .source = "",
                                 .options = "{}",
                                 .purpose = PURPOSE_SITE,
                                 .automatic = true};
    int64_t id = 0;
    struct lease lease;
    AUTO_JOB struct job job = {0};
    assert_ok(queue_add(db, &own, &id, &err) &&
                  queue_take(db, (struct queue_room){.only_people = true}, &lease, &job, &err),
              err);
    assert_null(job.source);
    assert_int_equal(take_job(db).submission_id, id);
}

static void only_the_latest_lease_finishes_a_job_and_only_once(NO_STATE)
{
    AUTO_DB struct db *db = open_with_ada();
    assert_ok(add_job(db), err);
    struct lease stale = take_job(db);
    AUTO_JSON cJSON *recovered = cJSON_CreateObject();
    assert_ok(queue_recover(db, recovered, &err), err);
    struct lease fresh = take_job(db);
    assert_int_equal(fresh.faults, 0);
    struct outcome outcome = {.result = "{}"};
    assert_false(queue_finish(db, &stale, &outcome, &err));
    assert_false(queue_put_back(db, &stale, &err));
    assert_ok(queue_finish(db, &fresh, &outcome, &err), err);
    assert_false(queue_finish(db, &fresh, &outcome, &err));
    assert_int_equal(err.kind, ERROR_CONFLICT);
}

static void transaction_without_commit_changes_nothing(NO_STATE)
{
    AUTO_DB struct db *db = open_with_ada();
    {
        AUTO_ROLLBACK struct txn txn = {0};
        assert_ok(txn_begin(db, &txn, &err) && add_job(db), err);
    }
    assert_int_equal(take_job(db).submission_id, 0);
}

static void write_that_the_disk_refuses_is_not_acknowledged(NO_STATE)
{
    AUTO_DB struct db *db = open_with_ada();
    assert_ok(add_job(db), err);
    struct lease lease = take_job(db);
    struct outcome outcome = {.result = "{}"};
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, usual.rlim_max});
    bool written = add_job(db) || queue_finish(db, &lease, &outcome, &err);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(written);
    assert_int_equal(err.kind, ERROR_SYSTEM);
    assert_ok(queue_finish(db, &lease, &outcome, &err), err);
    assert_int_equal(take_job(db).submission_id, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(folder_has_one_writer),
        FOLDER_TEST(newer_database_is_refused_untouched),
        FOLDER_TEST(unreleased_schema_is_refused),
        FOLDER_TEST(new_site_has_the_schema_of_an_upgraded_one),
        FOLDER_TEST(other_file_is_refused_untouched),
        FOLDER_TEST(only_the_latest_lease_finishes_a_job_and_only_once),
        FOLDER_TEST(site_job_waits_while_there_is_room_only_for_people),
        FOLDER_TEST(transaction_without_commit_changes_nothing),
        FOLDER_TEST(write_that_the_disk_refuses_is_not_acknowledged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
