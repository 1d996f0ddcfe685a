// Names and addresses, invitations, and the mail that the site sends.
#include <sched.h>
#include <signal.h>

#include "tests/server/peers.h"

#define ROOT as("root")

static int setup(void **state)
{
    event_setup(state);
    site_restart_with(text("'url':'https://judge.test','smtp':'%s'", mailbox_start()));
    return 0;
}

static struct reply await_newest(const char *key, const char *value)
{
    for (;; sched_yield()) {
        struct reply outbox = get(ROOT, "/admin/outbox");
        if (strcmp(at(outbox, text("mails.0.%s", key)), value) == 0) {
            return outbox;
        }
    }
}

static struct reply set_address(const char *who, const char *email)
{
    return call(who, "PATCH", "/account/contact",
                text("{'email':'%s','password':'" PASSWORD "'}", email));
}

static struct reply confirm_from(const char *who, const char *message)
{
    return call(who, "POST", "/account/contact/confirmation",
                text("{'code':'%s'}", secret_after(message, "#confirm=")));
}

static const char *sign_up_with_address(const char *name, const char *email)
{
    const char *who = sign_up(name);
    assert_at(set_address(who, email), "email_confirmed", "false");
    assert_int_equal(confirm_from(who, mailbox_next()).status, 204);
    return who;
}

static struct reply accept(const char *name, const char *code)
{
    return call(NULL, "POST", "/users",
                text("{'name':'%s','password':'" PASSWORD "','invite':'%s'}", name, code));
}

static void reset_goes_only_to_a_confirmed_address(NO_STATE)
{
    const char *eve = sign_up("eve");
    assert_refused(
        call(eve, "PATCH", "/account/contact", "{'email':'a@x.test','password':'a guess'}"), 403,
        "wrong");
    set_address(eve, "typo@x.test");
    const char *to_typo = mailbox_next();
    expect(204, NULL, "POST", "/password-resets/mail", "{'email':'typo@x.test'}");
    expect(204, NULL, "POST", "/password-resets/mail", "{'email':'nobody@x.test'}");
    assert_at(get(ROOT, "/admin/outbox"), "total", "1");
    set_address(eve, "eve@x.test");
    const char *to_eve = mailbox_next();
    assert_refused(confirm_from(eve, to_typo), 403, "used or expired");
    assert_refused(confirm_from(ADA, to_eve), 403, "another account");
    assert_int_equal(confirm_from(eve, to_eve).status, 204);

    call_with((struct call){"POST", "/password-resets/mail", .headers = {"Host: evil.test"},
                            .body = "{\"email\":\"EVE@x.test\"}"});
    const char *message = mailbox_next();
    assert_contains(message, "\r\nTo: eve@x.test\r\n");
    const char *code = secret_after(message, "https://judge.test/reset#code=");
    assert_null(strstr(await_newest("state", "sent").body, code));
    expect(200, NULL, "POST", "/password-resets",
           text("{'code':'%s','password':'brand new'}", code));
    expect(204, NULL, "POST", "/password-resets/mail", "{'email':'eve@x.test'}");
    assert_refused(call(NULL, "POST", "/password-resets/mail", "{'email':'Eve@x.test'}"), 429,
                   "that address");
}

static void name_never_becomes_a_header(NO_STATE)
{
    const char *const addresses[] = {"a@x.test\\r\\nBcc: b@x.test", "a@x.test,b@x.test",
                                     "A <a@x.test>", "a@", "é@x.test"};
    for (size_t i = 0; i < ARRAY_COUNT(addresses); i++) {
        assert_refused(set_address(ADA, addresses[i]), 400, "address must be");
        assert_refused(
            call(ROOT, "POST", "/admin/invitations", text("{'email':'%s'}", addresses[i])), 400,
            "address must be");
    }
    assert_refused(call(ADA, "PATCH", "/account/contact", "{'full_name':'A\\nBcc: b'}"), 400,
                   "control");
    make_screen("'title':'Bcc: Zoë'");
    expect(201, OLGA, "POST", "/screens/1/candidates",
           "{'names':'Bcc: Zoë <zoe@x.test>','mail':true}");
    const char *message = mailbox_next();
    assert_contains(message, "Hello Bcc: Zoë,");
    assert_true(strstr(message, "Bcc") > strstr(message, "\r\n\r\n"));
}

