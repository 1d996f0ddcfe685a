#include <signal.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "db/queue.h"
#include "tests/server/events.h"

static void events_tell_the_way_from_queue_to_verdict(NO_STATE)
{
    const char *ada = sign_up("ada");
    submit_held(ada);
    const char *submission = submit(ada, "code");
    AUTO_CLOSE int events = open_events(ada, submission);
    assert_contains(read_until(events, "{\"status\":\"queued\",\"queue_position\":1}\n\n"),
                    "text/event-stream");
    site_open_gate();
    assert_contains(
        read_until(events, "\"source\":\"code\""),
        "event: status\ndata: {\"status\":\"running\"}\n\n"
        "event: status\n"
        "data: {\"status\":\"running\",\"stage\":\"checking\",\"done\":1,\"total\":4}\n\n"
        "event: status\ndata: {\"status\":\"done\"}\n\nevent: done\n");
    assert_at(await(ada, submission), "status", "done");
}

static void turns_go_by_person(NO_STATE)
{
    const char *ada = sign_up("ada");
    const char *bob = sign_up("bob");
    const char *cy = sign_up("cy");
    submit_held(ada);
    submit(ada, "2");
    const char *last = submit(ada, "3");
    submit(bob, "4");
    submit(bob, "5");
    assert_at(get(cy, submit(cy, "6")), "queue_position", "2");
    assert_at(get(ada, last), "queue_position", "5");
    site_open_gate();
    await(ada, last);
    assert_string_equal(jobs_taken(), "1 4 6 2 5 3 ");
}

static void acknowledged_submissions_survive_any_stop(NO_STATE)
{
    const char *ada = sign_up("ada");
    const int signals[] = {SIGKILL, SIGTERM};
    for (size_t i = 0; i < ARRAY_COUNT(signals); i++) {
        const char *running = submit_held(ada);
        const char *waiting = submit(ada, "code");
        AUTO_CLOSE int events = open_events(ada, waiting);
        read_until(events, "queued");
        assert_int_equal(site_stop(signals[i]), signals[i] == SIGKILL ? SIGKILL : 0);
        site_start();
        site_open_gate();
        assert_at(await(ada, running), "verdict", "accepted");
        assert_at(await(ada, waiting), "verdict", "accepted");
    }
}

static void our_faults_are_retried_twice(NO_STATE)
{
    const char *ada = sign_up("ada");
    const char *faults[] = {"error", "death", "nonsense"};
    for (size_t i = 0; i < ARRAY_COUNT(faults); i++) {
        assert_at(await(ada, submit(ada, text("{'faults':2,'fault':'%s'}", faults[i]))), "verdict",
                  "accepted");
    }
    struct reply lost = await(ada, submit(ada, "{'faults':3,'fault':'death'}"));
    assert_at(lost, "verdict", "judge_error");
    assert_contains(at(get(sign_up_admin(), "/admin/audit"), "entries.0.detail"), "exit status 9");
    assert_at(await(ada, submit(ada, "code")), "verdict", "accepted");
    assert_string_equal(jobs_taken(), "1 1 1 2 2 2 3 3 3 4 4 4 5 ");
}

static void only_admins_read_why_a_judge_failed(NO_STATE)
{
    const char *root = sign_up_admin();
    const char *ada = sign_up("ada");
    struct reply failed =
        await(ada, submit(ada, "{'faults':3,'result':{'message':'no /opt/x',"
                               "'compiler_output':'/opt/x','notes':['/opt/x']}}"));
    assert_at(failed, "verdict", "judge_error");
    assert_at(failed, "device", "Test GPU");
    assert_contains(at(failed, "message"), "does not count against you");
    assert_null(strstr(at(failed, "result"), "/opt/x"));
    assert_null(strstr(get(ada, "/session").body, "/opt/x"));
    assert_null(
        strstr(call_with((struct call){"GET", "/healthz", .at_root = true}).body, "/opt/x"));
    struct reply audit = get(root, "/admin/audit");
    assert_at(audit, "entries.0.path", "/api/v1/submissions/1");
    assert_at(audit, "entries.0.detail", "local/0: no /opt/x");
}

static void upgrade_moves_old_reasons_to_the_audit_log(NO_STATE)
{
    AUTO_BUFFER struct buffer stored = {0};
    struct error err = {0};
    const char *path = text("%s/data/warpjudge.db", site.folder);
    assert_ok(folder_make(text("%s/data", site.folder), 0700, &err) &&
                  file_read("tests/server/stored/5.db", &stored, &err) &&
                  file_write(path, stored.data, stored.bytes, 0600, &err),
              err);
    sqlite3 *old = NULL;
    sqlite3_open(path, &old);
    int status =
        sqlite3_exec(old,
                     "UPDATE submissions SET verdict = 'judge_error', board_id = NULL WHERE id = 1;"
                     "UPDATE submission_texts SET result = json_object('verdict', 'judge_error',"
                     " 'message', 'no /opt/x') WHERE submission_id = 1",
                     NULL, NULL, NULL);
    sqlite3_close(old);
    assert_int_equal(status, SQLITE_OK);
    site_start();
    struct reply failed = get(as("root"), "/submissions/1");
    assert_contains(at(failed, "message"), "does not count against you");
    assert_null(strstr(failed.body, "/opt/x"));
    assert_at(get(as("root"), "/admin/audit"), "entries.0.detail", "no /opt/x");
}

