// Quotas and pruning.
#include "db/tokens.h"
#include "tests/server/database.h"
#include "tests/server/events.h"

#define ROOT as("root")
#define BOARD "/problems/vector-add/leaderboard"

// What the triggers keep is what a count from scratch gives.
static void assert_counted_right(void)
{
    assert_string_equal(
        sql("SELECT name FROM users LEFT JOIN quotas ON user_id = id WHERE stored_bytes IS NOT"
            " (SELECT total(1024 + length(CAST(options || coalesce(result, '') || source"
            "   || coalesce(note, '') || coalesce(base64, '') AS BLOB)))"
            "  FROM submissions JOIN submission_texts AS texts ON texts.submission_id = "
            "submissions.id"
            "  LEFT JOIN profile_reports USING (submission_id)"
            "  WHERE submissions.user_id = users.id AND original_id IS NULL)"
            " + (SELECT total(1024 + length(CAST(options || source AS BLOB))) FROM shares"
            "    WHERE shares.user_id = users.id)"),
        "");
}

static const char *run(const char *who, const char *members)
{
    const char *submission = submit_with(who, members, "{}");
    await(who, submission);
    return submission;
}

static int fill_quota(const char *who, const char *members)
{
    int taken = 0;
    struct reply reply;
    while ((reply = send_large(who, members)).status == 202) {
        assert_true(++taken < 20);
        expect(204, who, "POST", text("/submissions/%s/cancel", at(reply, "id")), NULL);
    }
    assert_refused(reply, 413, "storage quota");
    drain();
    return taken;
}

static void submitting_and_cancelling_ends_at_the_quota(NO_STATE)
{
    assert_at(get(ADA, "/account/storage"), "quota_bytes", "134217728");
    expect(200, ROOT, "PUT", "/admin/settings", "{'quota_mib':1}");
    assert_int_equal(fill_quota(ADA, A_RUN), 4);
    assert_refused(call(ADA, "POST", "/shares", text("{'source':'%s'}", repeated("x", 99 * KIB))),
                   413, "1 MiB: make room on your account page");
    assert_int_equal(send_large(BOB, A_RUN).status, 202);
    assert_string_equal(each(get(ROOT, "/admin/users?order=stored&limit=3"), "users", "name"),
                        "ada bob cy");

    expect(204, ROOT, "PATCH", "/admin/users/ada", "{'quota_mib':2}");
    expect(204, ROOT, "PATCH", "/admin/users/ada", "{'role':'reviewer'}");
    assert_int_equal(fill_quota(ADA, A_RUN), 4);
    expect(204, ROOT, "PATCH", "/admin/users/ada", "{'quota_mib':0}");
    assert_at(get(ADA, "/account/storage"), "quota_bytes", "1048576");

    expect(204, ADA, "DELETE", "/account/storage/runs", NULL);
    await_deletions(ROOT);
    assert_at(get(ADA, "/account/storage"), "stored_bytes", "0");
    assert_int_equal(fill_quota(ADA, A_RUN), 4);
    assert_counted_right();
}

static void practice_keeps_nobody_out_of_a_contest(NO_STATE)
{
    expect(200, ROOT, "PUT", "/admin/settings", "{'quota_mib':1}");
    make_contest("'scoring':'speed'");
    enter(ADA);
    site_set_clock(START_MS);
    fill_quota(ADA, A_RUN);
    assert_int_equal(fill_quota(ADA, "'contest':1,'problem':'" SECRET "'"), 1);
}

static void wrong_settings_change_nothing(NO_STATE)
{
    const char *const bodies[] = {"{}", "{'quota_mib':0}", "{'quota_mib':1.5}",
                                  "{'keep_runs_days':-1}",
                                  "{'sign_up':'invite','quota_mib':'much'}"};
    for (size_t i = 0; i < ARRAY_COUNT(bodies); i++) {
        expect(400, ROOT, "PUT", "/admin/settings", bodies[i]);
    }
    assert_string_equal(get(ROOT, "/admin/settings").body,
                        requoted("{'sign_up':'open','quota_mib':128,'keep_runs_days':90}"));
    expect(400, ROOT, "PATCH", "/admin/users/ada", "{'quota_mib':-1}");
    expect(400, ROOT, "GET", "/admin/users?order=age", NULL);
    assert_refused(call(ADA, "DELETE", "/account/storage/all", NULL), 400, "runs, unranked or");
}

