#include <signal.h>
#include <unistd.h>

#include "base/file.h"
#include "server/http/limiter.h"
#include "tests/server/harness.h"

struct browser {
    const char *cookie;
    const char *csrf;
};

static struct browser open_browser(const char *name)
{
    struct reply reply = expect(201, NULL, "POST", "/session", credentials(name));
    assert_contains(reply.headers, "; HttpOnly; SameSite=Lax\r\n");
    const char *cookie = strstr(reply.headers, "warpjudge_session=");
    return (struct browser){text("Cookie: %.*s", (int)strcspn(cookie, ";"), cookie),
                            text("X-CSRF-Token: %s", at(reply, "csrf"))};
}

static struct reply browse(struct browser browser, const char *method, const char *path)
{
    return call_with((struct call){method, path, .headers = {browser.cookie, browser.csrf}});
}

static void token_names_its_owner(NO_STATE)
{
    const char *ada = sign_up("Ada");
    assert_at(get(ada, "/session"), "user.name", "Ada");
    assert_at(get(ada, "/session"), "user.role", "member");
    assert_at(get(sign_in("aDA"), "/session"), "user.name", "Ada");
    assert_at(get(NULL, "/session"), "user", "absent");
    assert_refused(call("Authorization: Bearer wj_0", "GET", "/problems", NULL), 401, "unknown");
    assert_refused(call(ada, "POST", "/tokens", "{}"), 400, "\"name\" is missing");
    expect(204, ada, "DELETE", "/session", NULL);
    assert_refused(call(ada, "GET", "/session", NULL), 401, "revoked");
}

static void bad_sign_ups_name_their_cause(NO_STATE)
{
    sign_up("ada");
    assert_refused(call(NULL, "POST", "/users", credentials("ADA")), 409, "taken");
    const char *names[] = {"", "a", "..", "a b", "<b>", "аda", repeated("a", 33)};
    for (size_t i = 0; i < ARRAY_COUNT(names); i++) {
        assert_refused(call(NULL, "POST", "/users", credentials(names[i])), 400, "a name has");
    }
    assert_refused(call(NULL, "POST", "/users", "{'name':'bob','password':'ééééééé'}"), 400,
                   "at least 8");
    assert_refused(call(NULL, "POST", "/users", "{'name':'bob','password':1}"), 400, "a string");
}

static void one_of_two_racing_sign_ups_wins(NO_STATE)
{
    const char *body = "{\"name\":\"ada\",\"password\":\"" PASSWORD "\"}";
    const char *request =
        text("POST /api/v1/users HTTP/1.0\r\nContent-Length: %zu\r\n\r\n%s", strlen(body), body);
    AUTO_CLOSE int first = send_raw(request);
    AUTO_CLOSE int second = send_raw(request);
    const char *both = text("%s %s", read_until(first, "\r\n"), read_until(second, "\r\n"));
    assert_contains(both, "201 Created");
    assert_contains(both, "409 Conflict");
}

static void only_the_latest_setup_link_makes_an_admin_once(NO_STATE)
{
    assert_at(get(sign_up("early"), "/session"), "user.role", "member");
    assert_at(get(NULL, "/session"), "site.needs_admin", "true");
    const char *codes[2] = {site.setup_code};
    site_stop(SIGTERM);
    site_start();
    codes[1] = site.setup_code;
    assert_at(get(sign_up_admin(), "/session"), "user.role", "admin");
    for (size_t i = 0; i < 2; i++) {
        assert_refused(call(NULL, "POST", "/users",
                            text("{'name':'eve','password':'12345678','invite':'%s'}", codes[i])),
                       403, "used or expired");
    }
    site_stop(SIGTERM);
    site_start();
    assert_null(site.setup_code);
    assert_at(get(NULL, "/session"), "site.needs_admin", "false");
}

static void guessing_is_limited_and_right_passwords_are_not(NO_STATE)
{
    sign_up("ada");
    sign_up("bob");
    for (int i = 0; i < 10; i++) {
        sign_in("ada");
        assert_refused(call(NULL, "POST", "/tokens", "{'name':'ADA','password':'guess'}"), 401,
                       "name or password");
    }
    struct reply refused = call(NULL, "POST", "/session", credentials("ada"));
    assert_refused(refused, 429, "wrong passwords");
    assert_contains(refused.headers, "Retry-After: 60\r\n");
    assert_refused(call(NULL, "POST", "/tokens", credentials("nobody")), 401, "name or password");
    sign_in("bob");
    site_set_clock(MINUTE_MS);
    sign_in("ada");
}

static void cookie_changes_nothing_without_its_csrf_token(NO_STATE)
{
    sign_up("ada");
    struct browser browser = open_browser("ada");
    struct browser forged = {browser.cookie, NULL};
    assert_string_equal(text("X-CSRF-Token: %s", at(browse(forged, "GET", "/session"), "csrf")),
                        browser.csrf);
    assert_refused(browse(forged, "DELETE", "/session"), 403, "CSRF");
    assert_refused(browse(forged, "POST", "/tokens"), 400, "\"name\" is missing");
    forged.csrf = open_browser("ada").csrf;
    assert_refused(browse(forged, "POST", "/submissions"), 403, "CSRF");
    assert_int_equal(browse(browser, "POST", "/tokens").status, 201);
    assert_contains(browse(browser, "DELETE", "/session").headers, "Max-Age=0");
    assert_at(browse(browser, "GET", "/session"), "user", "absent");
}

