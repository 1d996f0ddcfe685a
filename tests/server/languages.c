// A submission's language: where it is taken, which judge gets it, and how boards and events show
// it.
#include <signal.h>

#include "tests/server/events.h"

#define TRITON "'problem':'vector-add','language':'triton'"
#define BOARD "/problems/vector-add/leaderboard"

static void restart_with(const char *file)
{
    site_stop(SIGTERM);
    site_write(file, "");
    site_start();
}

static struct reply ask(const char *who, const char *members)
{
    return call(who, "POST", "/submissions", text("{'source':'x',%s}", members));
}

static const char *timed(double time_us)
{
    return text("{'result':{'time_us':%g}}", time_us);
}

static void site_without_a_language_refuses_it_and_does_not_offer_it(NO_STATE)
{
    const char *ada = sign_up("ada");
    assert_at(get(NULL, "/session"), "site.languages", "[\"cuda\"]");
    assert_refused(ask(ada, TRITON), 400, "no judge of this site has Triton");
    assert_refused(ask(ada, "'problem':'vector-add','language':'rust'"), 400, "cuda, triton");
    assert_at(await(ada, submit(ada, "x")), "language", "cuda");

    restart_with("triton");
    assert_at(get(NULL, "/session"), "site.languages", "[\"cuda\",\"triton\"]");
    assert_refused(ask(ada, "'kind':'play','language':'triton'"), 400, "must be in CUDA");
    const char *submission = submit_with(ada, TRITON, "x");
    await(ada, submission);
    assert_at(get(NULL, submission), "language", "triton");
    assert_non_null(strstr(site_read("jobs"), "\"language\":\"triton\""));
}

static void job_waits_for_a_judge_with_its_language_and_holds_up_no_other(NO_STATE)
{
    site_write("gpus", "[\"Test GPU\",\"Test GPU\",\"Old GPU\"]");
    restart_with("triton-1");
    const char *root = sign_up_admin();
    while (strcmp(each(get(root, "/admin/queue"), "judges", "state"), "idle idle idle") != 0) {
    }
    assert_refused(ask(root, TRITON ",'device':'Old GPU'"), 400, "not on Old GPU");
    const char *first = submit_with(root, TRITON, "{'hold':true}");
    await_start(root, first);
    const char *second = submit_with(root, TRITON, "x");
    assert_at(await(root, submit(root, "x")), "verdict", "accepted");
    assert_at(get(root, "/admin/queue"), "judges.1.submissions", "[1]");
    assert_at(get(root, second), "status", "queued");

    // A comparison needs the languages of both.
    site_open_gate();
    await(root, second);
    await_start(root, submit_with(root, TRITON, "{'hold':true}"));
    expect(202, root, "POST", "/comparisons", "{'before':3,'after':2}");
    await(root, submit(root, "x"));
    assert_at(get(root, "/submissions/5"), "status", "queued");
    site_open_gate();
    await(root, "/submissions/5");
    assert_non_null(strstr(site_read("jobs"), "\"rival_languages\":[\"triton\"]"));
}

static void board_is_shared_and_a_filter_ranks_each_persons_best_in_one_language(NO_STATE)
{
    restart_with("triton");
    const char *ada = sign_up("ada");
    const char *bob = sign_up("bob");
    assert_at(get(NULL, BOARD "?language=triton"), "total", "0");
    await(ada, submit(ada, timed(10)));
    await(ada, submit_with(ada, TRITON, timed(40)));
    await(ada, submit_with(ada, TRITON, timed(30)));
    await(bob, submit_with(bob, TRITON, timed(20)));
    assert_string_equal(each(get(NULL, BOARD), "entries", "language"), "cuda triton");

    struct reply filtered = get(ada, BOARD "?language=triton");
    assert_string_equal(each(filtered, "entries", "user"), "bob ada");
    assert_string_equal(each(filtered, "entries", "time_us"), "20 30");
    assert_at(filtered, "me.rank", "2");
    assert_string_equal(each(get(bob, BOARD "?language=cuda"), "entries", "user"), "ada");
    assert_refused(call(NULL, "GET", BOARD "?language=c", NULL), 400, "no language");
}

