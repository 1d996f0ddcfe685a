// Kills parts of a real site while it judges, and fills its disk. Every submission must get the one
// verdict that it deserves. The test `one_host` has the server's own judge; `over_nats` has a
// broker and a worker, and kills those too. An argument chooses one test.
//
// $WARPJUDGE_TEST_FAULTS is how many faults, and $WARPJUDGE_TEST_SEED decides which and when.
// $WARPJUDGE_TEST_VICTIMS, such as "executor referee", leaves out the other kinds. A job is rightly
// given up at its third fault, so the jobs of one round meet two.
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mount.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "tests/fleet/harness.h"
#include "tests/fleet/victims.h"
#include "tests/scratch.h"

enum {
    FAULT_DISK = VICTIM_COUNT,
    FAULT_WORKER,
    FAULT_BROKER,
    FAULT_KINDS,
};

#define FAULTS_A_ROUND 2
#define JOBS_A_ROUND 3
#define ROUND_LIMIT_S 600
#define DISK_BYTES (32 * MIB)

static const char *const fault_names[FAULT_KINDS] = {"server", "judge",    "referee", "executor",
                                                     "runner", "compiler", "box",     "disk",
                                                     "worker", "broker"};

// `solve` lingers, so that a kill is likely to find it running.
#define SOURCE(element)                                                                            \
    "#include <unistd.h>\n"                                                                        \
    "__global__ void add(const float* A, const float* B, float* C, int N) {\n"                     \
    "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"                                         \
    "    if (i < N) C[i] = " element ";\n"                                                         \
    "}\n"                                                                                          \
    "void solve(const float* A, const float* B, float* C, int N) {\n"                              \
    "    usleep(10000);\n"                                                                         \
    "    add<<<(N + 255) / 256, 256>>>(A, B, C, N);\n"                                             \
    "}\n"

struct sample {
    const char *kind;
    const char *source;
    const char *verdict;
};

static const struct sample samples[] = {
    {"submit", SOURCE("A[i] + B[i]"), "accepted"},
    {"run", SOURCE("A[i] + B[i]"), "accepted"},
    {"run", SOURCE("A[i] + B[i]"), "accepted"},
    {"submit", SOURCE("A[i] - B[i]"), "wrong_answer"},
};

static struct {
    unsigned short random[3];
    const char *admin;
    bool has_own_disk;
    const char *victims; // or NULL for all
    int broker_port;     // 0 on one host
    struct child *broker;
    struct child *worker;
    int counts[FAULT_KINDS];
    int fault_count;
    struct {
        const char *path;
        const struct sample *sample;
        const char *finished_ms;
    } sent[4096];
    size_t sent_count;
    size_t checked_count;
} run;

static long draw(long below)
{
    return nrand48(run.random) % below;
}

static long number_from(const char *variable, long otherwise)
{
    const char *value = getenv(variable);
    return value ? strtol(value, NULL, 10) : otherwise;
}

static const char *warpjudge(void)
{
    return keep(path_in_root("bin/warpjudge"), free);
}

static const char *device_option(void)
{
    return text("--device=%s", getenv("WARPJUDGE_TEST_DEVICE") ?: "emulator");
}

static const char *broker_option(void)
{
    return text("--nats=nats://127.0.0.1:%d", run.broker_port);
}

static void start_server(void)
{
    site_start_command((const char *const[]){warpjudge(), "serve", "--data",
                                             path_in_site("disk/data"), "--listen", "127.0.0.1:0",
                                             run.broker ? broker_option() : device_option(),
                                             run.broker ? "--lease-seconds=5" : "--slots=2", NULL});
    assert_contains(site.said, "serving at");
}

// A worker exits if its first judge fails to start, so no fault may come until then.
static void start_worker(void)
{
    run.worker = START(warpjudge(), "worker", broker_option(), device_option(), "--slots=2");
    child_await(run.worker, "is judging on");
}

