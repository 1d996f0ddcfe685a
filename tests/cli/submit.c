// run, submit, submissions and leaderboard. Each source is a script: tests/server/scripted.h.
#include <signal.h>

#include "tests/cli/proxy.h"
#include "tests/cli/shell.h"

#define HOLD "{\"hold\":true}"

static const char *ids(const char *who)
{
    return each(get(who, "/submissions"), "submissions", "id");
}

static void submit_shows_progress_and_then_the_standing(NO_STATE)
{
    solve(sign_up("bob"), "'time_us':4");
    log_in("ada");
    site_write("vector-add.cu", HOLD);
    struct process submitting = shell_start("exec warpjudge submit vector-add");
    read_until(submitting.err, "Submission 2: checking\n");
    site_open_gate();
    struct outcome outcome = shell_finish(submitting);
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.out, "accepted  (Test GPU)\n");
    assert_contains(outcome.out, "10 µs: rank 2 of 2 on Test GPU");
    assert_contains(outcome.out, "The leader, bob: 4 µs\n");
    assert_contains(outcome.out, text("%s/submissions/2\n", site.url));
}

static void contests_problem_goes_to_its_contest_or_nowhere(NO_STATE)
{
    expect(201, sign_up_admin(), "POST", "/contests",
           "{'title':'Cup','device':'Test "
           "GPU','problems':['sum'],'starts_ms':1,'ends_ms':9000000000000}");
    const char *ada = log_in("ada");
    site_write("sum.cu", "x");
    assert_trouble("warpjudge submit sum --contest 1", "enter the contest first");
    expect(201, ada, "POST", "/contests/1/entry", "{}");
    assert_trouble("warpjudge submit sum", "--contest 1");
    assert_trouble("warpjudge submit sum --contest cup", "--contest");
    assert_string_equal(ids(ada), "");
    assert_contains(shell(0, "warpjudge submit sum --contest 1").out, "an entry in contest 1");
    assert_at(shell(0, "warpjudge run sum --contest 1 --json").json, "contest", "1");
    assert_at(get(ada, "/contests/1/scoreboard"), "me.points", "100");
}

static void exit_status_follows_the_verdict(NO_STATE)
{
    log_in("ada");
    site_write("a.cu", "{\"result\":{\"verdict\":\"wrong_answer\",\"message\":\"a\\u001b[2Jb\"}}");
    assert_contains(shell(1, "warpjudge submit vector-add a.cu").out, "\na [2Jb\n");
    assert_at(shell(1, "warpjudge submissions --id 1 --json").json, "verdict", "wrong_answer");
    struct outcome ours = shell(2, "echo '{\"faults\":9}' | warpjudge submit sum - --json");
    assert_at(ours.json, "verdict", "judge_error");
    assert_at(ours.json, "problem", "sum");
}

static void rejection_is_followed_by_its_cause(NO_STATE)
{
    site_stop(SIGTERM);
    site_write("examinations", "");
    site_start();
    log_in("ada");
    site_write("a.cu",
               requoted("{'result':{'verdict':'wrong_answer','seed':7,'failure':{'case':'N=9'}},"
                        "'examined':{'result':{'cause':{'kind':'race','text':'Why.',"
                        "'next_step':'So.','line':4}}}}"));
    assert_contains(shell(1, "warpjudge submit vector-add a.cu").out, "\nCause: Why.\nNext: So.\n");
    assert_at(shell(1, "warpjudge submit vector-add a.cu --json").json, "result.cause.line", "4");
}

