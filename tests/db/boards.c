// The boards in memory, held against a fresh load after any changes.
#include <stdlib.h>

#include "db/comparisons.h"
#include "db/open.h"
#include "db/queue.h"
#include "db/rankings.h"
#include "db/settings.h"
#include "db/submissions.h"
#include "tests/server/harness.h"

static struct error err;

static struct reply read_board(struct db *db, int64_t id)
{
    cJSON *board = keep(cJSON_CreateObject(), (void (*)(void *))cJSON_Delete);
    assert_ok(board_entries(db, id, (struct page){200, 0}, board, &err) &&
                  board_statistics(db, id, board, &err) &&
                  ranking_list(db, &(struct user){0}, (struct page){200, 0},
                               cJSON_AddObjectToObject(board, "ranking"), &err),
              err);
    return (struct reply){.json = board, .body = keep(json_print(board), free)};
}

#define PEOPLE 30

static void enter(struct db *db, int64_t user_id, double time_us, int64_t *id)
{
    struct new_submission submission = {
        .user_id = user_id, .kind = "submit", .problem = "own", .source = "", .options = "{}"};
    struct outcome outcome = {.result = "{}",
                              .time_us = time_us,
                              .board = &(struct board_key){"own", "v1", "cuda", "GPU", "13.0", 0}};
    assert_ok(queue_add(db, &submission, id, &err) &&
                  queue_finish(db, &(struct lease){.submission_id = *id}, &outcome, &err),
              err);
}

static void change_something(struct db *db, unsigned short seed[3], int64_t *last_id)
{
    double time_us = 100 + (double)(nrand48(seed) % 40) / 10;
    int64_t id = 1 + nrand48(seed) % *last_id;
    struct user user;
    assert_ok(user_by_id(db, 1 + nrand48(seed) % PEOPLE, &user, &err), err);
    long choice = nrand48(seed) % 40;
    bool done = true;
    if (choice == 0) {
        done = !user.id || user_delete(db, user.id, &err);
    } else if (choice < 6) {
        done = submission_disqualify(db, id, choice < 4 ? "copied" : NULL, &err);
    } else if (choice < 12) {
        done = entry_confirm(db, id, *last_id, time_us, 0.004, &err);
    } else if (user.id) {
        AUTO_ROLLBACK struct txn txn = {0};
        assert_ok(txn_begin(db, &txn, &err), err);
        enter(db, user.id, time_us, last_id);
        done = choice < 15 || txn_commit(&txn, &err);
    }
    assert_true(done || err.kind == ERROR_CONFLICT);
}

static void index_that_follows_changes_equals_one_that_is_loaded(NO_STATE)
{
    unsigned short seed[3] = {3, 2, 1};
    AUTO_DB struct db *db = NULL;
    assert_ok(db_open(site.folder, &db, &err) &&
                  settings_add_problem(db, "own", "v1", "Own", true, &err),
              err);
    for (int i = 0; i < PEOPLE; i++) {
        assert_ok(user_insert(db,
                              &(struct user){.name = {(char)('0' + i / 10), (char)('0' + i % 10)}},
                              &err),
                  err);
    }
    int64_t last_id = 0;
    enter(db, 1, 110, &last_id);
    for (int round = 0; round < 12; round++) {
        AUTO_ROLLBACK struct txn spares_the_disk = {0};
        assert_ok(txn_begin(db, &spares_the_disk, &err), err);
        for (int i = 0; i < 25; i++) {
            change_something(db, seed, &last_id);
            if (i % 3 == 0) {
                read_board(db, 1);
            }
        }
        assert_ok(txn_commit(&spares_the_disk, &err), err);
        const char *followed = read_board(db, 1).body;
        db_close(&db);
        assert_ok(db_open(site.folder, &db, &err), err);
        assert_string_equal(followed, read_board(db, 1).body);
    }
    assert_contains(read_board(db, 1).body, "tied");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(index_that_follows_changes_equals_one_that_is_loaded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
