// Worker hosts with scripted judges, behind a real nats-server.
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "tests/fleet/harness.h"
#include "tests/scratch.h"

// Only the tests that wait for a lease to end have a short one.
#define LONG_LEASE_MS 600000
#define SHORT_LEASE_MS 1000

static struct child *broker;
static int port;
static const char *root;

static void start_site(int lease_ms)
{
    port = 0;
    broker = broker_start("", &port);
    setenv("WARPJUDGE_CACHE", path_in_site("cache"), true);
    site_write("nats", text("nats://127.0.0.1:%d", port));
    site_write("lease", text("%d", lease_ms));
    site_start();
    root = sign_up_admin();
}

static void host_write(const char *host, const char *name, const char *content)
{
    scratch_write(path_in_site(host), name, content);
}

// It shares the site's gate and its log of jobs.
static struct child *start_host(const char *name, const char *gpus)
{
    host_write(name, "nats", site_read("nats"));
    host_write(name, "gpus", gpus);
    (void)!symlink("../gate", path_in_site(text("%s/gate", name)));
    (void)!symlink("../jobs", path_in_site(text("%s/jobs", name)));
    return START(keep(path_in_root("tests/scripted_site"), free), path_in_site(name), "host");
}

#define ONE_GPU "[\"Test GPU\"]"

static void await_holder(const char *submission, const char *states)
{
    await_judges(root, "state", states);
    await_start(root, submission);
}

// A word of NATS's own protocol, as any other client of the broker might send it.
static void publish(const char *subject, const char *payload)
{
    AUTO_CLOSE int fd = send_raw_to(port, text("CONNECT {}\r\nPUB %s %zu\r\n%s\r\nPING\r\n",
                                               subject, strlen(payload), payload));
    read_until(fd, "PONG");
}

static void jobs_wait_for_a_host_and_keep_their_turns(NO_STATE)
{
    start_site(LONG_LEASE_MS);
    const char *ada = sign_up("ada");
    const char *first = submit(root, "{'hold':true}");
    submit(root, "2");
    const char *last = submit(root, "3");
    assert_int_equal(call_with((struct call){"GET", "/healthz", .at_root = true}).status, 503);
    start_host("a", ONE_GPU);
    await_start(root, first);
    assert_at(get(ada, submit(ada, "4")), "queue_position", "1");
    site_open_gate();
    assert_at(await(root, last), "verdict", "accepted");
    assert_string_equal(jobs_taken(), "1 4 2 3 ");
    assert_at(get(root, "/admin/queue"), "judges.0.name", "a/0");
    assert_at(get(root, "/admin/queue"), "broker.up", "true");
}

static void each_model_has_its_queue_and_the_emulator_only_what_suits_it(NO_STATE)
{
    start_site(LONG_LEASE_MS);
    start_host("a", "[\"NVIDIA H100\",\"Odd.*>/Name\"]");
    host_write("b", "emulator", "");
    start_host("b", ONE_GPU);
    await_judges(root, "state", "idle idle idle");
    const char *models[] = {"NVIDIA H100", "Odd.*>/Name", "emulator"};
    for (size_t i = 0; i < ARRAY_COUNT(models); i++) {
        const char *members = text("'problem':'vector-add','device':'%s'", models[i]);
        assert_at(await(root, submit_with(root, members, "code")), "device", models[i]);
    }
    submit_held(root);
    submit_held(root);
    const char *timed = submit(root, "code");
    assert_at(await(root, submit_with(root, "'problem':'vector-add','kind':'analyse'", "code")),
              "device", "emulator");
    assert_at(get(root, timed), "status", "queued");
}

static void job_goes_only_to_a_host_that_has_its_language(NO_STATE)
{
    start_site(LONG_LEASE_MS);
    start_host("a", ONE_GPU);
    host_write("b", "triton", "");
    start_host("b", ONE_GPU);
    await_judges(root, "state", "idle idle");
    const char *triton = "'problem':'vector-add','language':'triton'";
    await_holder(submit_with(root, triton, "{'hold':true}"), "idle busy");
    const char *second = submit_with(root, triton, "code");
    assert_at(await(root, submit(root, "code")), "verdict", "accepted");
    assert_at(get(root, second), "status", "queued");
    site_open_gate();
    await(root, second);
    assert_string_equal(each(get(root, "/admin/queue"), "judges", "finished"), "1 2");
}

