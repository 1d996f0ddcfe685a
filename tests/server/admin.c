#include <signal.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/paths.h"
#include "server/http/limiter.h"
#include "tests/server/peers.h"
#include "tests/server/scripted.h"

static void role_and_disabling_apply_at_once(NO_STATE)
{
    const char *root = sign_up_admin();
    const char *ada = sign_up("ada");
    expect(204, root, "PATCH", "/admin/users/ada", "{'role':'admin'}");
    assert_string_equal(each(get(ada, "/admin/users"), "users", "role"), "admin admin");
    expect(400, root, "PATCH", "/admin/users/ada", "{'role':'king'}");
    expect(204, root, "PATCH", "/admin/users/ada", "{'disabled':true}");
    expect(401, ada, "GET", "/admin/users", NULL);
    assert_refused(call(NULL, "POST", "/tokens", credentials("ada")), 403, "disabled");
    assert_string_equal(each(get(root, "/admin/users?search=D"), "users", "disabled"), "true");
    assert_at(get(root, "/admin/users?search=%25"), "total", "0");
}

static void last_admin_stays(NO_STATE)
{
    const char *root = sign_up_admin();
    assert_refused(call(root, "PATCH", "/admin/users/root", "{'role':'member'}"), 409,
                   "last admin");
    expect(409, root, "PATCH", "/admin/users/root", "{'disabled':true}");
    expect(409, root, "DELETE", "/account", credentials("root"));
    sign_up("ada");
    expect(204, root, "PATCH", "/admin/users/ada", "{'role':'admin'}");
    expect(204, root, "DELETE", "/account", credentials("root"));
}

static struct reply accept_invitation(const char *name, const char *code)
{
    return call(NULL, "POST", "/users",
                text("{'name':'%s','password':'" PASSWORD "','invite':'%s'}", name, code));
}

static struct reply reset(const char *code)
{
    return call(NULL, "POST", "/password-resets",
                text("{'code':'%s','password':'brand new'}", code));
}

static const char *make_link(const char *root, const char *path)
{
    return at(expect(201, root, "POST", path, NULL), "code");
}

static void invitation_admits_one_member(NO_STATE)
{
    const char *root = sign_up_admin();
    expect(400, root, "PUT", "/admin/settings", "{'sign_up':'never'}");
    expect(200, root, "PUT", "/admin/settings", "{'sign_up':'invite'}");
    assert_at(get(NULL, "/session"), "site.sign_up", "invite");
    assert_refused(call(NULL, "POST", "/users", credentials("ada")), 403, "invitation");
    const char *first = make_link(root, "/admin/invitations");
    const char *second = make_link(root, "/admin/invitations");
    assert_refused(reset(first), 403, "unknown");
    assert_refused(accept_invitation("root", first), 409, "taken");
    assert_at(accept_invitation("ada", first), "role", "member");
    assert_refused(accept_invitation("bob", first), 403, "used");
    site_set_clock(7 * DAY_MS);
    assert_refused(accept_invitation("bob", second), 403, "expired");
}

static void latest_reset_link_works_once_and_revokes_tokens(NO_STATE)
{
    const char *root = sign_up_admin();
    const char *ada = sign_up("ada");
    const char *stale = make_link(root, "/admin/users/ada/reset-link");
    const char *code = make_link(root, "/admin/users/ada/reset-link");
    assert_refused(reset(stale), 403, "unknown");
    assert_refused(accept_invitation("eve", code), 403, "unknown");
    assert_at(reset(code), "name", "ada");
    assert_refused(reset(code), 403, "used");
    expect(401, ada, "GET", "/tokens", NULL);
    expect(201, NULL, "POST", "/tokens", "{'name':'ada','password':'brand new'}");
}

static void enabling_an_account_revives_nothing(NO_STATE)
{
    const char *root = sign_up_admin();
    const char *ada = sign_up("ada");
    const char *cookie = strstr(
        call_with((struct call){"POST", "/session", .headers = {"Content-Type: application/json"},
                                .body = requoted(credentials("ada"))})
            .headers,
        "warpjudge_session=");
    cookie = text("Cookie: %.*s", (int)strcspn(cookie, ";"), cookie);
    const char *code = make_link(root, "/admin/users/ada/reset-link");
    expect(204, root, "PATCH", "/admin/users/ada", "{'disabled':false}");
    get(cookie, "/tokens");
    expect(204, root, "PATCH", "/admin/users/ada", "{'disabled':true}");
    assert_refused(call(root, "POST", "/admin/users/ada/reset-link", NULL), 409, "enable it first");
    expect(204, root, "PATCH", "/admin/users/ada", "{'disabled':false}");
    expect(401, ada, "GET", "/tokens", NULL);
    expect(401, cookie, "GET", "/tokens", NULL);
    assert_refused(reset(code), 403, "unknown");
    get(sign_in("ada"), "/tokens");
}

