// The queue stores each job's place, and must keep it right through any run of changes.
#include <stdlib.h>

#include "base/memory.h"
#include "db/queue.h"
#include "db/users.h"
#include "tests/server/harness.h"

#define PEOPLE 4
#define STEPS 600

static struct error err;

// By id.
static struct job {
    int64_t user_id; // 0 once it has finished
    const char *device;
    struct lease lease;
    bool running;
} jobs[STEPS + 1];

static int lap_of(int64_t id)
{
    int lap = 0;
    for (int64_t i = 1; i <= id; i++) {
        lap += jobs[i].user_id == jobs[id].user_id;
    }
    return lap;
}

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
    for (size_t i = 0; i < count; i++) {
        const struct job *job = &jobs[in_order[i]];
        assert_true(job->user_id && !job->running);
        assert_true(i == 0 || lap_of(in_order[i - 1]) <= lap_of(in_order[i]));
        first = !first && (!job->device || job->device == device) ? in_order[i] : first;
    }
    return first;
}

static void take(struct db *db, const char *device)
{
    AUTO_JSON cJSON *devices = cJSON_CreateStringArray(&device, 1);
    AUTO_JSON cJSON *message = NULL;
    struct lease lease;
    int64_t wanted = check_order(db, device);
    assert_ok(queue_take(db, (struct queue_room){.devices = devices, .unpinned = true}, &lease,
                         &message, &err),
              err);
    assert_int_equal(lease.submission_id, wanted);
    jobs[wanted].lease = lease;
    jobs[wanted].running = true;
}

static void end(struct db *db, struct job *job, bool put_back)
{
    struct lease waiting = {.submission_id = job - jobs};
    if (job->running && put_back) {
        assert_ok(queue_put_back(db, &job->lease, &err), err);
    } else {
        assert_ok(queue_finish(db, job->running ? &job->lease : &waiting,
                               &(struct outcome){.result = "{}"}, &err),
                  err);
        job->user_id = 0;
    }
    job->running = false;
}

static void everybodys_first_job_comes_before_anybodys_second(NO_STATE)
{
    const char *const devices[] = {"A", "B", NULL};
    unsigned short random[3] = {1, 2, 3};
    AUTO_DB struct db *db = NULL;
    AUTO_ROLLBACK struct txn txn = {0};
    assert_ok(db_open(site.folder, &db, &err) && txn_begin(db, &txn, &err), err);
    for (int i = 0; i < PEOPLE; i++) {
        assert_ok(user_insert(db, &(struct user){.name = {(char)('a' + i)}}, &err), err);
    }
    int64_t last_id = 0;
    for (int step = 0; step < STEPS; step++) {
        long action = nrand48(random) % 8;
        struct job *some = &jobs[nrand48(random) % (last_id + 1)];
        if (action < 2) {
            struct new_submission new = {.user_id = 1 + nrand48(random) % PEOPLE,
                                         .kind = "play",
                                         .source = "",
                                         .options = "{}",
                                         .device = devices[nrand48(random) % 3]};
            assert_ok(queue_add(db, &new, &last_id, &err), err);
            jobs[last_id] = (struct job){.user_id = new.user_id, .device = new.device};
        } else if (action == 2) {
            take(db, devices[nrand48(random) % 2]);
        } else if (some->user_id) {
            end(db, some, action == 3);
        }
    }
    assert_true(check_order(db, devices[0]) > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(everybodys_first_job_comes_before_anybodys_second),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