static void busy_host_uses_up_no_retry(NO_STATE)
{
    const char *ada = sign_up("ada");
    assert_at(await(ada, submit(ada, "{'faults':3,'result':{'host_busy':true}}")), "verdict",
              "accepted");
    assert_string_equal(jobs_taken(), "1 1 1 1 ");
}

static void result_that_breaks_the_protocol_is_our_fault(NO_STATE)
{
    const char *ada = sign_up("ada");
    const char *results[] = {"'verdict':'fine'", "'time_us':0", "'problem':'sum'", "'device':1"};
    for (size_t i = 0; i < ARRAY_COUNT(results); i++) {
        assert_at(get(ada, solve(ada, results[i])), "verdict", "judge_error");
    }
}

static void silent_worker_is_ended(NO_STATE)
{
    site_write("patience", "20");
    site_start();
    const char *ada = sign_up("ada");
    assert_at(await(ada, submit(ada, "{'faults':3,'fault':'silence'}")), "verdict", "judge_error");
    assert_contains(at(get(sign_up_admin(), "/admin/audit"), "entries.0.detail"),
                    "stopped answering");
}

static void first_workers_failure_ends_the_server(NO_STATE)
{
    site_write("broken", "");
    site_start();
    assert_string_equal(site.said, "cannot start a judge: the GPU fell off the bus\n");
    assert_int_equal(WEXITSTATUS(site_stop(0)), 2);
}

static struct reply submit_keyed(const char *who, const char *source)
{
    return call_with(
        (struct call){"POST", "/submissions", .headers = {who, "Idempotency-Key: k"},
                      .body = text("{\"problem\":\"vector-add\",\"source\":\"%s\"}", source)});
}

static void repeated_key_submits_once(NO_STATE)
{
    const char *ada = sign_up("ada");
    assert_at(submit_keyed(ada, "a"), "id", "1");
    site_stop(SIGKILL);
    site_start();
    assert_at(submit_keyed(ada, "a"), "id", "1");
    assert_refused(submit_keyed(ada, "b"), 409, "Idempotency-Key");
    assert_at(submit_keyed(sign_up("bob"), "a"), "id", "2");
}

static void one_person_cannot_fill_the_queue(NO_STATE)
{
    const char *ada = sign_up("ada");
    for (int i = 0; i < QUEUE_MAX_JOBS_EACH; i++) {
        submit(ada, "{'hold':true}");
    }
    struct reply refused = submit_keyed(ada, "a");
    assert_refused(refused, 429, "unfinished");
    assert_contains(refused.headers, "Retry-After");
    const char *bob = sign_up("bob");
    assert_at(get(bob, submit(bob, "code")), "queue_position", "1");
}

static void verdict_reaches_1200_streams(NO_STATE)
{
    int streams[1200];
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = 2048;
    if (setrlimit(RLIMIT_NOFILE, &limit) != 0) {
        skip();
    }
    const char *ada = sign_up("ada");
    const char *submission = submit_held(ada);
    const char *who = ada;
    const char *followed = submission;
    for (size_t i = 0; i < ARRAY_COUNT(streams); i++) {
        if (i && i % 100 == 0) {
            who = sign_up(text("p%zu", i));
            followed = submit(who, "{}");
        }
        streams[i] = open_events(who, followed);
        read_until(streams[i], who == ada ? "checking" : "queued");
    }
    close(streams[0]);
    assert_at(get(ada, submission), "stage", "checking");
    site_open_gate();
    for (size_t i = 1; i < ARRAY_COUNT(streams); i++) {
        read_until(streams[i], "\"verdict\":\"accepted\"");
        close(streams[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SITE_TEST(events_tell_the_way_from_queue_to_verdict),
        SITE_TEST(turns_go_by_person),
        SITE_TEST(acknowledged_submissions_survive_any_stop),
        SITE_TEST(our_faults_are_retried_twice),
        SITE_TEST(only_admins_read_why_a_judge_failed),
        FOLDER_TEST(upgrade_moves_old_reasons_to_the_audit_log),
        SITE_TEST(busy_host_uses_up_no_retry),
        SITE_TEST(result_that_breaks_the_protocol_is_our_fault),
        FOLDER_TEST(silent_worker_is_ended),
        FOLDER_TEST(first_workers_failure_ends_the_server),
        SITE_TEST(repeated_key_submits_once),
        SITE_TEST(one_person_cannot_fill_the_queue),
        SITE_TEST(verdict_reaches_1200_streams),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
