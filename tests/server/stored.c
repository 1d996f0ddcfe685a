// A site that an earlier release wrote opens whole, and says all that it said then.
//
// stored/N.db is a database of schema N, and stored/N.json what its release answered about it. To
// add today's: WARPJUDGE_STORE=tests/server/stored/N build/tests/test_server_stored
// stored/secret-sum is the private problem of them all. Their practice is on the bundled
// vector-add, whose version changes from one release to another, so the test gives them the one
// that it needs.
#include <glob.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "catalogue/catalogue.h"
#include "db/db.h"
#include "db/open.h"
#include "tests/server/events.h"

#define NOW_MS (END_MS + HOUR_MS)

static const char *const questions[][2] = {
    {"ada", "/tokens"},
    {"ada", "/users/ada"},
    {"ada", "/ranking"},
    {"ada", "/submissions?problem=vector-add"},
    {"ada", "/submissions/1"},
    {"bob", "/submissions/1"},
    {"bob", "/problems/vector-add/leaderboard"},
    {"bob", "/problems/vector-add/statistics"},
    {"bob", "/problems/vector-add/solutions"},
    {"ada", "/contests/1"},
    {"ada", "/contests/1/messages"},
    {"ada", "/contests/1/scoreboard"},
    {"olga", "/contests/1/entrants"},
    {"olga", "/contests/1/submissions"},
    {"olga", "/screens/2"},
    {"olga", "/screens/2/candidates"},
    {"olga", "/candidates/3"},
    {"olga", "/candidates/3/playback"},
    {"root", "/admin/users?search=ada"},
    {"root", "/admin/settings"},
};

static void fill_practice(void)
{
    expect(204, ADA, "PUT", text("%s/publication", solve(ADA, "'time_us':12.5")),
           "{'note':'Ünïcode'}");
    solve(ADA, "'time_us':30");
    solve(BOB, "'time_us':20");
    solve(BOB, "'verdict':'wrong_answer'");
    expect(204, as("root"), "PUT", text("/admin%s/disqualification", solve(BOB, "'time_us':1")),
           "{'reason':'too good'}");
    solve(as("cy"), "'backend':'emulator','device':'emulator'");
    expect(201, ADA, "POST", "/shares", "{'source':'int main() {}'}");
    expect(201, as("root"), "POST", "/admin/invitations", NULL);
    expect(200, as("root"), "PUT", "/admin/settings", "{'sign_up':'invite'}");
}

static void fill_events(void)
{
    make_contest("'scoring':'speed','staff':['rita']");
    enter(ADA);
    enter(BOB);
    site_set_clock(START_MS);
    solve_entry(ADA, "'time_us':9");
    solve_entry(BOB, "'time_us':8");
    expect(201, ADA, "POST", "/contests/1/questions", "{'text':'NaN?'}");
    expect(200, OLGA, "PUT", "/questions/1/answer", "{'text':'Never','public':true}");

    make_screen("'staff':['rita']");
    const char *candidate = invite(2, "Cleo");
    expect(200, candidate, "POST", "/candidate/start", NULL);
    expect(200, candidate, "PUT", "/candidate/drafts/" SECRET,
           "{'source':'draft','revision':0,'edits':[{'at_ms':1,'from':0,'to':0,'text':'draft'}]}");
    await(candidate, submit_with(candidate, "'problem':'" SECRET "'", "{}"));
    expect(200, candidate, "POST", "/candidate/finish", NULL);
    expect(201, RITA, "POST", "/candidates/3/notes", "{'text':'Good'}");
    expect(204, OLGA, "PUT", "/candidates/3/decision", "{'decision':'advance'}");
    const char *other = invite(2, "Otto");
    expect(200, other, "POST", "/candidate/start", NULL);
    submit_with(
        other, "'problem':'" SECRET "'",
        "{'result':{'verdict':'wrong_answer','cases':{'groups':{'small':{'passed':3,'total':4},"
        "'edges':{'passed':0,'total':1},'large':{'passed':2,'total':2}}}}}");
    expect(200, other, "POST", "/candidate/finish", NULL);
    drain();
    site_set_clock(NOW_MS);
    expect(200, OLGA, "POST", "/contests/1/reveal", NULL);
}

static void copy_file(const char *from, const char *to)
{
    AUTO_BUFFER struct buffer content = {0};
    struct error err;
    assert_ok(file_read(from, &content, &err) &&
                  file_write(to, content.data, content.bytes, 0644, &err),
              err);
}

static void use_stored_package(void)
{
    const char *link = text("%s/own/" SECRET, site.folder);
    assert_int_equal(unlink(link), 0);
    assert_int_equal(symlink(keep(realpath("tests/server/stored/" SECRET, NULL), free), link), 0);
}

