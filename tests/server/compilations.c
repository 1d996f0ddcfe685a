// Drafts are compiled on idle judges only, give way to real jobs, and leave nothing stored.
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "tests/server/events.h"

#define PRACTICE "'problem':'vector-add'"
#define HELD "{'hold':true}"

static const char *body_of(const char *members, const char *script)
{
    AUTO_JSON cJSON *source = cJSON_CreateString(requoted(script));
    return text("{%s,\"source\":%s}", requoted(members), (char *)keep(json_print(source), free));
}

static struct reply compile(const char *who, const char *members, const char *script)
{
    return call(who, "POST", "/compilations", body_of(members, script));
}

// Returns its socket, once the judge has it.
static int compile_held(const char *who, const char *script, const char *jobs)
{
    const char *body = body_of(PRACTICE, script);
    if (access(text("%s/jobs", site.folder), F_OK) != 0) {
        site_write("jobs", "");
    }
    int fd = send_raw(text("POST /api/v1/compilations HTTP/1.1\r\nHost: a\r\n%s\r\n"
                           "Content-Length: %zu\r\n\r\n%s",
                           who, strlen(body), body));
    while (strcmp(jobs_taken(), jobs) != 0) {
        get(NULL, "/session");
    }
    return fd;
}

static void draft_gets_its_diagnostics_and_nothing_is_stored(NO_STATE)
{
    const char *ada = sign_up("ada");
    struct reply reply =
        compile(ada, PRACTICE,
                "{'result':{'verdict':'compile_error','diagnostics':"
                "[{'line':3,'column':0,'severity':'error','message':'unmistakable'}]}}");
    assert_at(reply, "compiles", "false");
    assert_at(reply, "diagnostics.0.line", "3");
    assert_null(strstr(reply.body, "private"));
    assert_at(get(ada, "/submissions"), "submissions", "[]");
    assert_false(is_on_disk("unmistakable"));
    assert_int_equal(compile(NULL, PRACTICE, "x").status, 401);
}

static void draft_gives_way_to_a_real_job_and_starts_beside_none(NO_STATE)
{
    const char *ada = sign_up("ada");
    const char *bob = sign_up("bob");
    AUTO_CLOSE int first = compile_held(ada, HELD, "-1 ");
    assert_at(compile(bob, PRACTICE, "x"), "done", "false");
    AUTO_CLOSE int second = compile_held(ada, HELD, "-1 -2 ");
    read_until(first, "\"done\":false");

    const char *real = submit_with(bob, PRACTICE, "{'hold':true,'other':1}");
    read_until(second, "\"done\":false");
    await_start(bob, real);
    assert_at(compile(ada, PRACTICE, "x"), "done", "false");
    site_open_gate();
    await(bob, real);
    assert_at(compile(ada, PRACTICE, "x"), "compiles", "true");
}

static void draft_goes_on_for_a_job_with_its_source(NO_STATE)
{
    const char *ada = sign_up("ada");
    AUTO_CLOSE int draft = compile_held(ada, HELD, "-1 ");
    await_start(ada, submit(ada, HELD));
    site_open_gate();
    read_until(draft, "\"compiles\":true");
    site_open_gate();
}

static void examination_keeps_no_draft_waiting(NO_STATE)
{
    site_stop(SIGTERM);
    site_write("examinations", "");
    site_start();
    const char *ada = sign_up("ada");
    await(ada, submit(ada, "{'result':{'seed':7},'examined':{'hold':true}}"));
    while (strcmp(jobs_taken(), "1 -1 ") != 0) {
        get(NULL, "/session");
    }
    assert_at(compile(ada, PRACTICE, "x"), "done", "true");
}

static void job_goes_to_the_judge_that_compiled_its_draft(NO_STATE)
{
    site_stop(SIGTERM);
    site_write("gpus", "[\"Test GPU\",\"Test GPU\"]");
    site_start();
    const char *root = sign_up_admin();
    while (strcmp(each(get(root, "/admin/queue"), "judges", "state"), "idle idle") != 0) {
    }
    const char *held = submit_held(root);
    assert_at(compile(root, PRACTICE, "draft"), "done", "true");
    site_open_gate();
    await(root, held);
    await(root, submit(root, "draft"));
    assert_string_equal(each(get(root, "/admin/queue"), "judges", "finished"), "1 1");
}

static void drafts_have_a_rate_and_a_failure_blames_no_judge(NO_STATE)
{
    const char *root = sign_up_admin();
    for (int i = 0; i < 30; i++) {
        assert_at(compile(root, PRACTICE, i ? "x" : "{'faults':1}"), "done", i ? "true" : "false");
    }
    assert_refused(compile(root, PRACTICE, "x"), 429, "drafts to compile");
    assert_at(await(root, submit(root, "x")), "verdict", "accepted");
}

static void site_stops_cleanly_while_a_draft_is_compiled(NO_STATE)
{
    close(compile_held(sign_up("ada"), HELD, "-1 "));
}

static void draft_is_compiled_only_where_it_could_be_run(NO_STATE)
{
    const char *in_contest = "'contest':1,'problem':'" SECRET "'";
    make_contest("'access':'public'");
    enter(ADA);
    assert_int_equal(compile(ADA, "'problem':'" SECRET "'", "x").status, 404);
    assert_refused(compile(ADA, in_contest, "x"), 409, "not begun");
    site_set_clock(START_MS);
    assert_at(compile(ADA, in_contest, "x"), "done", "true");
    assert_null(strstr(site_read("jobs"), "every_case"));
    assert_at(compile(ADA, PRACTICE, "x"), "done", "true");
    assert_contains(site_read("jobs"), "\"every_case\":true");
    assert_refused(compile(BOB, in_contest, "x"), 403, "enter the contest");
    assert_refused(compile(ADA, text("%s,'language':'triton'", in_contest), "x"), 403,
                   "does not allow");
    assert_at(get(OLGA, "/contests/1/submissions"), "total", "0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SITE_TEST(draft_gets_its_diagnostics_and_nothing_is_stored),
        SITE_TEST(draft_gives_way_to_a_real_job_and_starts_beside_none),
        SITE_TEST(draft_goes_on_for_a_job_with_its_source),
        SITE_TEST(examination_keeps_no_draft_waiting),
        SITE_TEST(job_goes_to_the_judge_that_compiled_its_draft),
        SITE_TEST(drafts_have_a_rate_and_a_failure_blames_no_judge),
        SITE_TEST(site_stops_cleanly_while_a_draft_is_compiled),
        EVENT_TEST(draft_is_compiled_only_where_it_could_be_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