static void nothing_printed_steers_the_terminal(NO_STATE)
{
    log_in("ada");
    site_write("a.cu", requoted("{'result':{'message':'a\\u009b2Jb\\u007fc\\rµ\\té'}}"));
    assert_contains(shell(0, "warpjudge submit vector-add a.cu").out, "\na 2Jb c µ\té\n");
    struct outcome json = shell(0, "warpjudge submissions --id 1 --json");
    assert_contains(json.out, "a\\u009b2Jb\\u007fc\\rµ");
    assert_at(json.json, "message", "a\302\2332Jb\177c\rµ\té");
    assert_trouble("warpjudge submit vector-add $'\\x9b2J\\xc2\\x9bK.cu'", "\uFFFD2J K.cu");

    // Characters straddle the ends of the stream's buffer.
    const char *wide = repeated("ab€", 10000);
    site_write("a.cu", text("{\"result\":{\"message\":\"%s\"}}", wide));
    assert_contains(shell(0, "warpjudge submit vector-add a.cu").out, wide);
}

static void refusals_name_their_cause_and_submit_nothing(NO_STATE)
{
    const char *ada = log_in("ada");
    site_write("a.cu", "x");
    site_write("large.cu", repeated("x", 256 * KIB + 1));
    assert_trouble("warpjudge submit vector-add", "vector-add.cu: no such file");
    assert_trouble("warpjudge submit nothing a.cu", "there is no problem \"nothing\"");
    assert_trouble("warpjudge submit nothing a.cu --watch", "there is no problem \"nothing\"");
    assert_trouble("warpjudge submit vector-add -", "the source is empty");
    assert_trouble("warpjudge submit vector-add large.cu", "256 KiB");
    assert_trouble("printf 'a\\0b' | warpjudge submit vector-add -", "NUL");
    assert_trouble("printf 'a\\0b' | warpjudge run vector-add - --sizes N=9", "NUL");
    assert_trouble("warpjudge run vector-add a.cu --sizes N", "NAME=NUMBER");
    assert_trouble("warpjudge run vector-add a.cu --sizes Q=1", "Q");
    assert_trouble("warpjudge submissions --limit 0", "from 1 to 200");
    assert_trouble("warpjudge submissions --id 7", "submission 7 does not exist");
    assert_trouble("warpjudge submissions --id x", "--id takes");
    assert_trouble("warpjudge leaderboard nothing", "there is no problem \"nothing\"");
    assert_string_equal(ids(ada), "");
}

static void run_is_unranked_and_takes_sizes(NO_STATE)
{
    log_in("ada");
    struct outcome examples = shell(0, "echo x | warpjudge run vector-add - --json");
    assert_at(examples.json, "kind", "run");
    assert_at(examples.json, "ranked", "false");
    assert_at(examples.json, "options.sizes", "absent");
    assert_at(shell(0, "echo x | warpjudge run vector-add - --sizes N=1000 --json").json,
              "options.sizes", "{\"N\":1000}");
}

static void inspect_asks_the_site_with_remote(NO_STATE)
{
    log_in("ada");
    struct outcome asked =
        shell(0, "echo x | warpjudge inspect vector-add - --remote --sizes N=9 --json");
    assert_at(asked.json, "kind", "inspect");
    assert_at(asked.json, "options.sizes", "{\"N\":9}");
}

static void source_in_any_encoding_arrives_whole(NO_STATE)
{
    static const char *const files[][2] = {
        {"printf '// caf\\xe9\\r\\nend\\r\\n'", "// caf\uFFFD\r\nend\r\n"},
        {"printf '\\xff\\xfe/\\0/\\0\\xe9\\0\\n\\0e\\0'", "//é\ne"},
        {"printf '\\xfe\\xff\\0/\\0/\\0\\xe9\\0\\n\\0e'", "//é\ne"},
    };
    log_in("ada");
    for (size_t i = 0; i < ARRAY_COUNT(files); i++) {
        const char *start = text("%s | warpjudge", files[i][0]);
        assert_at(shell(0, text("%s submit sum - --json", start)).json, "source", files[i][1]);
        assert_at(shell(0, text("%s run sum - --json --sizes N=9", start)).json, "source",
                  files[i][1]);
    }
    const char *largest = repeated("x\r\n-", 64 * KIB);
    site_write("sum.cu", largest);
    assert_at(shell(0, "warpjudge submit sum --json").json, "source", largest);
}