static void mail_outlasts_an_outage_and_a_crash(NO_STATE)
{
    mailbox_answer("451 Later");
    const char *code =
        at(expect(201, ROOT, "POST", "/admin/invitations", "{'email':'new@x.test'}"), "code");
    struct reply outbox = await_newest("attempts", "1");
    assert_at(outbox, "mails.0.state", "waiting");
    assert_contains(at(outbox, "mails.0.failure"), "451");
    assert_at(outbox, "mails.0.due_ms", moment(MINUTE_MS));
    expect(204, ROOT, "POST", "/admin/outbox/retry", NULL);
    assert_at(await_newest("attempts", "2"), "mails.0.due_ms", moment(2 * MINUTE_MS));
    site_stop(SIGKILL);
    mailbox_answer("250 OK");
    site_set_clock(2 * MINUTE_MS);
    site_start();
    assert_string_equal(secret_after(mailbox_next(), "#invite="), code);
    await_newest("state", "sent");
    assert_null(strstr(get(ROOT, "/admin/audit").body, code));
    assert_int_equal(accept("eve", code).status, 201);
    assert_at(get(sign_in("eve"), "/account/contact"), "email_confirmed", "true");
    site_stop(SIGTERM);
    assert_false(is_on_disk(code));
}

static void hopeless_mail_ends_with_its_reason(NO_STATE)
{
    mailbox_answer("550 No such user");
    expect(201, ROOT, "POST", "/admin/invitations", "{'email':'a@x.test'}");
    assert_contains(at(await_newest("state", "failed"), "mails.0.failure"), "550");
    mailbox_answer("451 Later");
    expect(201, ROOT, "POST", "/admin/invitations", "{'email':'b@x.test'}");
    await_newest("attempts", "1");
    expect(204, ROOT, "DELETE",
           text("/admin/invitations/%s", at(get(ROOT, "/admin/invitations"), "invitations.0.key")),
           NULL);
    expect(204, ROOT, "POST", "/admin/outbox/retry", NULL);
    await_newest("state", "cancelled");
    make_screen("'link_days':3");
    expect(201, OLGA, "POST", "/screens/1/candidates", "{'names':'typo@x.test','mail':true}");
    await_newest("attempts", "1");
    expect(204, OLGA, "PATCH", "/candidates/1", "{'email':'cleo@x.test'}");
    assert_at(get(ROOT, "/admin/outbox"), "mails.0.state", "cancelled");
    expect(204, OLGA, "DELETE", "/candidates/1/link", NULL);
    expect(201, ROOT, "POST", "/admin/invitations", "{'email':'c@x.test'}");
    await_newest("attempts", "1");
    site_set_clock(3 * DAY_MS);
    await_newest("state", "failed");
}

static void mail_that_needs_tls_never_goes_without(NO_STATE)
{
    site_write("ca.pem", "");
    site_restart_with(
        text("'url':'https://judge.test','smtp':'%s','smtp-ca':'ca.pem'", mailbox_start()));
    expect(201, ROOT, "POST", "/admin/invitations", "{'email':'a@x.test'}");
    struct reply outbox = await_newest("attempts", "1");
    assert_at(outbox, "mails.0.state", "waiting");
    assert_contains(at(outbox, "mails.0.failure"), "STARTTLS");
}

static void invitation_serves_a_group_until_revoked(NO_STATE)
{
    const char *code =
        at(expect(201, ROOT, "POST", "/admin/invitations", "{'uses':2,'label':'Class','days':30}"),
           "code");
    const char *other = at(expect(201, ROOT, "POST", "/admin/invitations", "{'uses':9}"), "code");
    assert_int_equal(accept("eve", code).status, 201);
    struct reply list = get(ROOT, "/admin/invitations");
    assert_string_equal(each(list, "invitations", "uses_left"), "9 1");
    assert_at(list, "invitations.1.label", "Class");
    assert_at(list, "invitations.1.expires_ms", moment(30 * DAY_MS));
    assert_null(strstr(list.body, code));
    assert_int_equal(accept("fay", code).status, 201);
    assert_refused(accept("gus", code), 403, "used");
    expect(204, ROOT, "DELETE", text("/admin/invitations/%s", at(list, "invitations.0.key")), NULL);
    assert_refused(accept("gus", other), 403, "unknown");
    assert_at(get(ROOT, "/admin/invitations"), "total", "0");
}

