// Random actions on a revealed contest. Its standings change only where the request was first
// refused with just that change, or previewed it, and only with an announcement.
#include <stdlib.h>

#include "tests/server/database.h"
#include "tests/server/events.h"

#define PEOPLE 8
#define TEAMS (PEOPLE / 2)
#define ENTRIES 20
#define ACTIONS 70
#define BOARD "/contests/1/scoreboard"
#define ROOT as("root")

static unsigned short seed[3];

static int below(int limit)
{
    return (int)(nrand48(seed) % limit);
}

static const char *person(void)
{
    return text("p%d", below(PEOPLE));
}

static const char *some_result(void)
{
    return below(4) ? text("{'time_us':%d}", 10 + below(30)) : "{'verdict':'wrong_answer'}";
}

static void hold_contest(bool by_speed)
{
    make_contest(
        text("'access':'roster','team_size':3,'scoring':'%s'", by_speed ? "speed" : "solved"));
    for (int i = 0; i < PEOPLE; i++) {
        expect(200, OLGA, "POST", "/contests/1/roster", text("{'csv':'p%d,T%d'}", i, i / 2));
    }
    for (int i = 0; i < ENTRIES; i++) {
        site_set_clock(START_MS + i * MINUTE_MS);
        submit_entry(as(person()), text("{'id':%d,'result':%s,'later':[%s,%s,%s,%s,%s]}", i,
                                        some_result(), some_result(), some_result(), some_result(),
                                        some_result(), some_result()));
    }
    drain();
    site_set_clock(END_MS);
    if (by_speed) {
        expect(202, OLGA, "POST", "/contests/1/finals", "{'rounds':3}");
        drain();
    }
    expect(200, OLGA, "POST", "/contests/1/reveal", NULL);
}

struct action {
    const char *who;
    const char *method;
    const char *path;
    const char *json;
};

static struct action choose_action(void)
{
    int entry = 1 + below(ENTRIES);
    const char *entrant = text("/entrants/%d", 1 + below(TEAMS));
    const char *moment_in = moment(START_MS + 1 + below(ENTRIES) * MINUTE_MS);
    const struct action actions[] = {
        {ROOT, "DELETE", text("/admin/users/%s", person()), NULL},
        {ROOT, "PATCH", text("/admin/users/%s", person()), "{'disabled':true}"},
        {ROOT, "DELETE", text("/admin/submissions/%d", entry), NULL},
        {ROOT, "PUT", text("/admin/submissions/%d/disqualification", entry), "{'reason':'r'}"},
        {OLGA, "PUT", text("/entries/%d/disqualification", entry), "{'reason':'r'}"},
        {OLGA, "DELETE", text("/entries/%d/disqualification", entry), NULL},
        {OLGA, "PATCH", entrant, "{'disqualified':true}"},
        {OLGA, "PATCH", entrant, "{'disqualified':false}"},
        {OLGA, "PATCH", entrant, "{'more_ms':60000}"},
        {OLGA, "PATCH", entrant, text("{'name':'N%d'}", entry)},
        {OLGA, "DELETE", entrant, NULL},
        {OLGA, "PUT", "/contests/1/membership", text("{'user':'%s','team':'New'}", person())},
        {OLGA, "POST", "/contests/1/roster", "{'csv':'ada,Late'}"},
        {OLGA, "PATCH", "/contests/1", text("{'ends_ms':%s}", moment_in)},
        {OLGA, "PATCH", "/contests/1", text("{'penalty_minutes':%d}", entry)},
        {OLGA, "PATCH", "/contests/1", "{'scoring':'solved'}"},
        {OLGA, "POST", "/contests/1/finals", "{'rounds':3}"},
        {OLGA, "DELETE", "/contests/1/finals", NULL},
        {OLGA, "POST", "/contests/1/rejudge", "{'problem':'" SECRET "'}"},
        {OLGA, "POST", "/contests/1/rejudge", text("{'submission':%d,'reason':'r'}", entry)},
        {OLGA, "POST", "/contests/1/rejudge/apply", NULL},
        {OLGA, "POST", "/contests/1/rejudge/apply", NULL},
        {OLGA, "POST", "/contests/1/practice", NULL},
        {OLGA, "DELETE", text("/announcements/%d", entry), NULL},
        {as(person()), "POST", "/submissions", "{'contest':1,'problem':'" SECRET "','source':'x'}"},
        {as(person()), "POST", text("/submissions/%d/cancel", entry), NULL},
        {as(person()), "DELETE", "/account/storage/unranked", NULL},
    };
    return actions[below(ARRAY_COUNT(actions))];
}