static void progress_output_and_cancel_cross_the_broker(NO_STATE)
{
    start_site(LONG_LEASE_MS);
    start_host("a", ONE_GPU);
    const char *program = submit_with(root, "'kind':'play'", "{'output':['a','b'],'hold':true}");
    await_start(root, program);
    assert_at(get(root, program), "output", "ab");
    expect(204, root, "POST", text("%s/cancel", program), NULL);
    assert_at(await(root, program), "verdict", "cancelled");
    assert_at(await(root, submit(root, "{'faults':2,'fault':'death'}")), "verdict", "accepted");
}

static void idle_host_compiles_a_draft(NO_STATE)
{
    start_site(LONG_LEASE_MS);
    start_host("a", ONE_GPU);
    await_judges(root, "state", "idle");
    const char *draft = "{'problem':'vector-add','source':'x'}";
    assert_at(expect(200, root, "POST", "/compilations", draft), "compiles", "true");
    submit_held(root);
    assert_at(expect(200, root, "POST", "/compilations", draft), "done", "false");
}

static void host_examines_what_it_has_judged(NO_STATE)
{
    site_write("examinations", "");
    start_site(LONG_LEASE_MS);
    start_host("a", ONE_GPU);
    const char *submission =
        submit(root, "{'result':{'seed':7},'examined':{'result':{'warning':{'kind':'race'}}}}");
    while (strcmp(at(await(root, submission), "examining"), "true") == 0) {
        sched_yield();
    }
    assert_at(get(root, submission), "result.warning.kind", "race");
}

static void job_and_result_pass_the_payload_limit(NO_STATE)
{
    start_site(LONG_LEASE_MS);
    start_host("a", ONE_GPU);
    AUTO_JSON cJSON *body = cJSON_Parse("{\"kind\":\"play\"}");
    // As JSON, each of these takes six bytes.
    const char *source = text("{\"pad\":4000000}%s", repeated("\x01", 250000));
    cJSON_AddStringToObject(body, "source", source);
    struct reply sent = call_with((struct call){"POST", "/submissions", .headers = {root},
                                                .body = keep(json_print(body), free)});
    struct reply judged = await(root, text("/submissions/%s", at(sent, "id")));
    assert_at(judged, "result.stdout", repeated(" ", 4000000));
    assert_true(strlen(site_read("jobs")) > 1500000);
}

// Returns once the first of two hosts has the job, and then gets this signal.
static struct child *lose_first_host(int signal, const char *script, const char **submission)
{
    start_site(SHORT_LEASE_MS);
    struct child *first = start_host("a", ONE_GPU);
    start_host("b", ONE_GPU);
    await_judges(root, "state", "idle idle");
    expect(204, root, "PUT", "/admin/drain", "{'drained':true,'judge':'b/0'}");
    *submission = submit(root, script);
    await_start(root, *submission);
    kill(first->pid, signal);
    expect(204, root, "PUT", "/admin/drain", "{'drained':false,'judge':'b/0'}");
    return first;
}

static void dead_hosts_job_is_delivered_to_another(NO_STATE)
{
    const char *held = NULL;
    lose_first_host(SIGKILL, "{'hold':true}", &held);
    await_holder(held, "down busy");
    assert_contains(at(get(root, "/admin/queue"), "judges.0.message"), "silent");
    site_open_gate();
    assert_at(await(root, held), "verdict", "accepted");
    start_host("a", ONE_GPU);
    await_judges(root, "state", "idle idle");
}

static void host_that_was_cut_off_returns_and_its_late_result_is_void(NO_STATE)
{
    const char *held = NULL;
    struct child *first = lose_first_host(SIGSTOP, "{'hold':true,'later':[{'time_us':7}]}", &held);
    await_holder(held, "down busy");
    // Both judges finish, and only one is heard.
    site_open_gate();
    site_open_gate();
    struct reply judged = await(root, held);
    kill(first->pid, SIGCONT);
    await_judges(root, "state", "idle idle");
    expect(204, root, "PUT", "/admin/drain", "{'drained':true,'judge':'b/0'}");
    assert_at(await(root, submit(root, "code")), "verdict", "accepted");
    assert_string_equal(each(get(root, "/admin/queue"), "judges", "finished"), "1 1");
    assert_at(get(root, held), "time_us", at(judged, "time_us"));
}

static void drain_survives_a_restart_of_the_host_and_of_the_server(NO_STATE)
{
    start_site(LONG_LEASE_MS);
    struct child *host = start_host("a", ONE_GPU);
    await_judges(root, "state", "idle");
    expect(204, root, "PUT", "/admin/drain", "{'drained':true,'judge':'a/0'}");
    const char *waiting = submit(root, "code");
    assert_int_equal(write(host->input, "", 1), 1);
    assert_int_equal(child_stop(host, 0), 0);
    await_judges(root, "state", "");
    start_host("a", ONE_GPU);
    await_judges(root, "state", "draining");
    site_stop(SIGKILL);
    site_start();
    await_judges(root, "state", "draining");
    assert_at(get(root, waiting), "status", "queued");
    expect(204, root, "PUT", "/admin/drain", "{'drained':false,'judge':'a/0'}");
    assert_at(await(root, waiting), "verdict", "accepted");
}