static void contest_takes_only_its_languages_and_a_rejudge_keeps_them(NO_STATE)
{
    assert_at(make_contest("'access':'public'"), "languages", "[\"cuda\"]");
    assert_refused(call(OLGA, "PATCH", "/contests/1", "{'languages':['triton']}"), 400,
                   "has Triton");
    restart_with("triton");
    assert_refused(call(OLGA, "PATCH", "/contests/1", "{'languages':['go']}"), 400, "no language");
    expect(200, OLGA, "PATCH", "/contests/1", "{'languages':['triton']}");
    enter(ADA);
    site_set_clock(START_MS);
    assert_refused(call(OLGA, "PATCH", "/contests/1", "{'languages':['cuda']}"), 409, "has begun");
    assert_refused(ask(ADA, "'contest':1,'problem':'" SECRET "'"), 403, "does not allow CUDA");
    await(ADA, submit_with(ADA, "'contest':1,'language':'triton','problem':'" SECRET "'", "x"));
    site_write("jobs", "");
    expect(202, OLGA, "POST", "/contests/1/rejudge", "{'problem':'" SECRET "','reason':'again'}");
    drain();
    assert_non_null(strstr(site_read("jobs"), "\"language\":\"triton\""));
}

static void candidate_has_a_draft_in_each_language_and_both_are_submitted(NO_STATE)
{
    restart_with("triton");
    make_screen("'languages':['cuda','triton'],'staff':['rita'],'blind':true");
    const char *max = invite(1, "Max");
    const char *id = at(get(OLGA, "/screens/1/candidates"), "candidates.0.id");
    expect(200, max, "POST", "/candidate/start", NULL);
    const char *draft = "/candidate/drafts/" SECRET;
    expect(200, max, "PUT", draft, "{'source':'// max','revision':0}");
    site_set_clock(1000);
    expect(200, max, "PUT", draft,
           "{'source':'a // max(b) # max\\n\\u0027max\\u0027','revision':0,'language':'triton'}");
    assert_string_equal(each(get(max, "/candidate"), "drafts", "language"), "cuda triton");
    expect(200, max, "POST", "/candidate/finish", NULL);
    drain();
    assert_string_equal(each(get(RITA, text("/candidates/%s", id)), "attempts", "language"),
                        "cuda triton");

    const char *hidden = "a // max(b) # ███\n'███'";
    struct reply playback = get(RITA, text("/candidates/%s/playback", id));
    assert_at(playback, "language", "triton");
    assert_at(playback, "batches.0.source", hidden);
    assert_at(get(RITA, "/submissions/2"), "source", hidden);
    assert_at(get(RITA, text("/candidates/%s/playback?language=cuda", id)), "batches.0.source",
              "// ███");
}

static const char *python(const char *x, const char *comment, const char *load)
{
    return text(
        "def kernel(%s, n):  %s\\n    i = tl.program_id(0) * 4 + tl.arange(0, 4)\\n"
        "    j = i // n\\n    tl.store(%s + i, tl.%s(%s + j, mask=i < n) * 2, mask=i < n)\\n",
        x, comment, x, load, x);
}

static void similarity_reads_python(NO_STATE)
{
    restart_with("triton");
    make_contest("'languages':['triton']");
    const char *const sources[] = {python("x", "", "load"),
                                   python("values", "# all my own work, isn\\u0027t it", "load"),
                                   python("x", "", "atomic_add")};
    enter(ADA);
    site_set_clock(START_MS);
    for (size_t i = 0; i < ARRAY_COUNT(sources); i++) {
        expect(202, ADA, "POST", "/submissions",
               text("{'contest':1,'language':'triton','problem':'" SECRET "','source':'%s'}",
                    sources[i]));
    }
    assert_at(get(OLGA, "/submissions/1/similarity?with=2"), "share", "1");
    assert_true(json_number_or(get(OLGA, "/submissions/1/similarity?with=3").json, "share", 1) <
                0.9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SITE_TEST(site_without_a_language_refuses_it_and_does_not_offer_it),
        SITE_TEST(job_waits_for_a_judge_with_its_language_and_holds_up_no_other),
        SITE_TEST(board_is_shared_and_a_filter_ranks_each_persons_best_in_one_language),
        EVENT_TEST(contest_takes_only_its_languages_and_a_rejudge_keeps_them),
        EVENT_TEST(candidate_has_a_draft_in_each_language_and_both_are_submitted),
        EVENT_TEST(similarity_reads_python),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
