// Backups of a site in which every table has rows, and the one that an upgrade makes.
// tests/cli/backup.c has the commands.
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "db/backup.h"
#include "db/db.h"
#include "db/open.h"
#include "server/accounts/secret.h"
#include "tests/server/database.h"
#include "tests/server/events.h"

#define OLD "old.db"
#define UPGRADE_BACKUP "data/before-upgrade-from-schema-5.db"

// What the stored site of schema 5 lacks. It gets more problems than integrity_check has findings.
#define FILL_SCHEMA_5                                                                              \
    "INSERT INTO board_jobs VALUES (1, 'baseline', NULL, 1, 5);"                                   \
    "INSERT INTO profile_reports SELECT id, user_id, 'YQ==' FROM submissions WHERE id = 1;"        \
    "WITH RECURSIVE n (i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 150)"                   \
    " INSERT INTO event_problems SELECT 1, i, 'problem-' || i FROM n;"
// And the tables that have come since.
#define FILL_TODAYS                                                                                \
    "INSERT INTO judge_use VALUES (1, 1000, 0); INSERT INTO drains VALUES ('gone/0');"             \
    "INSERT INTO erasures VALUES ('runs', 2, 1);"                                                  \
    "INSERT INTO carry_overs (board_id, user_id) VALUES (1, 2);"                                   \
    "INSERT INTO identities VALUES (2, 'https://login.test', 'subject');"                          \
    "INSERT INTO spent_nonces VALUES ('nonce', 1); INSERT INTO contacts VALUES (2, 'A', 'a@x', "   \
    "1);"                                                                                          \
    "INSERT INTO outbox VALUES (1, 'id', 2, 'a@x', 'Hello', 'text', NULL, 0, 'waiting', 0, 0, "    \
    "NULL);"                                                                                       \
    "INSERT INTO notices VALUES (3, 'reminder', 1); INSERT INTO reservations VALUES (1, 'b@x', "   \
    "'B');"                                                                                        \
    "INSERT INTO own_problems VALUES ('a', 0, 0, 'd', 2, 1, 0, NULL, NULL);"                       \
    "INSERT INTO authors VALUES ('a', 2); INSERT INTO packages VALUES ('a', 'd', 'c', 'A', '{}');" \
    "INSERT INTO revisions VALUES ('a', 1, 'd', 'v', 1, 2, 1);"                                    \
    "INSERT INTO long_writes (action, event_id, user_id, created_ms) VALUES ('', 0, 0, 0);"

static struct error err;

static const char *path_of(const char *name)
{
    return text("%s/%s", site.folder, name);
}

static void copy_old_site(const char *name)
{
    AUTO_BUFFER struct buffer stored = {0};
    assert_ok(folder_make(path_of("data"), 0700, &err) &&
                  file_read("tests/server/stored/5.db", &stored, &err) &&
                  file_write(path_of(name), stored.data, stored.bytes, 0600, &err),
              err);
    sql_in(name, FILL_SCHEMA_5);
}

static bool restore(const char *name)
{
    AUTO_FREE char *set_aside = NULL;
    return backup_restore(path_of(name), path_of("data"), &set_aside, &err);
}

static const char *every_row(const char *name)
{
    char *tables = keep(
        string_copy(sql_in(name, "SELECT name FROM sqlite_schema WHERE type = 'table'")), free);
    const char *rows = "";
    while (tables) {
        const char *table = strsep(&tables, " ");
        const char *own = sql_in(name, text("SELECT * FROM %s", table));
        if (!*own) {
            fail_msg("%s has no rows: give it one in FILL_TODAYS", table);
        }
        rows = text("%s%s: %s\n", rows, table, own);
    }
    return rows;
}

static void assert_comes_back_whole(const char *copy)
{
    const char *before = every_row(DATABASE);
    assert_ok(backup_write(path_of("data"), path_of(copy), &err), err);
    sql("DELETE FROM submission_texts");
    assert_ok(restore(copy), err);
    assert_string_equal(every_row(DATABASE), before);
}

static void every_table_comes_back_in_the_released_schema_and_todays(NO_STATE)
{
    copy_old_site(DATABASE);
    assert_comes_back_whole("released.db");
    struct db *db = NULL;
    assert_ok(db_open(path_of("data"), &db, &err), err);
    db_close(&db);
    sql(FILL_TODAYS);
    assert_comes_back_whole("todays.db");
    assert_string_equal(sql("PRAGMA integrity_check"), "ok");
}

static void assert_damaged(void)
{
    assert_false(restore(OLD));
    assert_contains(err.message, "it is damaged");
    assert_int_equal(file_bytes(DATABASE), -1);
}

static void change_declaration(const char *table, const char *from, const char *to)
{
    sql_in(OLD, text("PRAGMA writable_schema = ON; UPDATE sqlite_schema"
                     " SET sql = replace(sql, '%s', '%s') WHERE name = '%s'",
                     from, to, table));
}

static void a_real_null_is_told_from_the_false_alarm(NO_STATE)
{
    const char *const columns[][2] = {{"event_problems", "position"}, {"notes", "created_ms"}};
    for (size_t i = 0; i < ARRAY_COUNT(columns); i++) {
        const char *table = columns[i][0];
        const char *strict = text("%s INTEGER NOT NULL", columns[i][1]);
        const char *lax = text("%s INTEGER /**/", columns[i][1]);
        copy_old_site(OLD);
        change_declaration(table, strict, lax);
        sql_in(OLD, text("UPDATE %1$s SET %2$s = NULL WHERE %2$s = (SELECT max(%2$s) FROM %1$s)",
                         table, columns[i][1]));
        change_declaration(table, lax, strict);
        assert_damaged();
    }
}

