// Own time, on made-up hosts: each test plays threads against a clock of its own.
#include "sandbox/own_time.h"

#include "base/memory.h"
#include "tests/test.h"

#define MS 1000000LL
#define INTERVAL_MS (OWN_TIME_INTERVAL_NS / MS)
#define MOST_THREADS 64

// What a thread does in a millisecond.
enum doing {
    RUNS,
    WAITS,
    SLEEPS,
    IS_ROBBED, // it has its processor, which the hypervisor has taken
    READS_DISK,
    IS_GONE,
};

struct play {
    enum doing (*script)(int thread, int ms);
    int ms;
    int threads;     // 1 unless it says
    int cpus;        // 2
    int interval_ms; // the usual one
    bool submitted;
    bool in_full;
};

struct actor {
    struct thread_sample shown;
    enum doing doing;
    int64_t waited_ns; // which the kernel shows only once it is over
};

static void act(struct actor *actor, enum doing doing)
{
    struct thread_sample *shown = &actor->shown;
    bool blocks = doing == SLEEPS || doing == READS_DISK;
    shown->sleeps += blocks && doing != actor->doing;
    shown->state = doing == SLEEPS ? THREAD_ASLEEP : blocks ? THREAD_HELD : THREAD_RUNNABLE;
    shown->run_ns += doing == RUNS ? MS : 0;
    shown->wait_ns += doing == WAITS ? 0 : actor->waited_ns;
    actor->waited_ns = doing == WAITS ? actor->waited_ns + MS : 0;
    actor->doing = doing;
}

// Returns the milliseconds of own time, or -1 if the work was starved.
static int64_t perform(struct play play)
{
    struct actor actors[MOST_THREADS] = {0};
    int threads = play.threads ?: 1;
    CLEANUP(own_time_free) struct own_time time = own_time_start(0);
    for (int ms = 1; ms <= play.ms; ms++) {
        for (int i = 0; i < threads; i++) {
            actors[i].shown.id = i + 1;
            actors[i].shown.submitted = play.submitted;
            act(&actors[i], play.script(i, ms));
        }
        if (ms % (play.interval_ms ?: INTERVAL_MS) != 0) {
            continue;
        }
        struct sample sample = {ms * MS, ms * MS, play.cpus ?: 2,
                                memory_new(threads, sizeof *sample.threads), 0};
        for (int i = 0; i < threads; i++) {
            sample.threads[sample.count] = actors[i].shown;
            sample.count += actors[i].doing != IS_GONE;
        }
        own_time_add(&time, sample, play.in_full);
        if (own_time_is_starved(&time)) {
            return -1;
        }
    }
    return own_time_ns(&time, play.ms * MS) / MS;
}

// The first and the last interval are not seen.
#define assert_own_ms(expected, ...)                                                               \
    assert_in_range(perform((struct play){__VA_ARGS__}), (expected) - 2 * INTERVAL_MS,             \
                    (expected) + 2 * INTERVAL_MS)

static enum doing runs(int thread, int ms)
{
    (void)thread, (void)ms;
    return RUNS;
}

static enum doing sleeps(int thread, int ms)
{
    (void)thread, (void)ms;
    return SLEEPS;
}

static enum doing wakes_for_each_sample(int thread, int ms)
{
    (void)thread;
    return ms % INTERVAL_MS == 0 ? RUNS : SLEEPS;
}

static enum doing runs_in_turn(int thread, int ms)
{
    return ms % 8 == thread ? RUNS : SLEEPS;
}

static void on_an_idle_host_it_is_wall_time(NO_STATE)
{
    assert_own_ms(5000, runs, .ms = 5000);
    assert_own_ms(5000, runs, .ms = 5000, .threads = 16, .cpus = 16);
    assert_own_ms(5000, sleeps, .ms = 5000);
    assert_own_ms(5000, wakes_for_each_sample, .ms = 5000);
    assert_own_ms(5000, runs_in_turn, .ms = 5000, .threads = 8, .cpus = 8);
    assert_int_equal(perform((struct play){runs, .ms = 3}), 3);
}

static enum doing gets_a_sixteenth(int thread, int ms)
{
    return (ms + 7 * thread) % 48 < 3 ? RUNS : WAITS;
}

static enum doing is_mostly_robbed(int thread, int ms)
{
    (void)thread;
    return ms % 16 == 0 ? RUNS : IS_ROBBED;
}

static enum doing mostly_reads_disk(int thread, int ms)
{
    (void)thread;
    return ms % 1000 < 100 ? RUNS : READS_DISK;
}