static void bad_network_neither_submits_twice_nor_loses_the_result(NO_STATE)
{
    const char *ada = sign_up("ada");
    site_write("sum.cu", HOLD);
    struct process submitting =
        shell_start(text("WARPJUDGE_URL=%s WARPJUDGE_TOKEN=%s exec warpjudge submit sum --json",
                         proxy_unreliable(), strrchr(ada, ' ') + 1));
    assert_contains(read_until(submitting.err, "checking"), "waiting for the site to come back");
    site_open_gate();
    struct outcome outcome = shell_finish(submitting);
    assert_int_equal(outcome.status, 0);
    assert_at(outcome.json, "verdict", "accepted");
    assert_string_equal(ids(ada), "1");
}

static void interrupt_cancels_whether_queued_or_running(NO_STATE)
{
    const char *ada = log_in("ada");
    site_write("sum.cu", HOLD);
    struct process processes[2];
    for (int i = 0; i < 2; i++) {
        processes[i] = shell_start("exec warpjudge submit sum --json");
        read_until(processes[i].err, i ? "queued, position 1" : "checking");
    }
    for (int i = 1; i >= 0; i--) {
        kill(processes[i].pid, SIGINT);
        struct outcome outcome = shell_finish(processes[i]);
        assert_int_equal(outcome.status, 128 + SIGINT);
        assert_at(outcome.json, "verdict", "cancelled");
    }
    assert_string_equal(each(get(ada, "/submissions"), "submissions", "verdict"),
                        "cancelled cancelled");
}

static void watch_submits_on_every_kind_of_save(NO_STATE)
{
    static const char *const saves[] = {
        "echo $n >sum.cu",
        "echo $n >new && mv new kept/real.cu",
        "echo $n >new && mv new sum.cu",
        "mv sum.cu sum.cu~ && echo $n >sum.cu",
    };
    const char *ada = log_in("ada");
    shell(0, "mkdir kept && echo 1 >kept/real.cu && ln -s kept/real.cu sum.cu");
    struct process watching = shell_start("exec warpjudge submit sum --watch --json");
    read_until(watching.err, "Watching");
    for (size_t i = 0; i < ARRAY_COUNT(saves); i++) {
        shell(0, text("echo other >other.cu && n=%zu && %s", i + 2, saves[i]));
        read_until(watching.err, "Watching");
        assert_at(get(ada, text("/submissions/%zu", i + 2)), "source", text("%zu\n", i + 2));
    }
    shell(0, ": >sum.cu");
    assert_contains(read_until(watching.err, "Watching"), "the source is empty");
    kill(watching.pid, SIGINT);
    struct outcome outcome = shell_finish(watching);
    assert_int_equal(outcome.status, 128 + SIGINT);
    assert_contains(outcome.out, "}\n{\"id\":5,");
    assert_string_equal(ids(ada), "5 4 3 2 1");
}

static void tables_show_history_and_board(NO_STATE)
{
    const char *ada = log_in("ada");
    assert_string_equal(shell(0, "warpjudge submissions").out, "No submissions\n");
    assert_contains(shell(0, "warpjudge leaderboard vector-add").out, "Nobody");
    solve(ada, "'time_us':12.5");
    solve(ada, "'verdict':'time_limit'");
    solve(sign_up("bob"), "'time_us':4");

    const char *newest = shell(0, "warpjudge submissions vector-add --limit 1 | tr -s ' '").out;
    assert_contains(newest, "\n 2 2027-01-15 08:00 submit vector-add time_limit ");
    assert_contains(newest, "--before 2\n");
    assert_string_equal(
        each(shell(0, "warpjudge submissions --before 2 --json").json, "submissions", "id"), "1");
    assert_at(shell(0, "warpjudge submissions sum --json").json, "submissions", "[]");

    const char *rows = "SENT\n 1 bob 4.00 2027-01-15 08:00\n 2 ada 12.50 2027-01-15 08:00 (you)\n";
    for (int limit = 1; limit <= 2; limit++) {
        const char *board =
            shell(0, text("warpjudge leaderboard vector-add --limit %d | tr -s ' '", limit)).out;
        assert_contains(board, "SENT");
        assert_string_equal(strstr(board, "SENT"), rows);
    }
    assert_at(shell(0, "warpjudge leaderboard vector-add --json").json, "entries.0.user", "bob");
}