static void command_makes_a_reset_link_for_a_running_site(NO_STATE)
{
    site_stop(SIGTERM);
    site_set_clock(clock_unix_ms() - SCRIPTED_EPOCH_MS);
    site_start();
    sign_up_admin();
    struct test_site running = site;
    site_start_command((const char *const[]){keep(path_in_root("bin/warpjudge"), free),
                                             "reset-link", "--data", text("%s/data", site.folder),
                                             "--url", "https://judge.test", "root", NULL});
    const char *code = secret_after(site.said, "https://judge.test/reset#code=");
    int status = site_stop(0);
    site = running;
    assert_int_equal(status, 0);
    assert_at(reset(code), "role", "admin");
}

static void command_makes_a_reset_link_for_a_stopped_site(NO_STATE)
{
    sign_up_admin();
    site_stop(SIGTERM);
    site_start_command((const char *const[]){keep(path_in_root("bin/warpjudge"), free),
                                             "reset-link", "--data", text("%s/data", site.folder),
                                             "root", NULL});
    assert_contains(site.said, "/reset#code=");
    const char *code = strchr(site.said, '=') + 1;
    code = text("%.*s", (int)strcspn(code, "\n"), code);
    assert_int_equal(site_stop(0), 0);
    site_set_clock(clock_unix_ms() - SCRIPTED_EPOCH_MS);
    site_start();
    assert_at(reset(code), "role", "admin");
}

static void disqualified_entry_yields_to_the_next_best(NO_STATE)
{
    const char *root = sign_up_admin();
    const char *ada = sign_up("ada");
    solve(ada, "'time_us':20");
    const char *entry = solve(ada, "'time_us':1");
    expect(204, ada, "PUT", text("%s/publication", entry), "{}");
    const char *path = text("/admin%s/disqualification", entry);
    expect(400, root, "PUT", path, "{}");
    expect(204, root, "PUT", path, "{'reason':'too good'}");
    assert_at(get(NULL, "/problems/vector-add/leaderboard"), "entries.0.time_us", "20");
    assert_string_equal(each(get(NULL, "/problems/vector-add/statistics"), "records", "time_us"),
                        "20");
    assert_at(get(NULL, "/problems/vector-add/solutions"), "solutions", "[]");
    assert_at(get(ada, entry), "disqualified_reason", "too good");
    expect(404, NULL, "GET", entry, NULL);
    expect(204, root, "DELETE", path, NULL);
    assert_at(get(NULL, "/problems/vector-add/leaderboard"), "entries.0.time_us", "1");
}

static void queue_shows_the_judge_and_the_turns(NO_STATE)
{
    const char *root = sign_up_admin();
    const char *ada = sign_up("ada");
    submit(ada, "{'hold':true}");
    submit(ada, "2");
    submit(root, "3");
    struct reply queue = get(root, "/admin/queue");
    assert_string_equal(each(queue, "submissions", "id"), "1 3 2");
    assert_at(queue, "judges.0.submission", "1");
    assert_at(get(ada, "/session"), "site.judges.0.state", "busy");
    assert_at(get(ada, "/session"), "site.judges.0.submission", "absent");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SITE_TEST(role_and_disabling_apply_at_once),
        SITE_TEST(last_admin_stays),
        SITE_TEST(invitation_admits_one_member),
        SITE_TEST(latest_reset_link_works_once_and_revokes_tokens),
        SITE_TEST(enabling_an_account_revives_nothing),
        SITE_TEST(command_makes_a_reset_link_for_a_running_site),
        SITE_TEST(command_makes_a_reset_link_for_a_stopped_site),
        SITE_TEST(disqualified_entry_yields_to_the_next_best),
        SITE_TEST(queue_shows_the_judge_and_the_turns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