static void time_that_the_host_takes_is_left_out(NO_STATE)
{
    assert_own_ms(1000, gets_a_sixteenth, .ms = 16000);
    assert_own_ms(1000, gets_a_sixteenth, .ms = 16000, .interval_ms = 70);
    assert_own_ms(1000, gets_a_sixteenth, .ms = 16000, .threads = 16, .cpus = 16);
    assert_own_ms(1000, is_mostly_robbed, .ms = 16000);
    assert_own_ms(200, mostly_reads_disk, .ms = 2000);
}

// As the runner and the executor do. Most waits begin in one interval and end in another.
static enum doing answers_the_other(int thread, int ms)
{
    return ms / 41 % 2 != thread ? SLEEPS : ms % 41 == 40 ? RUNS : WAITS;
}

static void waits_that_follow_one_another_add_up(NO_STATE)
{
    for (int interval_ms = 25; interval_ms < 100; interval_ms += 7) {
        struct play play = {answers_the_other, .ms = 41000, .threads = 2,
                            .interval_ms = interval_ms};
        assert_in_range(perform(play), 500, 1000 + 2 * INTERVAL_MS);
    }
}

static enum doing sleeps_between_waits(int thread, int ms)
{
    (void)thread;
    return ms < 2000 || ms >= 7000 ? gets_a_sixteenth(0, ms) : SLEEPS;
}

static void a_sleep_counts_in_full_on_a_busy_host(NO_STATE)
{
    // The intervals in which it begins and ends may be taken for waits.
    struct play play = {sleeps_between_waits, .ms = 9000, .interval_ms = 70};
    assert_in_range(perform(play) - 4000 / 16, 5000 - 2 * 70, 5000 + 2 * INTERVAL_MS);
}

static enum doing crowds_two_cpus(int thread, int ms)
{
    return ms > 2000 ? SLEEPS : ms % 32 == thread / 2 ? RUNS : WAITS;
}

static enum doing crowds_in_bursts(int thread, int ms)
{
    int turn = ms % 25 - 1;
    return turn == thread / 2 ? RUNS : turn >= 0 && turn < thread / 2 ? WAITS : SLEEPS;
}

static void threads_that_wait_for_one_another_gain_nothing(NO_STATE)
{
    assert_own_ms(5000, crowds_two_cpus, .ms = 5000, .threads = 64, .submitted = true);
    // Their waits come to more than the whole time. Only the longest, 5 ms of each 25, is lost.
    assert_own_ms(4000, crowds_in_bursts, .ms = 5000, .threads = 12, .submitted = true);
}

static enum doing waits_and_ends(int thread, int ms)
{
    return thread == 0 ? SLEEPS : ms / 1000 == thread - 1 ? WAITS : IS_GONE;
}

static void the_waits_of_a_thread_that_has_ended_are_not_taken_for_sleep(NO_STATE)
{
    struct play play = {waits_and_ends, .ms = 3900, .threads = 5, .interval_ms = 390};
    assert_in_range(perform(play), 0, 4 * 2 * INTERVAL_MS);
}

static void a_kernel_on_a_gpu_counts_in_full(NO_STATE)
{
    assert_own_ms(5000, gets_a_sixteenth, .ms = 5000, .in_full = true);
}

static enum doing gets_a_hundredth(int thread, int ms)
{
    (void)thread;
    return ms % 100 == 0 ? RUNS : WAITS;
}

static void only_a_tiny_share_for_minutes_is_starvation(NO_STATE)
{
    assert_own_ms(60000, gets_a_sixteenth, .ms = 960000, .interval_ms = 70);
    assert_own_ms(1000, gets_a_hundredth, .ms = 100000);
    assert_int_equal(perform((struct play){gets_a_hundredth, .ms = 300000}), -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_an_idle_host_it_is_wall_time),
        cmocka_unit_test(time_that_the_host_takes_is_left_out),
        cmocka_unit_test(waits_that_follow_one_another_add_up),
        cmocka_unit_test(a_sleep_counts_in_full_on_a_busy_host),
        cmocka_unit_test(threads_that_wait_for_one_another_gain_nothing),
        cmocka_unit_test(the_waits_of_a_thread_that_has_ended_are_not_taken_for_sleep),
        cmocka_unit_test(a_kernel_on_a_gpu_counts_in_full),
        cmocka_unit_test(only_a_tiny_share_for_minutes_is_starvation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
