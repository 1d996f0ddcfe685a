// The queue stores each job's place, and must keep it right through any run of changes.
#include <stdlib.h>

#include "base/memory.h"
#include "db/fair_share.h"
#include "db/open.h"
#include "db/queue.h"
#include "db/users.h"
#include "tests/server/harness.h"

#define PEOPLE 4
#define STEPS 600

static struct error err;
static int64_t now_ms;

// By id.
static struct expected_job {
    int64_t user_id; // 0 once it has finished
    const char *device;
    struct lease lease;
    bool running;
} jobs[STEPS + 1];

// Returns the first job that a judge of this model may take, or 0.
static int64_t check_order(struct db *db, const char *device)
{
    AUTO_FREE struct queue_place *places = NULL;
    size_t count = 0;
    assert_ok(queue_places(db, &places, &count, &err), err);
    int64_t in_order[STEPS + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        int64_t position = 0;
        assert_ok(queue_position(db, places[i].submission_id, &position, &err), err);
        assert_int_equal(position, places[i].position);
        in_order[position - 1] = places[i].submission_id;
    }
    int64_t first = 0;
    int64_t latest[PEOPLE + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        const struct expected_job *job = &jobs[in_order[i]];
        assert_true(job->user_id && !job->running);
        assert_true(in_order[i] > latest[job->user_id]);
        latest[job->user_id] = in_order[i];
        first = !first && (!job->device || job->device == device) ? in_order[i] : first;
    }
    return first;
}

static void take(struct db *db, const char *device)
{
    AUTO_JSON cJSON *pins = cJSON_CreateArray();
    queue_pins_add(pins, device, LANGUAGE_BIT(LANGUAGE_CUDA), true);
    AUTO_JOB struct job message = {0};
    struct lease lease;
    int64_t wanted = check_order(db, device);
    assert_ok(
        queue_take(db, (struct queue_room){.pins = pins, .now_ms = now_ms}, &lease, &message, &err),
        err);
    assert_int_equal(lease.submission_id, wanted);
    jobs[wanted].lease = lease;
    jobs[wanted].running = true;
}

static void end(struct db *db, struct expected_job *job, bool put_back)
{
    struct lease waiting = {.submission_id = job - jobs};
    if (job->running) {
        assert_ok(fair_share_charge(db, job->user_id, now_ms % 100000, now_ms, &err), err);
    }
    if (job->running && put_back) {
        assert_ok(queue_put_back(db, &job->lease, &err), err);
    } else {
        assert_ok(queue_finish(db, job->running ? &job->lease : &waiting,
                               &(struct outcome){.result = "{}", .finished_ms = now_ms}, &err),
                  err);
        job->user_id = 0;
    }
    job->running = false;
}

static void add_people(struct db *db)
{
    for (int i = 0; i < PEOPLE; i++) {
        assert_ok(user_insert(db, &(struct user){.name = {(char)('a' + i)}}, &err), err);
    }
}

static void places_agree_and_each_persons_jobs_keep_their_order(NO_STATE)
{
    const char *const devices[] = {"A", "B", NULL};
    unsigned short random[3] = {1, 2, 3};
    AUTO_DB struct db *db = NULL;
    AUTO_ROLLBACK struct txn txn = {0};
    assert_ok(db_open(site.folder, &db, &err) && txn_begin(db, &txn, &err), err);
    add_people(db);
    int64_t last_id = 0;
    for (int step = 0; step < STEPS; step++) {
        now_ms += nrand48(random) % 20000;
        long action = nrand48(random) % 8;
        struct expected_job *some = &jobs[nrand48(random) % (last_id + 1)];
        if (action < 2) {
            struct new_submission new = {.user_id = 1 + nrand48(random) % PEOPLE,
                                         .kind = "play",
                                         .source = "",
                                         .options = "{}",
                                         .created_ms = now_ms,
                                         .device = devices[nrand48(random) % 3]};
            assert_ok(queue_add(db, &new, &last_id, &err), err);
            jobs[last_id] = (struct expected_job){.user_id = new.user_id, .device = new.device};
        } else if (action == 2) {
            take(db, devices[nrand48(random) % 2]);
        } else if (some->user_id) {
            end(db, some, action == 3);
        }
    }
    assert_true(check_order(db, devices[0]) > 0);
}

static void add_job(struct db *db, int64_t user_id, enum purpose purpose)
{
    struct new_submission new = {.user_id = user_id,
                                 .kind = "play",
                                 .source = "",
                                 .options = "{}",
                                 .created_ms = now_ms,
                                 .purpose = purpose};
    int64_t id = 0;
    assert_ok(queue_add(db, &new, &id, &err), err);
}

// For two hours one judge serves people who always have jobs waiting. Those of person 1 are entries
// and take 20 times as long as the others', which are practice.
static void people_get_equal_time_however_long_their_jobs(NO_STATE)
{
    const int64_t job_ms[PEOPLE + 1] = {0, 60000, 3000, 3000, 3000};
    const int64_t span_ms = 7200000;
    int64_t used_ms[PEOPLE + 1] = {0};
    AUTO_DB struct db *db = NULL;
    AUTO_ROLLBACK struct txn txn = {0};
    assert_ok(db_open(site.folder, &db, &err) && txn_begin(db, &txn, &err), err);
    add_people(db);
    now_ms = 0;
    for (int i = 0; i < 3 * PEOPLE; i++) {
        add_job(db, 1 + i % PEOPLE, i % PEOPLE ? PURPOSE_PRACTICE : PURPOSE_ENTRY);
    }
    while (now_ms < span_ms) {
        struct lease lease;
        AUTO_JOB struct job job = {0};
        struct queue_room room = {.now_ms = now_ms};
        assert_ok(queue_take(db, room, &lease, &job, &err), err);
        int64_t who = lease.user_id;
        now_ms += job_ms[who];
        used_ms[who] += job_ms[who];
        struct outcome outcome = {.result = "{}", .finished_ms = now_ms};
        assert_ok(queue_finish(db, &lease, &outcome, &err) &&
                      fair_share_charge(db, who, job_ms[who], now_ms, &err),
                  err);
        add_job(db, who, who == 1 ? PURPOSE_ENTRY : PURPOSE_PRACTICE);
    }
    for (int who = 1; who <= PEOPLE; who++) {
        assert_in_range(100 * used_ms[who] / now_ms, 22, 29);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(places_agree_and_each_persons_jobs_keep_their_order),
        FOLDER_TEST(people_get_equal_time_however_long_their_jobs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
