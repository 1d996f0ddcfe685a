// A list of people is read rightly, or refused with the cause.
#include "tests/server/events.h"

static struct reply send_names(const char *names, const char *members)
{
    return call(OLGA, "POST", "/screens/1/candidates", text("{'names':'%s',%s}", names, members));
}

static struct reply send_roster(const char *csv, const char *members)
{
    return call(OLGA, "POST", "/contests/1/roster", text("{'csv':'%s',%s}", csv, members));
}

#define THREE                                                                                      \
    "Ada Lovelace Grace Hopper Alan Turing", "ada@example.org grace@example.org alan@example.org"
#define ADA_ALONE "Ada Lovelace", "ada@example.org"

static void candidates_are_read_rightly(NO_STATE)
{
    make_screen("'blind':false");
    const char *const lists[][3] = {
        {"Applicant,Email\\nAda Lovelace,ada@example.org", ADA_ALONE},
        {"Name,Recruiter email,Email\\nAda Lovelace,hr@example.com,ada@example.org", ADA_ALONE},
        {"Email;Name;Surname\\nada@example.org;Ada;Lovelace", ADA_ALONE},
        {"ada@example.org\\tAda Lovelace", ADA_ALONE},
        {"Ada Lovelace,ada@example.org,Referral\\nGrace Hopper,grace@example.org,Email\\n"
         "Alan Turing,alan@example.org,Referral",
         THREE},
        {"Ada Lovelace <ada@example.org>, Grace Hopper <grace@example.org>, Alan Turing "
         "<alan@example.org>",
         THREE},
        {"a@x.org; b@x.org", "a@x.org b@x.org", "a@x.org b@x.org"},
        {"Ada\\nName\\nb@x.org", "Ada Name b@x.org", "absent absent b@x.org"},
    };
    for (size_t i = 0; i < ARRAY_COUNT(lists); i++) {
        struct reply reply = send_names(lists[i][0], "'duplicates':true");
        assert_at(reply, "skipped", "[]");
        assert_string_equal(each(reply, "links", "name"), lists[i][1]);
        assert_string_equal(each(reply, "links", "email"), lists[i][2]);
    }
}

static void list_in_doubt_is_refused_until_its_columns_are_given(NO_STATE)
{
    make_screen("'blind':false");
    const char *const lists[][2] = {
        {"Who,Email\\nAda,a@x.org", "which column has the names"},
        {"Who,Mail\\nAda,a@x.org", "may be a heading"},
        {"Name,Recruiter\\nAda,hr@x.org", "its heading does not say"},
        {"Name,Email,Email\\nAda,hr@x.org,a@x.org", "same heading"},
        {"Ada,hr@x.org,a@x.org", "several columns have addresses"},
        {"17,a@x.org,Ada", "several columns could have the names"},
        {"Lovelace, Ada <a@x.org>", "several columns could have the names"},
        {"Grace,,Email\\nAda,a@x.org,Referral", "no address in it"},
    };
    for (size_t i = 0; i < ARRAY_COUNT(lists); i++) {
        assert_refused(send_names(lists[i][0], "'dry_run':false"), 400, lists[i][1]);
        assert_contains(at(send_names(lists[i][0], "'dry_run':true"), "list.doubt"), lists[i][1]);
    }
    assert_refused(send_names("Ada", "'columns':['team']"), 400, "name, email or ignored");
    assert_refused(send_names("Ada", "'columns':['ignored']"), 400, "no column");
    assert_refused(send_names("Ada", "'columns':['name'],'header_line':7"), 400, "header_line");
    assert_at(get(OLGA, "/screens/1"), "entrant_count", "0");
    struct reply reply =
        send_names("Spring\\nWho,From,Mail\\nAda,hr@x.org,a@x.org\\nBob,hr@x.org,none",
                   "'columns':['name','ignored','email'],'header_line':2");
    assert_string_equal(each(reply, "links", "email"), "a@x.org");
    assert_string_equal(each(reply, "skipped", "line"), "1 4");
}

static void duplicates_are_flagged(NO_STATE)
{
    make_screen("'blind':false");
    invite(1, "Ada <a@x.org>");
    const char *names = "A. L.,A@x.org\\nBob,b@x.org\\nRob,b@x.org\\nbob,c@x.org";
    struct reply preview = send_names(names, "'dry_run':true");
    assert_at(preview, "list.rows.0.duplicate", "somebody with this email is invited already");
    assert_at(preview, "list.rows.2.duplicate", "line 2 has the same email");
    struct reply reply = send_names(names, "'dry_run':false");
    assert_string_equal(each(reply, "skipped", "line"), "1 3");
    assert_string_equal(each(reply, "links", "duplicate"), "absent line 2 has the same name");
    assert_refused(call(OLGA, "PATCH", "/candidates/1", "{'email':'a, b'}"), 400, "not an email");
}

static void rosters_are_read_rightly_or_refused(NO_STATE)
{
    make_contest("'access':'roster','team_size':2");
    const char *const lists[][3] = {
        {"Username,Group name\\nada,Red\\nbob,Red", "ada bob", "Red Red"},
        {"ada,Red\\nbob,Red\\ncy,Login\\ndan,Login", "ada bob cy dan", "Red Red Login Login"},
        {"cy,Login\\nada,Red", "cy ada", "Login Red"},
        {"cy\\nada,Name", "cy ada", "absent Name"},
    };
    for (size_t i = 0; i < ARRAY_COUNT(lists); i++) {
        struct reply reply = send_roster(lists[i][0], "'dry_run':true");
        assert_at(reply, "list.doubt", "absent");
        assert_string_equal(each(reply, "added", "user"), lists[i][1]);
        assert_string_equal(each(reply, "added", "team"), lists[i][2]);
    }
    const char *csv = "Squad,Login\\nRed,ada\\nBlue,ADA";
    assert_refused(send_roster(csv, "'dry_run':false"), 400, "which column has the teams");
    struct reply reply = send_roster(csv, "'columns':['team','user'],'header_line':1");
    assert_at(reply, "added.0.team", "Red");
    assert_contains(at(reply, "skipped.0.reason"), "entered already");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        EVENT_TEST(candidates_are_read_rightly),
        EVENT_TEST(list_in_doubt_is_refused_until_its_columns_are_given),
        EVENT_TEST(duplicates_are_flagged),
        EVENT_TEST(rosters_are_read_rightly_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