static void candidates_are_mailed_and_reminded_and_staff_told(NO_STATE)
{
    sign_up_with_address("eve", "eve@x.test");
    expect(204, ROOT, "PATCH", "/admin/users/eve", "{'role':'reviewer'}");
    make_screen("'link_days':3,'staff':['eve']");
    struct reply made = expect(201, OLGA, "POST", "/screens/1/candidates",
                               "{'names':'Cleo <cleo@x.test>\\nDora <dora@x.test>\\nFinn "
                               "<finn@x.test>\\nGil','mail':true}");
    assert_string_equal(each(made, "links", "mailed"), "true true true absent");
    const char *cleo = as(secret_after(mailbox_next(), "/screen#"));
    assert_contains(mailbox_next(), "To: dora@x.test");
    const char *finn = as(secret_after(mailbox_next(), "/screen#"));
    expect(204, OLGA, "DELETE", "/candidates/2/link", NULL);
    assert_refused(call(OLGA, "POST", "/candidates/4/link/mail", NULL), 409, "no address");
    get(link_header(made, "links.3.path"), "/candidate");

    expect(200, cleo, "POST", "/candidate/start", NULL);
    expect(200, cleo, "POST", "/candidate/finish", NULL);
    const char *news = mailbox_next();
    assert_contains(news, "To: eve@x.test");
    assert_contains(news, "https://judge.test/candidates/1");
    assert_null(strstr(news, "Cleo"));

    site_set_clock(2 * DAY_MS);
    const char *reminder = mailbox_next();
    assert_contains(reminder, "To: finn@x.test\r\nSubject: Reminder");
    const char *second = as(secret_after(reminder, "/screen#"));
    get(finn, "/candidate");
    get(second, "/candidate");
    expect(201, OLGA, "POST", "/candidates/3/link/mail", NULL);
    get(as(secret_after(mailbox_next(), "/screen#")), "/candidate");
    expect(401, finn, "GET", "/candidate", NULL);
    expect(401, second, "GET", "/candidate", NULL);

    expect(204, OLGA, "DELETE", "/candidates/3", NULL);
    assert_null(strstr(get(ROOT, "/admin/outbox").body, "finn@"));
}

static void roster_holds_places_and_only_staff_see_addresses(NO_STATE)
{
    const char *eve = sign_up_with_address("eve", "eve@x.test");
    expect(200, eve, "PATCH", "/account/contact", "{'full_name':'=Eve Adams'}");
    make_contest("'access':'roster','team_size':2");
    struct reply roster = expect(200, OLGA, "POST", "/contests/1/roster",
                                 "{'csv':'EVE@x.test,Red\\nfay@x.test,Red\\ngus@x.test,Blue'}");
    assert_at(roster, "added.0.user", "eve");
    assert_at(roster, "reserved", "[\"fay@x.test\",\"gus@x.test\"]");
    expect(204, OLGA, "DELETE", "/contests/1/reservations", "{'email':'gus@x.test'}");
    assert_string_equal(each(get(OLGA, "/contests/1/reservations"), "reserved", "email"),
                        "fay@x.test");

    const char *fay = sign_up("fay");
    set_address(fay, "fay@x.test");
    expect(404, fay, "GET", "/contests/1", NULL);
    confirm_from(fay, mailbox_next());
    struct reply contest = get(fay, "/contests/1");
    assert_at(contest, "me.name", "Red");
    assert_at(get(OLGA, "/contests/1/reservations"), "reserved", "[]");
    assert_null(strstr(text("%s%s", contest.body, get(fay, "/users/eve").body), "Adams"));
    assert_at(get(OLGA, "/contests/1/entrants"), "entrants.0.contacts.0.full_name", "=Eve Adams");
    assert_contains(get(OLGA, "/contests/1/export").body, "'=Eve Adams");
    assert_contains(get(OLGA, "/contests/1/export").body, "eve@x.test; fay@x.test");
    assert_at(get(ROOT, "/admin/users?search=adams"), "users.0.email", "eve@x.test");
    assert_at(get(ROOT, "/admin/users?search=adams"), "users.0.email_confirmed", "true");
    assert_at(get(eve, "/account/export"), "user.full_name", "=Eve Adams");

    expect(204, ROOT, "DELETE", "/admin/users/eve", NULL);
    site_stop(SIGTERM);
    assert_false(is_on_disk("Eve Adams") || is_on_disk("eve@x.test"));
}

static void site_without_a_mail_server_says_so(NO_STATE)
{
    make_screen("'link_days':3");
    assert_refused(call(OLGA, "POST", "/screens/1/candidates", "{'names':'a@x.test','mail':true}"),
                   409, "no mail server");
    assert_refused(call(NULL, "POST", "/password-resets/mail", "{'email':'a@x.test'}"), 409,
                   "no mail server");
    assert_at(set_address(sign_up("eve"), "eve@x.test"), "email", "eve@x.test");
    assert_at(get(ROOT, "/admin/outbox"), "total", "0");
}

#define MAIL_TEST(test) cmocka_unit_test_setup_teardown(test, setup, peers_teardown)

int main(void)
{
    const struct CMUnitTest tests[] = {
        MAIL_TEST(reset_goes_only_to_a_confirmed_address),
        MAIL_TEST(name_never_becomes_a_header),
        MAIL_TEST(mail_outlasts_an_outage_and_a_crash),
        MAIL_TEST(hopeless_mail_ends_with_its_reason),
        cmocka_unit_test_setup_teardown(mail_that_needs_tls_never_goes_without, event_setup,
                                        peers_teardown),
        EVENT_TEST(invitation_serves_a_group_until_revoked),
        MAIL_TEST(candidates_are_mailed_and_reminded_and_staff_told),
        MAIL_TEST(roster_holds_places_and_only_staff_see_addresses),
        EVENT_TEST(site_without_a_mail_server_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