static void store_a_site(NO_STATE)
{
    const char *stem = getenv("WARPJUDGE_STORE");
    site_stop(SIGTERM);
    use_stored_package();
    site_start();
    fill_practice();
    fill_events();
    AUTO_BUFFER struct buffer answers = {0};
    for (size_t i = 0; i < ARRAY_COUNT(questions); i++) {
        buffer_printf(&answers, "%s[\"%s\",\"%s\",%s]", i ? ",\n" : "[", questions[i][0],
                      questions[i][1], get(as(questions[i][0]), questions[i][1]).body);
    }
    buffer_puts(&answers, "]\n");
    submit(as("dan"), "{'hold':true}");
    submit(as("dan"), "{'result':{'time_us':50}}");
    site_stop(SIGKILL);

    sqlite3 *database = NULL;
    sqlite3_open(text("%s/data/warpjudge.db", site.folder), &database);
    assert_int_equal(
        sqlite3_exec(database,
                     text("PRAGMA foreign_keys = ON; DELETE FROM users WHERE name GLOB "
                          "'p[0-9]*'; VACUUM INTO '%s.db'",
                          stem),
                     NULL, NULL, NULL),
        SQLITE_OK);
    sqlite3_close(database);
    struct error err;
    assert_ok(file_write(text("%s.json", stem), answers.data, answers.bytes, 0644, &err), err);
    site_start();
}

// An object may have gained members.
static void assert_still_says(const cJSON *now, const cJSON *then, const char *where)
{
    if (!cJSON_IsObject(then) && !cJSON_IsArray(then)) {
        if (!cJSON_Compare(now, then, true)) {
            fail_msg("%s was %s, and is %s", where, (char *)keep(json_print(then), free),
                     now ? (char *)keep(json_print(now), free) : "absent");
        }
        return;
    }
    if (!now || (cJSON_IsArray(then) && cJSON_GetArraySize(now) != cJSON_GetArraySize(then))) {
        fail_msg("%s is absent, or has another length", where);
    }
    int index = 0;
    for (const cJSON *old = then->child; old; old = old->next, index++) {
        assert_still_says(old->string ? json_member(now, old->string)
                                      : cJSON_GetArrayItem(now, index),
                          old, text("%s.%s", where, old->string ?: text("%d", index)));
    }
}

static int64_t count_of(sqlite3 *database, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    assert_int_equal(sqlite3_prepare_v2(database, sql, -1, &statement, NULL), SQLITE_OK);
    assert_int_equal(sqlite3_step(statement), SQLITE_ROW);
    int64_t count = sqlite3_column_int64(statement, 0);
    sqlite3_finalize(statement);
    return count;
}

// But for the queue, whose order is stored anew, and which is shown whole by its jobs' ending.
static void assert_no_row_is_lost(const char *stored, const char *migrated)
{
    sqlite3 *database = NULL;
    sqlite3_stmt *tables = NULL;
    sqlite3_open_v2(migrated, &database, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, NULL);
    assert_int_equal(sqlite3_exec(database, text("ATTACH 'file:%s?immutable=1' AS old", stored),
                                  NULL, NULL, NULL),
                     SQLITE_OK);
    assert_int_equal(count_of(database, "SELECT count(*) FROM main.pragma_foreign_key_check"), 0);
    sqlite3_prepare_v2(database,
                       "SELECT t.name, (SELECT group_concat('\"' || name || '\"')"
                       " FROM pragma_table_info(t.name, 'old')) FROM old.sqlite_schema AS t"
                       " WHERE type = 'table'"
                       " AND t.name NOT IN ('queue', 'ticket_roll', 'sqlite_sequence')",
                       -1, &tables, NULL);
    int checked = 0;
    for (; sqlite3_step(tables) == SQLITE_ROW; checked++) {
        const char *table = (const char *)sqlite3_column_text(tables, 0);
        const char *columns = (const char *)sqlite3_column_text(tables, 1);
        if (count_of(database, text("SELECT count(*) FROM (SELECT %s FROM old.%s EXCEPT SELECT %s "
                                    "FROM main.%s)",
                                    columns, table, columns, table))) {
            fail_msg("%s has lost a row of %s", stored, table);
        }
    }
    assert_true(checked > 20);
    sqlite3_finalize(tables);
    sqlite3_close(database);
}