static void form_cannot_sign_a_browser_in(NO_STATE)
{
    sign_up("ada");
    struct call form = {"POST", "/session", .headers = {"Content-Type: text/plain"},
                        .body = "{\"name\":\"ada\",\"password\":\"" PASSWORD "\"}"};
    assert_refused(call_with(form), 400, "application/json");
    form.headers[0] = "Content-Type: application/json; charset=utf-8";
    form.headers[1] = "X-Forwarded-Proto: https";
    assert_contains(call_with(form).headers, "; Secure\r\n");
}

static void session_expires_and_token_does_not(NO_STATE)
{
    const char *ada = sign_up("ada");
    struct browser browser = open_browser("ada");
    site_set_clock(30 * DAY_MS - 1);
    assert_at(browse(browser, "GET", "/session"), "user.name", "ada");
    site_set_clock(30 * DAY_MS);
    assert_at(browse(browser, "GET", "/session"), "user", "absent");
    assert_at(get(ada, "/session"), "user.name", "ada");
}

static void tokens_are_named_listed_and_revoked(NO_STATE)
{
    const char *ada = sign_up("ada");
    open_browser("ada");
    struct reply made = expect(201, NULL, "POST", "/tokens",
                               "{'name':'ada','password':'" PASSWORD "','label':'ci'}");
    struct reply list = get(ada, "/tokens");
    assert_string_equal(each(list, "tokens", "used_ms"), "absent 1800000000000");
    assert_at(list, "tokens.0.label", "ci");
    expect(204, ada, "DELETE", text("/tokens/%s", at(made, "id")), NULL);
    expect(401, text("Authorization: Bearer %s", at(made, "token")), "GET", "/tokens", NULL);
}

static void password_change_revokes_all_but_the_caller(NO_STATE)
{
    const char *ada = sign_up("ada");
    struct browser other = open_browser("ada");
    expect(403, ada, "PUT", "/account/password", "{'password':'guess','new_password':'brand new'}");
    expect(400, ada, "PUT", "/account/password", "{'password':'" PASSWORD "','new_password':'a'}");
    expect(204, ada, "PUT", "/account/password",
           "{'password':'" PASSWORD "','new_password':'brand new'}");
    assert_at(browse(other, "GET", "/session"), "user", "absent");
    assert_at(get(ada, "/session"), "user.name", "ada");
    expect(401, NULL, "POST", "/tokens", credentials("ada"));
    expect(201, NULL, "POST", "/tokens", "{'name':'ada','password':'brand new'}");
}

static void export_has_all_of_ones_own_data(NO_STATE)
{
    const char *ada = sign_up("ada");
    assert_at(get(ada, "/account/export"), "submissions", "[]");
    submit(ada, "first");
    submit(sign_up("bob"), "other");
    await(ada, submit(ada, "second"));
    expect(201, ada, "POST", "/shares", "{'source':'shared'}");
    struct reply export = get(ada, "/account/export");
    assert_string_equal(each(export, "submissions", "source"), "first second");
    assert_string_equal(each(export, "shares", "source"), "shared");
    assert_contains(export.headers, "attachment; filename=\"warpjudge-ada.json\"");
}

static void deletion_leaves_nothing_and_frees_the_judge(NO_STATE)
{
    const char *ada = sign_up("lovelace");
    const char *bob = sign_up("bob");
    await(ada, submit(ada, "lovelace wrote this"));
    expect(201, ada, "POST", "/shares", "{'source':'lovelace shared this'}");
    submit(ada, "{'hold':true}");
    AUTO_CLOSE int events = open_events(ada, submit(ada, "waiting"));
    read_until(events, "queued");
    expect(403, ada, "DELETE", "/account", "{'password':'guess'}");
    expect(204, ada, "DELETE", "/account", credentials("lovelace"));
    assert_false(is_on_disk("lovelace"));
    char rest[256];
    while (read(events, rest, sizeof rest) > 0) {
    }
    assert_at(get(bob, solve(bob, "'time_us':99")), "standing.people", "1");
    expect(401, ada, "GET", "/tokens", NULL);
    site_stop(SIGTERM);
    assert_true(is_on_disk("bob"));
    assert_false(is_on_disk("lovelace"));
}

static void database_holds_no_secret(NO_STATE)
{
    const char *token = strstr(sign_up("ada"), "wj_");
    const char *cookie = strchr(open_browser("ada").cookie, '=') + 1;
    site_stop(SIGTERM);
    assert_true(is_on_disk("$argon2id$"));
    assert_false(is_on_disk(PASSWORD));
    assert_false(is_on_disk(site.setup_code));
    assert_false(is_on_disk(token));
    assert_false(is_on_disk(cookie));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SITE_TEST(token_names_its_owner),
        SITE_TEST(bad_sign_ups_name_their_cause),
        SITE_TEST(one_of_two_racing_sign_ups_wins),
        SITE_TEST(only_the_latest_setup_link_makes_an_admin_once),
        SITE_TEST(guessing_is_limited_and_right_passwords_are_not),
        SITE_TEST(cookie_changes_nothing_without_its_csrf_token),
        SITE_TEST(form_cannot_sign_a_browser_in),
        SITE_TEST(session_expires_and_token_does_not),
        SITE_TEST(tokens_are_named_listed_and_revoked),
        SITE_TEST(password_change_revokes_all_but_the_caller),
        SITE_TEST(export_has_all_of_ones_own_data),
        SITE_TEST(deletion_leaves_nothing_and_frees_the_judge),
        SITE_TEST(database_holds_no_secret),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
