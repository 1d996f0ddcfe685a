// submit --manifest. Each source is a script: tests/server/scripted.h.
#include <signal.h>

#include "tests/cli/shell.h"

#define BATCH "warpjudge submit --manifest all.jsonl --results out.jsonl"
#define ENTRY(members) "{\"problem\": \"vector-add\", " members "}\n"
#define PLAIN ENTRY("\"source\": \"x\"")

static void await_queue(const char *root, const char *total)
{
    while (strcmp(at(get(root, "/admin/queue"), "total"), total) != 0) {
    }
}

static void kill_once_queued(const char *root, const char *total)
{
    struct process batch = shell_start("exec " BATCH);
    await_queue(root, total);
    kill(batch.pid, SIGKILL);
    shell_finish(batch);
}

static void batch_keeps_to_the_limits_and_judges_each_once_though_it_is_killed(NO_STATE)
{
    const char *root = sign_up_admin();
    const char *ada = log_in("ada");
    site_write("held.cu", "{\"hold\":true}");
    site_write("all.jsonl", text(ENTRY("\"file\": \"held.cu\"") "%s", repeated(PLAIN, 209)));
    kill_once_queued(root, "100");
    assert_refused(call(root, "PATCH", "/admin/users/ada", "{'limit_factor':11}"), 400, "10");
    expect(204, root, "PATCH", "/admin/users/ada", "{'limit_factor':2}");
    kill_once_queued(root, "200");
    assert_refused(call(ada, "POST", "/submissions", "{'problem':'sum','source':'x'}"), 429,
                   "200 unfinished");
    site_open_gate();
    assert_contains(shell(0, BATCH).err, "Judged 210 of 210");
    assert_at(get(ada, "/submissions"), "submissions.0.id", "210");
    assert_string_equal(shell(0, "grep -o '\"submission\":[0-9]*' out.jsonl | sort -u | wc -l").out,
                        "210\n");
}

static void refusal_costs_one_entry_and_a_new_results_file_judges_again(NO_STATE)
{
    const char *ada = log_in("ada");
    site_write("all.jsonl", "{\"problem\": \"nonsense\", \"source\": \"x\"}\n" ENTRY(
                                "\"source\": \"x\", \"language\": \"triton\"")
                                ENTRY("\"source\": \"x\", \"sizes\": {\"N\": 5}, \"id\": 7"));
    struct outcome outcome = shell(2, BATCH);
    assert_contains(outcome.err, "entry on line 1: ");
    assert_contains(outcome.err, "entry on line 2: no judge of this site has Triton");
    assert_at(shell(0, "cat out.jsonl").json, "id", "7");
    shell(2, BATCH " || " BATCH "2");
    assert_string_equal(each(get(ada, "/submissions"), "submissions", "kind"), "run run");
    assert_trouble("warpjudge submit sum --manifest all.jsonl", "its own problems");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SITE_TEST(batch_keeps_to_the_limits_and_judges_each_once_though_it_is_killed),
        SITE_TEST(refusal_costs_one_entry_and_a_new_results_file_judges_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