// Makes it as if the site had been written with this version of vector-add, and returns the one
// that it was written with.
static const char *set_practice_version(const char *path, const char *version)
{
    sqlite3 *database = NULL;
    sqlite3_stmt *boards = NULL;
    sqlite3_open(path, &database);
    sqlite3_prepare_v2(database, "SELECT problem_version FROM boards", -1, &boards, NULL);
    assert_int_equal(sqlite3_step(boards), SQLITE_ROW);
    const char *stored = text("%s", (const char *)sqlite3_column_text(boards, 0));
    sqlite3_finalize(boards);
    const char *change = text("UPDATE boards SET problem_version = '%s';"
                              "UPDATE submission_texts SET result = replace(result, '%s', '%s')"
                              " WHERE result ->> 'problem' = 'vector-add'",
                              version, stored, version);
    assert_int_equal(sqlite3_exec(database, change, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(database);
    return stored;
}

// Returns the version of vector-add that it was written with.
static const char *start_stored_site(const char *stem, const char *version)
{
    const char *folder = text("%s/data", site.folder);
    const char *path = text("%s/warpjudge.db", folder);
    site_stop(SIGTERM);
    use_stored_package();
    copy_file(text("%s.db", stem), path);
    struct error err;
    struct db *db = NULL;
    assert_ok(db_open(folder, &db, &err), err);
    db_close(&db);
    assert_no_row_is_lost(text("%s.db", stem), path);
    const char *stored = set_practice_version(path, version);
    site_set_clock(NOW_MS);
    site_start();
    return stored;
}

static void replace_practice_version(struct buffer *answers, const char *stored,
                                     const char *version)
{
    const char *form = "\"problem\":\"vector-add\",\"problem_version\":\"";
    const char *old = text("%s%s", form, stored);
    assert_int_equal(strlen(stored), strlen(version));
    for (char *found = answers->data; (found = strstr(found, old)); found++) {
        memcpy(found + strlen(form), version, strlen(stored));
    }
}

static const char *installed_practice_version(void)
{
    struct error err;
    AUTO_PROBLEM struct problem *practised = NULL;
    assert_ok(catalogue_load_one(NULL, "vector-add", &practised, &err), err);
    return text("%s", practised->version);
}

static void open_stored_site(const char *stem)
{
    struct error err;
    const char *version = installed_practice_version();
    AUTO_BUFFER struct buffer recorded = {0};
    AUTO_JSON cJSON *answers = NULL;
    assert_ok(file_read(text("%s.json", stem), &recorded, &err), err);
    const char *stored = start_stored_site(stem, version);
    replace_practice_version(&recorded, stored, version);
    assert_ok(json_parse(recorded.data, recorded.bytes, &answers, &err), err);
    for (const cJSON *answer = answers->child; answer; answer = answer->next) {
        const cJSON *who = answer->child;
        const char *path = who->next->valuestring;
        assert_still_says(get(as(who->valuestring), path).json, who->next->next, path);
    }
    site_open_gate();
    drain();
    assert_string_equal(each(get(as("dan"), "/submissions"), "submissions", "verdict"),
                        "accepted accepted");
}

static void carry_stored_site_over(const char *stem)
{
    site_write("board-jobs", "");
    start_stored_site(stem, "an earlier one");
    const char *const results[] = {"/contests/1/scoreboard", "/screens/2/candidates"};
    const char *before[] = {get(OLGA, results[0]).body, get(OLGA, results[1]).body};
    assert_string_equal(each(get(ADA, "/ranking"), "entries", "points"), "100 81.3 50");
    site_open_gate();
    const char *path = "/problems/vector-add/leaderboard?board=1";
    while (strcmp(at(get(ADA, path), "waiting"), "absent") != 0) {
    }
    struct reply board = get(ADA, "/problems/vector-add/leaderboard");
    assert_at(board, "board.current", "true");
    assert_string_equal(each(board, "entries", "user"), "dan ada bob");
    assert_string_equal(each(board, "entries", "time_us"), "10 12.5 20");
    assert_at(board, "me.submission", "1");
    assert_at(board, "me.published", "true");
    for (size_t i = 0; i < ARRAY_COUNT(results); i++) {
        assert_string_equal(get(OLGA, results[i]).body, before[i]);
    }
}

static void carry_stored_site_to_a_new_model(const char *stem)
{
    site_write("board-jobs", "");
    site_write("emulator", "");
    site_write("cost-model", "2");
    start_stored_site(stem, installed_practice_version());
    site_open_gate();
    const char *path = "/problems/vector-add/leaderboard";
    while (strcmp(at(get(NULL, "/submissions/6"), "standing.board.cost_model"), "2") != 0) {
    }
    assert_at(get(as("cy"), path), "me.submission", "6");
    assert_at(get(NULL, text("%s?board=1", path)), "board.superseded", "false");
    assert_at(get(NULL, text("%s?board=2", path)), "board.superseded", "true");
}

static void for_each_stored_site(void (*check)(const char *stem))
{
    glob_t found;
    assert_int_equal(glob("tests/server/stored/*.db", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        check(text("%.*s", (int)strcspn(found.gl_pathv[i], "."), found.gl_pathv[i]));
    }
    globfree(&found);
}

static void every_stored_site_opens_whole(NO_STATE)
{
    for_each_stored_site(open_stored_site);
}

static void every_stored_site_is_carried_over_to_a_new_version(NO_STATE)
{
    for_each_stored_site(carry_stored_site_over);
}

static void every_stored_site_is_carried_over_to_a_new_cost_model(NO_STATE)
{
    for_each_stored_site(carry_stored_site_to_a_new_model);
}

int main(void)
{
    const struct CMUnitTest storing[] = {EVENT_TEST(store_a_site)};
    const struct CMUnitTest tests[] = {
        EVENT_TEST(every_stored_site_opens_whole),
        EVENT_TEST(every_stored_site_is_carried_over_to_a_new_version),
        EVENT_TEST(every_stored_site_is_carried_over_to_a_new_cost_model)};
    return getenv("WARPJUDGE_STORE") ? cmocka_run_group_tests(storing, NULL, NULL)
                                     : cmocka_run_group_tests(tests, NULL, NULL);
}