// "rank:points:penalty" for each team, after any of these RankChanges. Off the board, all are 0.
static const char *standings(struct reply board, const cJSON *changes)
{
    const char *told = "";
    for (int team = 1; team <= TEAMS + 1; team++) {
        const char *own = "0:0:0";
        const cJSON *row = NULL;
        cJSON_ArrayForEach (row, json_member(board.json, "rows")) {
            struct reply part = {.json = row};
            if (json_integer(row, "entrant") == team) {
                own = text("%s:%s:%s", at(part, "rank"), at(part, "points"),
                           at(part, "penalty_minutes"));
            }
        }
        cJSON_ArrayForEach (row, changes) {
            struct reply part = {.json = row};
            if (json_integer(row, "entrant") == team) {
                own = text("%s:%s:%s", at(part, "rank_after"), at(part, "points_after"),
                           at(part, "penalty_minutes_after"));
            }
        }
        told = text("%s %s", told, own);
    }
    return told;
}

static int count_announcements(void)
{
    return cJSON_GetArraySize(json_member(get(OLGA, "/contests/1/messages").json, "messages"));
}

// Returns whether the standings changed.
static bool try_action(struct action action)
{
    struct reply board = get(OLGA, BOARD);
    const char *before = standings(board, NULL);
    int announcements = count_announcements();
    const cJSON *shown =
        strstr(action.path, "/apply") ? get(OLGA, "/contests/1/rejudge").json : NULL;
    struct reply reply = call(action.who, action.method, action.path, action.json);
    if (json_member(reply.json, "consequences")) {
        assert_string_equal(standings(get(OLGA, BOARD), NULL), before);
        shown = json_member(reply.json, "consequences");
        reply = call(action.who, action.method,
                     text("%s?confirm=%s", action.path, at(reply, "consequences.confirm")),
                     action.json);
        assert_in_range(reply.status, 200, 204);
    }
    assert_true(reply.status < 500);
    drain();
    await_deletions(ROOT);

    const char *after = standings(get(OLGA, BOARD), NULL);
    // Nobody can tell beforehand what finals will measure, so they come only with a warning.
    bool began_finals = shown && reply.status == 202;
    const char *promised =
        reply.status < 300 ? standings(board, json_member(shown, "ranks")) : before;
    bool changed = strcmp(after, before) != 0;
    if ((!began_finals && strcmp(after, promised) != 0) ||
        count_announcements() < announcements + changed) {
        fail_msg("%s %s led from%s to%s, where it promised%s", action.method, action.path, before,
                 after, promised);
    }
    return changed;
}

static void standings_never_change_unannounced(void **state)
{
    unsigned short number = *(unsigned short *)*state;
    memcpy(seed, (unsigned short[]){0x330E, number, 0}, sizeof seed);
    hold_contest(number % 2);
    int changes = 0;
    for (int i = 0; i < ACTIONS; i++) {
        changes += try_action(choose_action());
    }
    assert_true(changes > 0);
}

int main(void)
{
    static unsigned short seeds[] = {1, 2, 3};
    struct CMUnitTest tests[ARRAY_COUNT(seeds)];
    for (size_t i = 0; i < ARRAY_COUNT(seeds); i++) {
        tests[i] = (struct CMUnitTest)cmocka_unit_test_prestate_setup_teardown(
            standings_never_change_unannounced, event_setup, site_teardown, &seeds[i]);
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
