// A seeded simulation of the real rules and database against a noisy, drifting GPU. A source is
// its kernel's true time.
#include <math.h>
#include <stdlib.h>

#include "db/open.h"
#include "server/boards/board_jobs.h"
#include "server/dispatch/recording.h"
#include "tests/server/harness.h"

// Far worse than a real GPU: a job's times share the drift, and each has its own jitter.
#define DRIFT 0.01
#define JITTER 0.002
#define TRIALS 40
#define RESUBMISSIONS 25

enum {
    HONEST = 1,
    GRINDER,
};

struct world {
    struct db *db;
    unsigned short seed[3];
    const char *problem;
    int comparisons;
};

static struct error err;

static double normal(struct world *world)
{
    double radius = sqrt(-2 * log(1 - erand48(world->seed)));
    return radius * cos(2 * M_PI * erand48(world->seed));
}

static double measure(struct world *world, const char *source, double drift, cJSON *into)
{
    double time_us = strtod(source, NULL) * (1 + drift + JITTER * normal(world));
    cJSON_AddStringToObject(into, "verdict", "accepted");
    cJSON_AddNumberToObject(into, "time_us", time_us);
    cJSON_AddNumberToObject(into, "noise", 1.96 * JITTER);
    return time_us;
}

// Returns the time of the job's first source, or 0 where no job waits.
static double judge_one(struct world *world)
{
    AUTO_JSON cJSON *pins = cJSON_CreateArray();
    queue_pins_add(pins, "GPU", LANGUAGE_BIT(LANGUAGE_CUDA), true);
    AUTO_JOB struct job job = {0};
    struct lease lease;
    assert_ok(queue_take(world->db, (struct queue_room){.pins = pins}, &lease, &job, &err), err);
    if (!lease.submission_id) {
        return 0;
    }
    AUTO_JSON cJSON *result = cJSON_Parse("{\"backend\":\"cuda\",\"device\":\"GPU\",\"toolchain\":"
                                          "\"13\",\"problem_version\":\"1\",\"ranked\":true}");
    cJSON_AddStringToObject(result, "problem", world->problem);
    double drift = DRIFT * normal(world);
    double time_us = measure(world, job.source, drift, result);
    if (job.has_rivals) {
        world->comparisons++;
        cJSON *entries =
            cJSON_AddArrayToObject(cJSON_AddObjectToObject(result, "comparison"), "entries");
        measure(world, job.source, drift, json_append_object(entries));
        FOR_ITEMS (rival, &job.rivals) {
            measure(world, *rival, drift, json_append_object(entries));
        }
    }
    AUTO_RESULT struct result read = {0};
    assert_ok(result_from_json(result, &read, &err) && result_admit(&read, &job, &err) &&
                  result_record(world->db, &lease, &read, 0, &err),
              err);
    return time_us;
}

static const struct board *board_of(const struct world *world)
{
    struct board_key key = {world->problem, "1", "cuda", "GPU", "13", 0};
    struct board_index *index = NULL;
    int64_t id = 0;
    assert_ok(board_ensure(world->db, &key, &id, &err) && board_index_read(world->db, &index, &err),
              err);
    return board_index_find(index, id);
}

static void settle(struct world *world)
{
    int64_t retry_ms = 0;
    do {
        assert_ok(board_jobs_compare(world->db, board_of(world), 0, &retry_ms, &err), err);
    } while (judge_one(world) > 0);
}

// Returns its first measurement.
static double enter(struct world *world, int64_t user_id, double true_us)
{
    struct new_submission submission = {.user_id = user_id,
                                        .kind = "submit",
                                        .problem = world->problem,
                                        .source = text("%g", true_us),
                                        .options = "{}"};
    int64_t id = 0;
    assert_ok(queue_add(world->db, &submission, &id, &err), err);
    return judge_one(world);
}

// One transaction that never ends keeps the disk out of it.
static struct world world_begin(struct db *db, int people)
{
    assert_ok(txn_begin(db, &(struct txn){0}, &err), err);
    for (int i = 0; i < people; i++) {
        struct user user = {.name = {(char)('A' + i)}};
        assert_ok(user_insert(db, &user, &err), err);
    }
    return (struct world){.db = db, .seed = {1, 2, 3}};
}

