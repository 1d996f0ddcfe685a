// login, logout and get, and what is said when the site is not as it should be.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "tests/cli/proxy.h"
#include "tests/cli/shell.h"

#define STORED "config/warpjudge/login.json"

static const char *token_of(const char *who)
{
    return strrchr(who, ' ') + 1;
}

static void login_stores_a_private_token_and_logout_revokes_it(NO_STATE)
{
    const char *ada = sign_up("ada");
    struct outcome in =
        shell(0, text("printf '" PASSWORD "\\r\\n' | warpjudge login %s/ ADA --json", site.url));
    assert_at(in.json, "user.name", "ada");
    assert_at(in.json, "url", site.url);
    assert_string_equal(shell(0, "stat -c %a " STORED).out, "600\n");
    assert_null(strstr(site_read(STORED), PASSWORD));
    assert_contains(each(get(ada, "/tokens"), "tokens", "label"), "command line on ");
    shell(0, "warpjudge submissions");

    assert_at(shell(0, "warpjudge logout --json").json, "revoked", "true");
    assert_null(strstr(get(ada, "/tokens").body, "command line on "));
    assert_trouble("warpjudge submissions", "no site is chosen");
    assert_contains(shell(0, "warpjudge logout").out, "not logged in");
}

static void password_is_not_echoed(NO_STATE)
{
    sign_up("ada");
    AUTO_CLOSE int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    assert_int_equal(unlockpt(terminal), 0);
    struct process login =
        shell_start(text("{ warpjudge login %s ada; read; } <%s", site.url, ptsname(terminal)));
    read_until(login.err, "password: ");
    dprintf(terminal, PASSWORD "\n");
    read_until(login.out, "as ada");
    dprintf(terminal, "echo is back\n");
    assert_null(strstr(read_until(terminal, "echo is back"), PASSWORD));
    assert_int_equal(shell_finish(login).status, 0);
}

static void brought_token_is_checked_and_outlives_logout(NO_STATE)
{
    const char *ada = sign_up("ada");
    assert_trouble(text("echo wj_wrong | warpjudge login %s --token", site.url), "unknown");
    shell(0, text("echo %s | warpjudge login %s --token", token_of(ada), site.url));
    shell(0, "warpjudge submissions");
    assert_at(shell(0, "warpjudge logout --json").json, "revoked", "false");
    assert_at(get(ada, "/session"), "user.name", "ada");
}

static void failed_login_keeps_the_last_one(NO_STATE)
{
    log_in("ada");
    const char *before = site_read(STORED);
    assert_trouble(text("echo wrong horse | warpjudge login %s ada", site.url), "password");
    assert_trouble(text("warpjudge login %s ada", site.url), "no password came");
    assert_trouble(text("warpjudge login %s", site.url), "your name or --token");
    assert_string_equal(site_read(STORED), before);
}

static void environment_overrides_and_stored_token_stays_with_its_site(NO_STATE)
{
    log_in("ada");
    const char *bob = sign_up("bob");
    solve(bob, "");
    const char *as_bob = text("WARPJUDGE_TOKEN=%s warpjudge submissions --json", token_of(bob));
    assert_at(shell(0, as_bob).json, "submissions.0.user", "bob");
    assert_trouble(text("WARPJUDGE_URL=%s warpjudge submissions", proxy_down()), "not logged in");
    assert_trouble("WARPJUDGE_TOKEN=$'a\\r\\nX: y' warpjudge submissions", "$WARPJUDGE_TOKEN");

    site_write(STORED, "{");
    assert_trouble("warpjudge submissions", "login.json is damaged");
    shell(0, text("WARPJUDGE_URL=%s %s", site.url, as_bob));
}

static void revoked_token_says_to_log_in_again(NO_STATE)
{
    const char *ada = log_in("ada");
    expect(204, ada, "PUT", "/account/password",
           "{'password':'" PASSWORD "','new_password':'another horse'}");
    assert_trouble("warpjudge submissions", text("warpjudge login %s NAME", site.url));
    shell(0, "warpjudge logout && test ! -e " STORED);
}

static void assert_site_trouble(const char *url, const char *cause)
{
    assert_trouble(text("warpjudge login '%s' ada", url), cause);
}

static void wrong_addresses_and_broken_sites_are_named(NO_STATE)
{
    const char *down = proxy_down();
    assert_site_trouble(down, text("cannot reach %s", down));
    assert_site_trouble(down + strlen("http://"), "is not a site's address");
    assert_site_trouble("http://", "is not a site's address");
    assert_site_trouble(text("%s/api/v1", site.url), "check the address");
    assert_site_trouble(text("%s/problems/sum", site.url), "check the address");
    assert_site_trouble(proxy_answering("200 OK", "", "<html>"), "not answer as a warpjudge site");
    assert_site_trouble(proxy_answering("200 OK", "", "{}"), "is not a warpjudge site");
    assert_site_trouble(proxy_answering("301 Moved", text("Location: %s/\r\n", site.url), ""),
                        text("redirects to %s", site.url));
    assert_site_trouble(
        proxy_answering("403 No", "", "{\"status\":403,\"detail\":\"a\\u001b[2Jb\"}"), "a [2Jb");
}

static void get_writes_the_starter_but_never_over_a_file(NO_STATE)
{
    const char *command = text("WARPJUDGE_URL=%s warpjudge get", site.url);
    struct reply problem = get(NULL, "/problems/vector-add");
    struct outcome first = shell(0, text("%s vector-add", command));
    assert_contains(first.out, at(problem, "statement"));
    assert_contains(first.out, text("C = %s", at(problem, "examples.0.outputs.0.values")));
    assert_contains(first.out, at(problem, "ranked.0"));
    assert_string_equal(site_read("vector-add.cu"), at(problem, "starter"));

    site_write("vector-add.cu", "mine");
    assert_at(shell(0, text("%s vector-add --json", command)).json, "written", "false");
    assert_string_equal(site_read("vector-add.cu"), "mine");
    assert_at(shell(0, text("%s vector-add b.cu --json", command)).json, "written", "true");

    assert_trouble(text("%s 'no such?'", command), "there is no problem \"no such?\"");
    assert_trouble(text("%s vector-add missing/a.cu", command), "cannot create missing/a.cu");
    assert_contains(shell(0, command).out, "\nvector-add ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SITE_TEST(login_stores_a_private_token_and_logout_revokes_it),
        SITE_TEST(password_is_not_echoed),
        SITE_TEST(brought_token_is_checked_and_outlives_logout),
        SITE_TEST(failed_login_keeps_the_last_one),
        SITE_TEST(environment_overrides_and_stored_token_stays_with_its_site),
        SITE_TEST(revoked_token_says_to_log_in_again),
        SITE_TEST(wrong_addresses_and_broken_sites_are_named),
        SITE_TEST(get_writes_the_starter_but_never_over_a_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
