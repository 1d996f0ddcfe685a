// The dispatcher by itself, in the test's process, where its disk can be made to refuse everything.
#include "server/dispatch/dispatch.h"

#include <signal.h>
#include <sys/resource.h>

#include "base/clock.h"
#include "db/open.h"
#include "db/users.h"
#include "tests/server/harness.h"

static struct error err;

static void ignore_change(void *context, int64_t id)
{
    (void)context;
    (void)id;
}

static bool turn(struct dispatch *dispatch)
{
    struct pollfd watched[DISPATCH_MAX_WATCHED];
    poll(watched, dispatch_watch(dispatch, watched),
         clock_timeout_ms(dispatch_deadline_ms(dispatch)));
    return dispatch_turn(dispatch, watched, &err);
}

static const char *health_message(const struct dispatch *dispatch, enum dispatch_audience audience)
{
    AUTO_JSON cJSON *health = cJSON_CreateObject();
    dispatch_describe_health(dispatch, audience, health);
    return text("%s", json_string_or(health, "message", ""));
}

static int64_t leave_a_job_running(struct db *db)
{
    struct new_submission submission = {
        .user_id = 1, .kind = "play", .source = "", .options = "{}"};
    int64_t id = 0;
    struct lease lease;
    AUTO_JOB struct job job = {0};
    assert_ok(user_insert(db, &(struct user){.name = "ada"}, &err) &&
                  queue_add(db, &submission, &id, &err) &&
                  queue_take(db, (struct queue_room){0}, &lease, &job, &err),
              err);
    return id;
}

static void it_starts_on_a_full_disk_and_recovers_once_there_is_room(NO_STATE)
{
    AUTO_DB struct db *db = NULL;
    assert_ok(db_open(site.folder, &db, &err), err);
    int64_t id = leave_a_job_running(db);
    struct server_settings settings = {.now_ms = clock_unix_ms};
    struct dispatch_setup setup = {.settings = &settings, .on_change = ignore_change};
    CLEANUP(dispatch_stop) struct dispatch dispatch = {0};

    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, usual.rlim_max});
    bool started = dispatch_start(&dispatch, db, &setup, &err) && turn(&dispatch);
    bool cancelled = dispatch_cancel(&dispatch, id, &(struct error){0});
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_ok(started, err);
    assert_false(cancelled);
    assert_string_equal(health_message(&dispatch, AUDIENCE_ANYONE), "the queue cannot be written");
    assert_contains(health_message(&dispatch, AUDIENCE_ADMIN), "disk");

    while (*health_message(&dispatch, AUDIENCE_ANYONE)) {
        assert_ok(turn(&dispatch), err);
    }
    int64_t position = 0;
    assert_ok(queue_position(db, id, &position, &err), err);
    assert_int_equal(position, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(it_starts_on_a_full_disk_and_recovers_once_there_is_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
