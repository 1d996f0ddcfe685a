// A server with several judges of its own, scripted.
#include <signal.h>
#include <unistd.h>

#include "base/file.h"
#include "tests/fleet/harness.h"

static const char *start_with(const char *gpus, int slots, const char *states)
{
    site_write("gpus", gpus);
    site_write("slots", text("%d", slots));
    site_start();
    const char *root = sign_up_admin();
    await_judges(root, "state", states);
    return root;
}

static struct reply health(void)
{
    return call_with((struct call){"GET", "/healthz", .at_root = true});
}

static void await_jobs(const char *ids)
{
    while (strcmp(jobs_taken(), ids) != 0) {
        yield_briefly();
    }
}

static void ask_to_stop(void)
{
    assert_int_equal(write(site.input, "", 1), 1);
    while (strcmp(at(health(), "status"), "draining") != 0) {
        yield_briefly();
    }
}

static void each_gpu_gets_a_judge_and_jobs_spread_before_they_stack(NO_STATE)
{
    const char *root = start_with("[\"A\",\"A\",\"A\"]", 2, "idle idle idle");
    for (int i = 0; i < 3; i++) {
        submit_held(root);
    }
    assert_string_equal(each(get(root, "/admin/queue"), "judges", "submissions"), "[1] [2] [3]");
    for (int i = 0; i < 3; i++) {
        submit_held(root);
    }
    const char *last = submit(root, "code");
    assert_at(get(root, last), "queue_position", "1");
    site_open_gate();
    assert_at(await(root, last), "verdict", "accepted");
}

static void pinned_job_waits_for_its_model_and_holds_up_no_other(NO_STATE)
{
    const char *root = start_with("[\"A\",\"B\"]", 1, "idle idle");
    await_start(root, submit_with(root, "'problem':'vector-add','device':'B'", "{'hold':true}"));
    const char *pinned = submit_with(root, "'problem':'vector-add','device':'B'", "code");
    assert_at(await(root, submit(root, "code")), "device", "A");
    assert_at(await(root, submit_with(root, "'problem':'vector-add','device':'B','kind':'analyse'",
                                      "code")),
              "device", "A");
    assert_at(get(root, pinned), "status", "queued");
    site_open_gate();
    assert_at(await(root, pinned), "device", "B");
    assert_refused(
        call(root, "POST", "/submissions", "{'problem':'vector-add','source':'code','device':'C'}"),
        400, "\"device\" must be one that the site judges on");
}

static void entries_and_rejudges_stay_on_the_contests_model(NO_STATE)
{
    const char *root = start_with("[\"A\",\"B\"]", 1, "idle idle");
    expect(201, root, "POST", "/contests",
           "{'title':'T','device':'B','problems':['vector-add'],'starts_ms':1800000001000,"
           "'ends_ms':1800003600000}");
    expect(201, root, "POST", "/contests/1/entry", "{}");
    site_set_clock(1000);
    const char *entry = "'problem':'vector-add','contest':1";
    assert_at(await(root, submit_with(root, entry, "code")), "device", "B");
    assert_refused(
        call(root, "POST", "/submissions", text("{%s,'source':'c','device':'A'}", entry)), 400,
        "its event's device");

    expect(204, root, "PUT", "/admin/drain", "{'drained':true,'judge':'local/1'}");
    expect(202, root, "POST", "/contests/1/rejudge", "{'problem':'vector-add'}");
    assert_at(await(root, submit_with(root, "'problem':'relu'", "code")), "device", "A");
    assert_at(get(root, "/contests/1/rejudge"), "done", "0");
    expect(204, root, "PUT", "/admin/drain", "{'drained':false,'judge':'local/1'}");
    while (strcmp(at(get(root, "/contests/1/rejudge"), "state"), "done") != 0) {
        yield_briefly();
    }
    assert_string_equal(each(get(root, "/admin/queue"), "judges", "finished"), "1 2");
}

static void broken_gpu_says_why_and_is_tried_again(NO_STATE)
{
    site_write("broken-0", "");
    const char *root = start_with("[\"A\",\"B\"]", 1, "down idle");
    assert_at(get(root, "/admin/queue"), "judges.0.message", "the GPU fell off the bus");
    struct reply degraded = health();
    assert_int_equal(degraded.status, 200);
    assert_at(degraded, "status", "degraded");
    assert_at(degraded, "judges.0.message", "absent");
    assert_at(degraded, "judges.0.name", "absent");
    assert_at(call_with((struct call){"GET", "/healthz", .at_root = true, .headers = {root}}),
              "judges.0.message", "the GPU fell off the bus");
    assert_at(get(NULL, "/session"), "site.judges.0.message", "absent");
    assert_at(await(root, submit(root, "code")), "device", "B");
    unlink(path_in_site("broken-0"));
    await_judges(root, "state", "idle idle");
    assert_at(health(), "status", "ok");
}

