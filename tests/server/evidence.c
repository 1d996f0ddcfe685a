// What reviewers are shown of a candidate's work, and what the audit log says of them.
#include <signal.h>

#include "tests/server/events.h"

#define PROBLEM "'problem':'" SECRET "'"
#define CODE repeated("a[i] = b[i] + 1;", 9)

static const char *start_max(void)
{
    make_screen("'staff':['rita'],'blind':true");
    const char *max = invite(1, "Max Éluard <mx77@example.org>");
    expect(200, max, "POST", "/candidate/start", NULL);
    return max;
}

static void preview_is_no_candidate_in_similarity(NO_STATE)
{
    const char *max = start_max();
    const char *staff = link_header(expect(201, OLGA, "POST", "/screens/1/previews", NULL), "path");
    expect(200, staff, "POST", "/candidate/start", NULL);
    await(max, submit_with(max, PROBLEM, CODE));
    await(staff, submit_with(staff, PROBLEM, CODE));
    assert_at(get(OLGA, "/submissions/1/similarity?with=2"), "share", "1");
    assert_at(get(OLGA, "/screens/1/similarity"), "pairs", "[]");
}

static void give_starter(const char *source)
{
    change_problem();
    site_stop(SIGTERM);
    site_write("own/" SECRET "/starter.cu", source);
    site_start();
}

static void candidates_keep_the_starter_that_they_began_with(NO_STATE)
{
    const char *first = repeated("b[j] -= f(a, 2) * c;", 9);
    give_starter(first);
    const char *max = start_max();
    const char *eve = invite(1, "Eve");
    const char *kim = invite(1, "Kim");
    expect(200, eve, "POST", "/candidate/start", NULL);
    await(max, submit_with(max, PROBLEM, first));
    await(eve, submit_with(eve, PROBLEM, first));

    give_starter("// Another.");
    expect(200, kim, "POST", "/candidate/start", NULL);
    assert_at(get(max, "/problems/" SECRET), "starter", first);
    assert_at(get(max, "/problems/" SECRET), "starters.cuda", first);
    assert_at(get(OLGA, "/candidates/1/playback"), "starter", first);
    assert_at(get(OLGA, "/submissions/1/similarity?with=2"), "share", "0");
    assert_at(get(OLGA, "/screens/1/similarity"), "pairs", "[]");
    assert_at(get(kim, "/problems/" SECRET), "starter", "// Another.");
    assert_at(get(OLGA, "/candidates/3/playback"), "starter", "// Another.");
}

static void blind_review_hides_the_name_in_what_they_wrote(NO_STATE)
{
    const char *max = start_max();
    const char *source = "max(éluard_sum); // MAX, maximal, mx77@example.org 😀";
    const char *hidden = "max(██████_sum); // ███, maximal, ████████████████ 😀";
    await(max, submit_with(max, PROBLEM, source));
    await(max, submit_with(max, PROBLEM,
                           "{'result':{'verdict':'compile_error','message':'Max?','compiler_output'"
                           ":'// Éluard'}}"));
    expect(201, OLGA, "POST", "/candidates/1/notes", "{'text':'Max is good'}");
    assert_at(get(RITA, "/submissions/1"), "source", hidden);
    assert_at(get(OLGA, "/submissions/1?blind=1"), "source", hidden);
    assert_at(get(RITA, "/submissions/2/similarity?with=1"), "b_source", hidden);
    assert_at(get(OLGA, "/submissions/1"), "source", source);
    assert_at(get(max, "/submissions/1"), "source", source);
    assert_at(get(RITA, "/submissions/2"), "result.compiler_output", "// ██████");
    assert_at(get(RITA, "/candidates/1"), "attempts.1.message", "███?");
    assert_at(get(RITA, "/candidates/1"), "notes.0.text", "███ is good");
    expect(403, RITA, "GET", "/submissions/1/events", NULL);
}

static void blind_playback_hides_a_name_that_was_typed_and_deleted(NO_STATE)
{
    const char *max = start_max();
    const char *const keys[][2] = {{"0", "😀//"}, {"4", "M"}, {"5", "x"}, {"5", "a"}, {"7", "!"}};
    const char *edits = "";
    for (size_t i = 0; i < ARRAY_COUNT(keys); i++) {
        edits = text("%s{'at_ms':1,'from':%s,'to':%s,'text':'%s'},", edits, keys[i][0],
                     i ? keys[i][0] : "99999", keys[i][1]);
    }
    expect(200, max, "PUT", "/candidate/drafts/" SECRET,
           text("{'source':'x','revision':0,'edits':[%s{'at_ms':1,'from':0,'to':8,'text':'x'}]}",
                edits));
    expect(200, max, "PUT", "/candidate/drafts/" SECRET, "{'source':'/* max */ max','revision':1}");
    struct reply playback = get(RITA, "/candidates/1/playback");
    assert_string_equal(each(playback, "batches.0.edits", "text"), "😀// █ █ █ ! x");
    assert_at(playback, "batches.1.source", "/* ███ */ max");
    assert_string_equal(each(get(OLGA, "/candidates/1/playback"), "batches.0.edits", "text"),
                        "😀// M x a ! x");
}

static void audit_log_names_people_and_is_filtered(NO_STATE)
{
    const char *max = start_max();
    await(max, submit_with(max, PROBLEM, "x"));
    get(RITA, "/submissions/1");
    expect(204, OLGA, "PATCH", "/candidates/1",
           "{'name':'Paul Éluard','email':'paul@example.org'}");
    assert_at(get(OLGA, "/candidates/1"), "candidate.email", "paul@example.org");
    expect(204, as("root"), "PATCH", "/admin/users/bob", "{'role':'reviewer'}");
    struct reply log = get(as("root"), "/admin/audit");
    assert_string_equal(
        each(log, "entries", "subject"),
        "bob Paul Éluard Paul Éluard Submission 1 by Paul Éluard Paul Éluard Cup Cup");
    assert_at(log, "entries.1.event", "Cup");
    assert_at(get(OLGA, "/screens/1/audit?search=RITA"), "total", "1");
    assert_string_equal(
        each(get(OLGA, "/screens/1/audit?search=paul&changes=1"), "entries", "action"),
        "corrected a candidate started");
    assert_null(strstr(get(OLGA, "/screens/1/audit?blind=1").body, "Paul"));

    expect(204, OLGA, "DELETE", "/candidates/1", NULL);
    assert_at(get(OLGA, "/screens/1/audit"), "entries.0.subject", "Candidate 1");
    assert_false(is_on_disk("luard") || is_on_disk("paul@"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        EVENT_TEST(preview_is_no_candidate_in_similarity),
        EVENT_TEST(candidates_keep_the_starter_that_they_began_with),
        EVENT_TEST(blind_review_hides_the_name_in_what_they_wrote),
        EVENT_TEST(blind_playback_hides_a_name_that_was_typed_and_deleted),
        EVENT_TEST(audit_log_names_people_and_is_filtered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