static void broker_that_loses_everything_loses_no_submission(NO_STATE)
{
    start_site(LONG_LEASE_MS);
    start_host("a", ONE_GPU);
    const char *running = submit_held(root);
    const char *waiting = submit(root, "code");
    child_stop(broker, SIGKILL);
    assert_at(await_judges(root, "state", "down"), "broker.up", "false");
    struct reply health = call_with((struct call){"GET", "/healthz", .at_root = true});
    assert_at(health, "broker", "{\"up\":false}");
    site_open_gate();
    const char *meanwhile = submit(root, "code");
    char *store = string_copy(path_in_site("store"));
    scratch_remove(&store);
    broker_start("", &port);
    assert_at(await(root, running), "verdict", "accepted");
    assert_at(await(root, waiting), "verdict", "accepted");
    assert_at(await(root, meanwhile), "verdict", "accepted");
    assert_string_equal(jobs_taken(), "1 2 3 ");
}

static void deleted_stream_is_made_again(NO_STATE)
{
    start_site(SHORT_LEASE_MS);
    start_host("a", ONE_GPU);
    await(root, submit(root, "code"));
    AUTO_CLOSE int fd = send_raw_to(
        port, "CONNECT {}\r\nSUB me 1\r\nPUB $JS.API.STREAM.DELETE.WARPJUDGE me 0\r\n\r\n");
    read_until(fd, "\"success\":true");
    assert_at(await(root, submit(root, "code")), "verdict", "accepted");
}

static void restarted_server_finds_its_hosts_and_voids_old_tickets(NO_STATE)
{
    start_site(LONG_LEASE_MS);
    start_host("a", ONE_GPU);
    const char *held = submit_held(root);
    site_stop(SIGKILL);
    site_start();
    await_start(root, held);
    site_open_gate();
    assert_at(await(root, held), "verdict", "accepted");
    assert_string_equal(jobs_taken(), "1 1 ");
}

static void host_stops_after_its_jobs_or_hands_them_back(NO_STATE)
{
    start_site(LONG_LEASE_MS);
    host_write("a", "slots", "2");
    struct child *host = start_host("a", ONE_GPU);
    const char *finished = submit_held(root);
    assert_int_equal(write(host->input, "", 1), 1);
    await_judges(root, "state", "draining");
    const char *handed_back = submit(root, "{'hold':true}");
    site_open_gate();
    assert_at(await(root, finished), "verdict", "accepted");
    assert_int_equal(child_stop(host, 0), 0);
    await_judges(root, "state", "");
    assert_string_equal(jobs_taken(), "1 ");

    host = start_host("a", ONE_GPU);
    await_start(root, handed_back);
    assert_int_equal(write(host->input, "", 1), 1);
    await_judges(root, "state", "draining");
    assert_int_equal(write(host->input, "", 1), 1);
    assert_int_equal(child_stop(host, 0), 0);
    await_judges(root, "state", "");
    assert_at(get(root, handed_back), "status", "queued");
}

static void host_fetches_the_servers_version_or_declines(NO_STATE)
{
    copy_vector_add("own", "// the server's\n");
    start_site(LONG_LEASE_MS);
    const char *version = at(get(root, "/problems/own-add"), "version");
    const char *stored = text("data/packages/%s/own-add/stray.md",
                              at(get(root, "/organiser/problems/own-add"), "digest"));
    copy_vector_add("own", "// edited since the server started\n");
    site_write(stored, "Not of the package.");
    start_host("a", ONE_GPU);
    const char *declined = submit_with(root, "'problem':'own-add'", "code");
    while (!strstr(at(get(root, "/admin/queue"), "judges.0.message"), "cannot fetch own-add")) {
        yield_briefly();
    }
    assert_at(await(root, submit(root, "code")), "verdict", "accepted");
    assert_int_equal(unlink(path_in_site(stored)), 0);
    assert_at(await(root, declined), "result.problem_version", version);
    assert_string_equal(jobs_taken(), "2 1 ");
}