static void a_changed_byte_in_event_problems_is_refused(NO_STATE)
{
    // One copy of the name is the table's, and the other its index's.
    for (int which = 0; which < 2; which++) {
        copy_old_site(OLD);
        const char *file = site_read(OLD);
        const char *end = file + file_bytes(OLD);
        const char *name = file;
        for (int i = 0; i <= which; i++) {
            name = memmem(name + 1, end - name - 1, "problem-149", strlen("problem-149"));
            assert_non_null(name);
        }
        AUTO_CLOSE int fd = open(path_of(OLD), O_WRONLY | O_CLOEXEC);
        assert_int_equal(pwrite(fd, "q", 1, name - file), 1);
        assert_damaged();
    }
}

static void a_lost_page_of_any_table_is_refused(NO_STATE)
{
    copy_old_site(OLD);
    const char *pages = sql_in(OLD, "SELECT rootpage FROM sqlite_schema WHERE type = 'table'");
    AUTO_CLOSE int fd = open(path_of(OLD), O_RDWR | O_CLOEXEC);
    for (char *rest = NULL; *pages; pages = rest) {
        static const char zeros[4096];
        char page[sizeof zeros];
        off_t offset = (strtol(pages, &rest, 10) - 1) * (off_t)sizeof page;
        assert_int_equal(pread(fd, page, sizeof page, offset), sizeof page);
        assert_int_equal(pwrite(fd, zeros, sizeof page, offset), sizeof page);
        assert_damaged();
        assert_int_equal(pwrite(fd, page, sizeof page, offset), sizeof page);
    }
    assert_ok(restore(OLD), err);
}

static void an_upgrade_keeps_the_old_database_for_two_weeks(NO_STATE)
{
    copy_old_site(DATABASE);
    const char *before = every_row(DATABASE);
    site_start();
    assert_string_equal(every_row(UPGRADE_BACKUP), before);
    assert_string_equal(sql_in(UPGRADE_BACKUP, "PRAGMA user_version"), "5");
    site_stop(SIGTERM);

    site_write("data/before-upgrade-from-schema-2.db", "");
    struct timespec then = {.tv_sec = time(NULL) - UPGRADE_BACKUP_DAYS * 86400L};
    assert_int_equal(utimensat(AT_FDCWD, path_of("data/before-upgrade-from-schema-2.db"),
                               (struct timespec[]){then, then}, 0),
                     0);
    site_start();
    AWAIT(file_bytes("data/before-upgrade-from-schema-2.db") < 0);
    site_stop(SIGTERM);
    assert_ok(restore(UPGRADE_BACKUP), err);
}

static void an_upgrade_counts_storage_and_gives_space_back(NO_STATE)
{
    copy_old_site(DATABASE);
    sql("UPDATE submission_texts SET source = hex(zeroblob(1 << 20)) WHERE submission_id = 1");
    site_start();
    assert_at(get(as("root"), "/admin/users?order=stored"), "users.0.name", "ada");
    assert_true(json_integer(get(ADA, "/account/storage").json, "stored_bytes") >
                (int64_t)(2 * MIB));
    expect(204, as("root"), "DELETE", "/admin/submissions/1", NULL);
    assert_true(json_integer(get(ADA, "/account/storage").json, "stored_bytes") <
                (int64_t)(20 * KIB));
    await_deletions(as("root"));
    assert_true(file_bytes(DATABASE) < (int64_t)MIB);
}

static void an_upgrade_leaves_time_to_turn_pruning_off(NO_STATE)
{
    copy_old_site(DATABASE);
    sql("UPDATE submissions SET kind = 'run', finished_ms = 1 WHERE id = 4");
    int64_t today_ms = clock_unix_ms() - SCRIPTED_EPOCH_MS;
    site_set_clock(today_ms + 13 * DAY_MS);
    site_start();
    await_deletions(as("root"));
    get(BOB, "/submissions/4");
    site_set_clock(today_ms + 15 * DAY_MS);
    AWAIT(call(BOB, "GET", "/submissions/4", NULL).status == 404);
}

static void an_upgrade_revokes_what_a_disabled_account_has(NO_STATE)
{
    copy_old_site(DATABASE);
    sql(text("UPDATE users SET disabled = 1 WHERE name = 'ada';"
             "INSERT INTO links SELECT '%s', 'reset', id, 1 << 50 FROM users WHERE name = 'ada'",
             secret_hash("code").text));
    site_start();
    expect(204, as("root"), "PATCH", "/admin/users/ada", "{'disabled':false}");
    expect(401, ADA, "GET", "/tokens", NULL);
    expect(403, NULL, "POST", "/password-resets", "{'code':'code','password':'brand new'}");
    get(BOB, "/tokens");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(every_table_comes_back_in_the_released_schema_and_todays),
        FOLDER_TEST(a_real_null_is_told_from_the_false_alarm),
        FOLDER_TEST(a_changed_byte_in_event_problems_is_refused),
        FOLDER_TEST(a_lost_page_of_any_table_is_refused),
        FOLDER_TEST(an_upgrade_keeps_the_old_database_for_two_weeks),
        FOLDER_TEST(an_upgrade_counts_storage_and_gives_space_back),
        FOLDER_TEST(an_upgrade_leaves_time_to_turn_pruning_off),
        FOLDER_TEST(an_upgrade_revokes_what_a_disabled_account_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