// False where the site says that it cannot take it.
static bool send_sample(const struct sample *sample, bool needs_compiling)
{
    AUTO_JSON cJSON *body = cJSON_CreateObject();
    cJSON_AddStringToObject(body, "problem", "vector-add");
    cJSON_AddStringToObject(body, "kind", sample->kind);
    cJSON_AddStringToObject(body, "source",
                            text("%s// %zu\n", sample->source, needs_compiling * run.sent_count));
    struct reply reply = call(run.admin, "POST", "/submissions", keep(json_print(body), free));
    if (reply.status != 202) {
        assert_contains(reply.body, "disk is full");
        return false;
    }
    assert_true(run.sent_count < ARRAY_COUNT(run.sent));
    run.sent[run.sent_count].path = text("/submissions/%s", at(reply, "id"));
    run.sent[run.sent_count++].sample = sample;
    return true;
}

static bool is_judging(void)
{
    return strcmp(at(get(run.admin, "/admin/queue?limit=1"), "total"), "0") != 0;
}

static const char *metrics(void)
{
    return call_with((struct call){"GET", "/metrics", .at_root = true}).body;
}

// It stays full until the server has refused a submission, been killed and started again, and
// either finished the jobs that it had or found no room for their results.
static void fill_disk(void)
{
    static const char zeros[64 * KIB];
    AUTO_CLOSE int filler = open(path_in_site("disk"), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
    while (write(filler, zeros, sizeof zeros) > 0) {
    }
    // The database's log has room of its own to use up first.
    while (send_sample(&samples[1], false)) {
        const char *spare = run.sent[--run.sent_count].path;
        call(run.admin, "POST", text("%s/cancel", spare), NULL);
    }
    assert_contains(metrics(), "\nwarpjudge_disk_full 1\n");
    site_stop(SIGKILL);
    start_server();
    while (is_judging() && strstr(metrics(), "\nwarpjudge_database_failing 0\n")) {
        yield_briefly();
    }
}

// Kills a part that no other would start again, once a job is under way.
static bool restart(int fault)
{
    while (!strstr(each(get(run.admin, "/admin/queue?limit=1"), "judges", "state"), "busy")) {
        if (!is_judging()) {
            return false;
        }
        yield_briefly();
    }
    if (fault == VICTIM_SERVER) {
        site_stop(SIGKILL);
        start_server();
    } else if (fault == FAULT_WORKER) {
        child_stop(run.worker, SIGKILL);
        start_worker();
    } else {
        child_stop(run.broker, SIGKILL);
        run.broker = broker_start("", &run.broker_port);
    }
    return true;
}

// False where the round ended before the victim was seen.
static bool inflict(int fault)
{
    poll(NULL, 0, (int)draw(300));
    if (fault == FAULT_DISK) {
        fill_disk();
        return true;
    }
    if (fault == VICTIM_SERVER || fault == FAULT_WORKER || fault == FAULT_BROKER) {
        return restart(fault);
    }
    int signal = draw(4) ? SIGKILL : SIGTERM;
    unsigned long choice = (unsigned long)draw(1000);
    bool killed = false;
    while (!killed && is_judging()) {
        killed = victim_signal(run.worker ? run.worker->pid : site.pid, (enum victim)fault, choice,
                               signal);
        yield_briefly();
    }
    return killed;
}

static void check_new_verdicts(void)
{
    for (; run.checked_count < run.sent_count; run.checked_count++) {
        const struct sample *sample = run.sent[run.checked_count].sample;
        struct reply judged = await(run.admin, run.sent[run.checked_count].path);
        if (strcmp(at(judged, "verdict"), sample->verdict) != 0) {
            fail_msg("%s got %s: %s", run.sent[run.checked_count].path, at(judged, "verdict"),
                     at(judged, "message"));
        }
        if (sample == &samples[0]) {
            bool timed = strcmp(at(judged, "result.backend"), "cuda") == 0;
            assert_string_not_equal(at(judged, timed ? "time_us" : "result.cost"), "absent");
        }
        run.sent[run.checked_count].finished_ms = at(judged, "finished_ms");
    }
}

static bool is_possible(int fault)
{
    return (fault != FAULT_DISK || run.has_own_disk) && (fault < FAULT_WORKER || run.broker) &&
           (!run.victims || strstr(run.victims, fault_names[fault]));
}

// Each kind comes once before any comes again.
static int choose_fault(int besides)
{
    int chosen = -1;
    long first = draw(FAULT_KINDS);
    for (int i = 0; i < FAULT_KINDS; i++) {
        int fault = (int)(first + i) % FAULT_KINDS;
        if (is_possible(fault) && (chosen < 0 || run.counts[fault] + (fault == besides) <
                                                     run.counts[chosen] + (chosen == besides))) {
            chosen = fault;
        }
    }
    assert_true(chosen >= 0);
    return chosen;
}

static void play_round(void)
{
    alarm(ROUND_LIMIT_S);
    int faults[FAULTS_A_ROUND] = {choose_fault(-1)};
    faults[1] = choose_fault(faults[0]);
    bool compiles = faults[0] == VICTIM_COMPILER || faults[1] == VICTIM_COMPILER;
    for (int i = 0; i < JOBS_A_ROUND; i++) {
        assert_true(send_sample(&samples[draw(ARRAY_COUNT(samples))], compiles && i == 1));
    }
    for (int i = 0; i < FAULTS_A_ROUND; i++) {
        bool struck = inflict(faults[i]);
        run.counts[faults[i]] += struck;
        run.fault_count += struck;
    }
    check_new_verdicts();
}

// Unless told how many, it inflicts one fault of each of the `usual_victims`; NULL is all.
static void assert_every_submission_gets_its_one_verdict(bool with_broker,
                                                         const char *usual_victims)
{
    memset(&run, 0, sizeof run);
    run.victims = getenv("WARPJUDGE_TEST_VICTIMS")
                      ?: (getenv("WARPJUDGE_TEST_FAULTS") ? NULL : usual_victims);
    long seed = number_from("WARPJUDGE_TEST_SEED", 1);
    run.random[1] = (unsigned short)seed;
    run.has_own_disk = scratch_mount_disk(path_in_site("disk"), DISK_BYTES);
    if (run.has_own_disk) {
        setenv("WARPJUDGE_CACHE", path_in_site("disk/cache"), true);
    }
    if (with_broker) {
        run.broker = broker_start("", &run.broker_port);
        start_worker();
    }
    start_server();
    run.admin = sign_up_admin();
    int kinds = 0;
    for (int fault = 0; fault < FAULT_KINDS; fault++) {
        kinds += is_possible(fault);
    }
    while (run.fault_count < number_from("WARPJUDGE_TEST_FAULTS", kinds)) {
        play_round();
        print_message("%d faults, %zu verdicts\n", run.fault_count, run.sent_count);
    }
    for (size_t i = 0; i < run.sent_count; i++) {
        struct reply judged = get(run.admin, run.sent[i].path);
        assert_at(judged, "verdict", run.sent[i].sample->verdict);
        assert_at(judged, "finished_ms", run.sent[i].finished_ms);
    }
    assert_null(strstr(each(get(run.admin, "/submissions?limit=200"), "submissions", "verdict"),
                       "judge_error"));
    for (int i = 0; i < FAULT_KINDS; i++) {
        print_message("seed %ld, %s: %d\n", seed, fault_names[i], run.counts[i]);
    }
}

static void one_host(NO_STATE)
{
    assert_every_submission_gets_its_one_verdict(false, NULL);
}

// What a judge does about its own processes is the same as on one host.
static void over_nats(NO_STATE)
{
    assert_every_submission_gets_its_one_verdict(true, "server judge worker broker");
}

static int unmount_and_tear_down(void **state)
{
    int status = site.pid ? site_stop(SIGTERM) : 0;
    umount2(path_in_site("disk"), MNT_DETACH);
    return fleet_teardown(state) || status;
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(one_host, folder_setup, unmount_and_tear_down),
        cmocka_unit_test_setup_teardown(over_nats, folder_setup, unmount_and_tear_down),
    };
    cmocka_set_test_filter(argc > 1 ? argv[1] : "*");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