static void nonsense_from_the_broker_harms_nothing(NO_STATE)
{
    start_site(LONG_LEASE_MS);
    start_host("a", ONE_GPU);
    const char *held = submit_held(root);
    const char *status = "{'type':'status','host':'x','judges':[{'state':'down','restarts':0}]}";
    const char *const messages[] = {
        "",
        "[",
        "7",
        "{}",
        "{'type':'status','host':'x','judges':[7]}",
        "{'type':'status','host':'x','judges':[{'state':'up','restarts':0,'slots':1e99}]}",
        status,
        "{'type':'result','id':1,'judge':0,'ticket':'guess','result':{'verdict':'accepted'}}",
        "{'type':'claim','id':1e300,'judge':0,'ticket':7}",
        "{'type':'holding','id':1,'judge':9}",
        "{'type':'goodbye'}"};
    for (size_t i = 0; i < ARRAY_COUNT(messages); i++) {
        publish("warpjudge.to.server.from.x.1.1.1", requoted(messages[i]));
        publish("warpjudge.to.server.from.x.2.2.99999999999999999999", messages[i]);
        publish(text("warpjudge.to.server.from.x.%zu.1.2", i + 3), messages[i]);
        publish("warpjudge.to.server.from", messages[i]);
        publish("warpjudge.jobs.Test-GPU", requoted(messages[i]));
    }
    publish("warpjudge.jobs.Test-GPU",
            requoted("{'id':9,'ticket':'t','source':'','problem':'../x','problem_version':'..'}"));
    assert_at(get(root, held), "status", "running");
    site_open_gate();
    assert_at(await(root, submit(root, "code")), "verdict", "accepted");
    assert_string_equal(jobs_taken(), "1 2 ");
}

#define BOARD "/problems/vector-add/leaderboard"

static void await_board(const char *member, const char *value)
{
    while (strcmp(at(get(NULL, BOARD), member), value) != 0) {
        yield_briefly();
    }
}

// Two answers, so that the site has had a whole turn at that time.
static const char *superseded_at(int minutes)
{
    site_set_clock(minutes * 60000);
    get(NULL, BOARD);
    return each(get(NULL, BOARD), "boards", "superseded");
}

static void board_is_carried_over_only_once_its_toolchain_has_left_the_fleet(NO_STATE)
{
    site_write("board-jobs", "");
    start_site(LONG_LEASE_MS);
    struct child *old = start_host("old", ONE_GPU);
    solve(root, "'time_us':20");
    host_write("new", "toolchain", "13.1");
    start_host("new", ONE_GPU);
    await_judges(root, "state", "idle idle");
    assert_string_equal(superseded_at(60), "false");

    assert_int_equal(write(old->input, "", 1), 1);
    child_stop(old, 0);
    await_judges(root, "toolchain", "13.1");
    assert_string_equal(superseded_at(60), "false");
    assert_string_equal(superseded_at(69), "false");
    assert_string_equal(jobs_taken(), "1 ");
    site_set_clock(70 * 60000);
    await_board("board.toolchain", "13.1");
    assert_at(get(NULL, BOARD), "entries.0.submission", "1");

    start_host("old", ONE_GPU);
    await_board("boards.1.superseded", "false");
    assert_string_equal(superseded_at(600), "false false");
    assert_string_equal(jobs_taken(), "1 2 ");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        FLEET_TEST(jobs_wait_for_a_host_and_keep_their_turns),
        FLEET_TEST(each_model_has_its_queue_and_the_emulator_only_what_suits_it),
        FLEET_TEST(job_goes_only_to_a_host_that_has_its_language),
        FLEET_TEST(progress_output_and_cancel_cross_the_broker),
        FLEET_TEST(idle_host_compiles_a_draft),
        FLEET_TEST(host_examines_what_it_has_judged),
        FLEET_TEST(job_and_result_pass_the_payload_limit),
        FLEET_TEST(dead_hosts_job_is_delivered_to_another),
        FLEET_TEST(host_that_was_cut_off_returns_and_its_late_result_is_void),
        FLEET_TEST(drain_survives_a_restart_of_the_host_and_of_the_server),
        FLEET_TEST(broker_that_loses_everything_loses_no_submission),
        FLEET_TEST(deleted_stream_is_made_again),
        FLEET_TEST(restarted_server_finds_its_hosts_and_voids_old_tickets),
        FLEET_TEST(host_stops_after_its_jobs_or_hands_them_back),
        FLEET_TEST(host_fetches_the_servers_version_or_declines),
        FLEET_TEST(board_is_carried_over_only_once_its_toolchain_has_left_the_fleet),
        FLEET_TEST(nonsense_from_the_broker_harms_nothing),
    };
    cmocka_set_test_filter(argc > 1 ? argv[1] : "*");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