static void job_that_kills_its_worker_spares_its_neighbours_retries(NO_STATE)
{
    const char *root = start_with("[\"A\"]", 4, "idle");
    // With two faults of its own, it has none to spare.
    const char *neighbour = submit(root, "{'hold':true,'faults':2}");
    await_start(root, neighbour);
    site_open_gate();
    site_open_gate();
    await_jobs("1 1 1 ");
    const char *killer = submit(root, "{'faults':99,'fault':'death'}");
    await_jobs("1 1 1 2 1 ");
    site_open_gate();
    assert_at(await(root, neighbour), "verdict", "accepted");
    assert_at(await(root, killer), "verdict", "judge_error");
    assert_string_equal(jobs_taken(), "1 1 1 2 1 2 2 2 ");
}

static void cancel_of_a_running_job_survives_a_crash(NO_STATE)
{
    const char *root = start_with("[\"A\"]", 1, "idle");
    const char *deaf = submit(root, "{'faults':1,'fault':'deafness'}");
    await_start(root, deaf);
    expect(204, root, "POST", text("%s/cancel", deaf), NULL);
    assert_at(get(root, deaf), "status", "running");
    site_stop(SIGKILL);
    site_start();
    assert_at(get(root, deaf), "verdict", "cancelled");
    assert_string_equal(jobs_taken(), "1 ");
}

static void stop_finishes_running_jobs_and_starts_no_more(NO_STATE)
{
    const char *root = start_with("[\"A\"]", 2, "idle");
    AUTO_CLOSE int events = open_events(root, submit_held(root));
    ask_to_stop();
    const char *late = submit(root, "code");
    site_open_gate();
    read_until(events, "\"verdict\":\"accepted\"");
    assert_int_equal(site_await_exit(), 0);
    assert_string_equal(jobs_taken(), "1 ");
    site_start();
    assert_at(await(root, late), "verdict", "accepted");
}

static void second_request_or_the_limit_ends_the_wait(NO_STATE)
{
    const char *root = start_with("[\"A\"]", 1, "idle");
    const char *held = submit_held(root);
    ask_to_stop();
    assert_int_equal(write(site.input, "", 1), 1);
    assert_int_equal(site_await_exit(), 0);

    site_write("drain", "20");
    site_start();
    await_start(root, held);
    assert_int_equal(write(site.input, "", 1), 1);
    assert_int_equal(site_await_exit(), 0);

    site_start();
    site_open_gate();
    assert_at(await(root, held), "verdict", "accepted");
}

static void admin_drains_the_site_and_resumes_it(NO_STATE)
{
    const char *root = start_with("[\"A\"]", 2, "idle");
    const char *running = submit_held(root);
    expect(204, root, "PUT", "/admin/drain", "{'drained':true}");
    const char *waiting = submit(root, "code");
    site_open_gate();
    assert_at(await(root, running), "verdict", "accepted");
    assert_at(get(root, waiting), "status", "queued");
    assert_at(get(root, "/admin/queue"), "judges.0.state", "draining");
    assert_int_equal(health().status, 503);
    expect(204, root, "PUT", "/admin/drain", "{'drained':false}");
    assert_at(await(root, waiting), "verdict", "accepted");
    assert_refused(call(root, "PUT", "/admin/drain", "{'drained':true,'judge':'x/0'}"), 404,
                   "no judge");
    assert_refused(call(root, "PUT", "/admin/drain", "{}"), 400, "true or false");
}

static void drains_survive_restarts_until_they_are_undone(NO_STATE)
{
    const char *root = start_with("[\"A\",\"B\"]", 1, "idle idle");
    expect(204, root, "PUT", "/admin/drain", "{'drained':true,'judge':'local/0'}");
    expect(204, root, "PUT", "/admin/drain", "{'drained':true}");
    assert_refused(call(root, "PUT", "/admin/drain", "{'drained':false,'judge':''}"), 404,
                   "no judge");
    const char *waiting = submit(root, "code");
    site_stop(SIGKILL);
    site_start();
    await_judges(root, "state", "draining draining");
    assert_at(get(root, waiting), "status", "queued");
    expect(204, root, "PUT", "/admin/drain", "{'drained':false}");
    assert_at(await(root, waiting), "device", "B");
    site_stop(SIGTERM);
    site_start();
    await_judges(root, "state", "draining idle");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FLEET_TEST(each_gpu_gets_a_judge_and_jobs_spread_before_they_stack),
        FLEET_TEST(pinned_job_waits_for_its_model_and_holds_up_no_other),
        FLEET_TEST(entries_and_rejudges_stay_on_the_contests_model),
        FLEET_TEST(broken_gpu_says_why_and_is_tried_again),
        FLEET_TEST(job_that_kills_its_worker_spares_its_neighbours_retries),
        FLEET_TEST(cancel_of_a_running_job_survives_a_crash),
        FLEET_TEST(stop_finishes_running_jobs_and_starts_no_more),
        FLEET_TEST(second_request_or_the_limit_ends_the_wait),
        FLEET_TEST(admin_drains_the_site_and_resumes_it),
        FLEET_TEST(drains_survive_restarts_until_they_are_undone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