struct tally {
    int ahead;
    int level;
    int ahead_by_best_time; // as on a board that keeps each person's best measurement
    double mean_gain;       // of the grinder's time over the truth, against the other's
};

// The honest person's kernel takes 100 µs. Every other grinder sends all at once.
static struct tally grind(double grinder_us)
{
    AUTO_DB struct db *db = NULL;
    assert_ok(db_open(site.folder, &db, &err), err);
    struct world world = world_begin(db, 2);
    struct tally tally = {0};
    for (int trial = 0; trial < TRIALS; trial++) {
        world.problem = text("p%d", trial);
        double honest_us = enter(&world, HONEST, 100);
        double luckiest_us = INFINITY;
        for (int i = 1; i <= RESUBMISSIONS; i++) {
            luckiest_us = fmin(luckiest_us, enter(&world, GRINDER, grinder_us));
            if (trial % 2 || i == RESUBMISSIONS) {
                settle(&world);
            }
        }
        const struct board *board = board_of(&world);
        const struct board_row *honest = board_row_of(board, HONEST);
        const struct board_row *grinder = board_row_of(board, GRINDER);
        tally.ahead += grinder->rank < honest->rank;
        tally.level += grinder->rank == honest->rank;
        tally.ahead_by_best_time += luckiest_us < honest_us;
        tally.mean_gain += log(honest->score / 100 * grinder_us / grinder->score) / TRIALS;
    }
    print_message(
        "%g against 100: ahead %d and level %d of %d, gain %.3f%%; by best time ahead %d\n",
        grinder_us, tally.ahead, tally.level, TRIALS, 100 * tally.mean_gain,
        tally.ahead_by_best_time);
    // Three standard errors of that mean.
    assert_true(fabs(tally.mean_gain) < 3 * JITTER * sqrt(2.0 / TRIALS));
    return tally;
}

static void resubmitting_an_equal_kernel_only_ties(NO_STATE)
{
    struct tally tally = grind(100);
    assert_in_range(tally.ahead_by_best_time, TRIALS * 3 / 4, TRIALS);
    assert_in_range(tally.level, TRIALS - 1, TRIALS);
}

static void resubmitting_a_slower_kernel_does_not_even_tie(NO_STATE)
{
    struct tally tally = grind(101.5);
    assert_in_range(tally.ahead_by_best_time, TRIALS / 2, TRIALS);
    assert_int_equal(tally.ahead, 0);
    assert_in_range(tally.level, 0, 1);
}

static void faster_kernel_does_lead(NO_STATE)
{
    assert_in_range(grind(98.5).ahead, TRIALS - 1, TRIALS);
}

static void crowd_of_equals_settles_and_a_real_gain_still_shows(NO_STATE)
{
    enum {
        CROWD = 25
    };
    AUTO_DB struct db *db = NULL;
    assert_ok(db_open(site.folder, &db, &err), err);
    struct world world = world_begin(db, CROWD);
    world.problem = "p";
    for (int i = 0; i < 4 * CROWD; i++) {
        enter(&world, 1 + i % CROWD, 100);
        settle(&world);
    }
    print_message("%d comparisons for %d submissions\n", world.comparisons, 4 * CROWD);
    assert_in_range(world.comparisons, 1, 4 * CROWD);
    enter(&world, CROWD, 94);
    settle(&world);
    const struct board *board = board_of(&world);
    assert_int_equal(board->rows[0].user_id, CROWD);
    assert_false(board->rows[0].tied);
    for (int i = 0; i < PODIUM; i++) {
        assert_int_equal(board->rows[i].comparison, board->last_comparison);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(resubmitting_an_equal_kernel_only_ties),
        FOLDER_TEST(resubmitting_a_slower_kernel_does_not_even_tie),
        FOLDER_TEST(faster_kernel_does_lead),
        FOLDER_TEST(crowd_of_equals_settles_and_a_real_gain_still_shows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