// Submissions 1 to 3 are Ada's runs and cancelled submit, 4 failed, 5 and 6 are on the board, and
// 7 to 9 are in a contest.
static const char *store_one_of_each(void)
{
    make_contest("'scoring':'speed'");
    enter(ADA);
    site_set_clock(START_MS);
    run(ADA, A_RUN);
    await(ADA, submit_with(ADA, "'kind':'profile','problem':'vector-add'",
                           "{'result':{'attachment':'YQ==','profile':{'report':{'bytes':1}}}}"));
    expect(204, ADA, "POST", text("%s/cancel", submit_held(ADA)), NULL);
    solve(ADA, "'verdict':'wrong_answer'");
    expect(204, ADA, "PUT", text("%s/publication", solve(ADA, "'time_us':9")), "{'note':'Ünï'}");
    expect(204, ROOT, "PUT", text("/admin%s/disqualification", solve(ADA, "'time_us':1")),
           "{'reason':'too good'}");
    solve_entry(ADA, "'verdict':'wrong_answer'");
    run(ADA, "'kind':'run','contest':1,'problem':'" SECRET "'");
    expect(204, ADA, "POST", text("%s/cancel", submit_entry(ADA, "{'hold':true}")), NULL);
    drain();
    expect(202, OLGA, "POST", "/contests/1/rejudge", "{'problem':'" SECRET "'}");
    drain();
    return text("/shares/%s", at(expect(201, ADA, "POST", "/shares", "{'source':'é'}"), "code"));
}

static const char *history(const char *who)
{
    return each(get(who, "/submissions"), "submissions", "id");
}

static void pruning_takes_only_old_runs_and_cancelled_jobs(NO_STATE)
{
    const char *share = store_one_of_each();
    assert_counted_right();
    site_set_clock(START_MS + 2 * DAY_MS);
    run(ADA, A_RUN);
    site_set_clock(START_MS + 91 * DAY_MS);
    AWAIT(call(ADA, "GET", "/submissions/1", NULL).status == 404);
    assert_string_equal(history(ADA), "11 9 8 7 6 5 4");
    assert_at(get(NULL, BOARD), "entries.0.submission", "5");
    get(NULL, share);
    assert_counted_right();
}

static void a_person_deletes_only_the_part_that_they_name(NO_STATE)
{
    const char *share = store_one_of_each();
    const char *his = run(BOB, A_RUN);
    submit_with(ADA, A_RUN, "{'hold':true}");
    expect(204, ADA, "DELETE", "/account/storage/runs", NULL);
    assert_string_equal(history(ADA), "12 9 8 7 6 5 4");
    expect(204, ADA, "DELETE", "/account/storage/unranked", NULL);
    assert_string_equal(history(ADA), "12 9 8 7 6 5");
    expect(204, BOB, "DELETE", "/account/storage/shares", NULL);
    get(NULL, share);
    expect(204, ADA, "DELETE", "/account/storage/shares", NULL);
    expect(404, NULL, "GET", share, NULL);
    get(BOB, his);
    assert_counted_right();
}

static void the_longest_unused_token_makes_room(NO_STATE)
{
    const char *eve = sign_up("eve");
    get(eve, "/tokens");
    sql(text("WITH RECURSIVE n (i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < %d)"
             " INSERT INTO tokens (user_id, hash, kind, label, created_ms)"
             " SELECT id, i, 'api', 'old ' || i, i FROM n, users WHERE name = 'eve'",
             TOKENS_MAX_EACH - 1));
    sign_in("eve");
    const cJSON *tokens = json_member(get(eve, "/tokens").json, "tokens");
    assert_int_equal(cJSON_GetArraySize(tokens), TOKENS_MAX_EACH);
    assert_string_equal(sql("SELECT label FROM tokens WHERE hash IN ('1', '2')"), "old 2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        EVENT_TEST(submitting_and_cancelling_ends_at_the_quota),
        EVENT_TEST(practice_keeps_nobody_out_of_a_contest),
        EVENT_TEST(wrong_settings_change_nothing),
        EVENT_TEST(pruning_takes_only_old_runs_and_cancelled_jobs),
        EVENT_TEST(a_person_deletes_only_the_part_that_they_name),
        EVENT_TEST(the_longest_unused_token_makes_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