static const char *board_text(const char *arguments)
{
    return shell(0, text("warpjudge leaderboard %s | sed 's/2027.*08:00//' | tr -s ' '", arguments))
        .out;
}

static void board_marks_ties_the_baseline_and_costs(NO_STATE)
{
    site_write("board-jobs", "");
    site_write("baseline", "{\"result\":{\"time_us\":8,\"baseline\":{\"name\":\"CUB\"}}}");
    site_stop(SIGTERM);
    site_start();
    const char *bob = sign_up("bob");
    await(bob,
          submit_with(bob, "'problem':'sum'", "{'result':{'time_us':4},'again':{'hold':true}}"));
    while (!json_member(get(NULL, "/problems/sum/leaderboard").json, "baseline")) {
    }
    const char *cy = sign_up("cy");
    const char *ada = log_in("ada");
    solve(ada, "'backend':'emulator','device':'emulator','cost':{'model':1,'units':1234}");
    assert_contains(board_text("vector-add"), "COST SENT\n 1 ada 1234 (you)\n");
    site_write("sum.cu", "code");
    const char *said = shell(0, "warpjudge submit sum").out;
    assert_contains(said, "being confirmed");
    assert_contains(said, "1.25 × CUB's time");
    const char *tie = submit_with(cy, "'problem':'sum'", "code");
    site_open_gate();
    await(cy, tie);
    assert_contains(board_text("sum"), "\n - CUB 8.00 baseline\n 2= ada 10.00 ");
}

static void compare_times_two_attempts_on_the_site(NO_STATE)
{
    const char *ada = log_in("ada");
    solve(ada, "'time_us':100");
    solve(ada, "'time_us':98.2");
    await(ada, submit(ada, "{'again':{'time_us':0,'verdict':'wrong_answer'}}"));
    assert_contains(shell(0, "warpjudge compare 1 '#2'").out, "#2: 98.2 µs, 1.8% ± 0.1% faster\n");
    assert_contains(shell(0, "warpjudge compare 1 1").out, "no different beyond the noise");
    assert_contains(shell(1, "warpjudge compare 1 3").out, "#3: wrong_answer");
    assert_trouble("warpjudge compare 1 99", "your own accepted");
    assert_trouble("warpjudge compare sum a.cu", "not a submission's number");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SITE_TEST(submit_shows_progress_and_then_the_standing),
        SITE_TEST(contests_problem_goes_to_its_contest_or_nowhere),
        SITE_TEST(exit_status_follows_the_verdict),
        SITE_TEST(rejection_is_followed_by_its_cause),
        SITE_TEST(nothing_printed_steers_the_terminal),
        SITE_TEST(refusals_name_their_cause_and_submit_nothing),
        SITE_TEST(run_is_unranked_and_takes_sizes),
        SITE_TEST(inspect_asks_the_site_with_remote),
        SITE_TEST(source_in_any_encoding_arrives_whole),
        SITE_TEST(bad_network_neither_submits_twice_nor_loses_the_result),
        SITE_TEST(interrupt_cancels_whether_queued_or_running),
        SITE_TEST(watch_submits_on_every_kind_of_save),
        SITE_TEST(tables_show_history_and_board),
        SITE_TEST(board_marks_ties_the_baseline_and_costs),
        SITE_TEST(compare_times_two_attempts_on_the_site),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
