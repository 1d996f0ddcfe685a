// Signing in through an OpenID Connect provider, and the private site.
#include <cjose/cjose.h>
#include <poll.h>
#include <sodium.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "server/routes.h"
#include "tests/server/peers.h"

#define NOW_S (SCRIPTED_EPOCH_MS / 1000)
#define JSON "Content-Type: application/json"
#define DISCOVERY "/.well-known/openid-configuration"

static cjose_jwk_t *key;
static cjose_jwk_t *other_key;
static const char *issuer;

struct errand {
    const char *url;
    const char *cookie;
    const char *state;
    const char *nonce;
};

static void publish(const cjose_jwk_t *published)
{
    provider_answer(
        "/keys", 200,
        text("{\"keys\":[%s]}", (char *)keep(cjose_jwk_to_json(published, false, NULL), free)));
}

static void describe_provider(const char *more)
{
    provider_answer(DISCOVERY, 200,
                    requoted(text("{%s'issuer':'%s','authorization_endpoint':'%s/auth',"
                                  "'token_endpoint':'%s/token','jwks_uri':'%s/keys'}",
                                  more, issuer, issuer, issuer, issuer)));
}

static void configure(const char *more)
{
    site_restart_with(text("%s'url':'https://judge.test','oidc-issuer':'%s'", more, issuer));
    assert_non_null(site.url);
}

static int setup(void **state)
{
    folder_setup(state);
    issuer = provider_start();
    describe_provider("");
    publish(key);
    configure("");
    return 0;
}

static struct reply post(const char *path, const char *cookie, const char *json)
{
    return call_with(
        (struct call){"POST", path, .headers = {JSON, cookie}, .body = requoted(json)});
}

static struct errand begin(void)
{
    struct reply reply = post("/sso", NULL, "{}");
    assert_int_equal(reply.status, 200);
    const char *url = at(reply, "url");
    return (struct errand){
        url,
        text("Cookie: warpjudge_sign_in=%s", secret_after(reply.headers, "warpjudge_sign_in=")),
        secret_after(url, "state="), secret_after(url, "nonce=")};
}

// The members of `claims` end with a comma, and come first, so that they count.
static const char *payload(struct errand attempt, const char *claims)
{
    return requoted(text("{%s'iss':'%s','aud':'judge','sub':'1','nonce':'%s','iat':%lld,'exp':%lld,"
                         "'preferred_username':'ada'}",
                         claims, issuer, attempt.nonce, (long long)NOW_S, (long long)NOW_S + 300));
}

static const char *sign(const cjose_jwk_t *signer, const char *algorithm, const char *content)
{
    cjose_header_t *header = cjose_header_new(NULL);
    cjose_header_set(header, "alg", algorithm, NULL);
    cjose_jws_t *jws =
        cjose_jws_sign(signer, header, (const uint8_t *)content, strlen(content), NULL);
    const char *compact = NULL;
    assert_true(cjose_jws_export(jws, &compact, NULL));
    compact = text("%s", compact);
    cjose_jws_release(jws);
    cjose_header_release(header);
    return compact;
}

static const char *base64(const void *data, size_t bytes)
{
    char *spelt = keep(memory_new(2 * bytes + 4, 1), free);
    return sodium_bin2base64(spelt, 2 * bytes + 4, data, bytes,
                             sodium_base64_VARIANT_URLSAFE_NO_PADDING);
}

static struct reply finish(struct errand attempt, const char *token, const char *more)
{
    provider_answer("/token", 200,
                    text("{\"id_token\":\"%s\",\"access_token\":\"access\"}", token));
    return post("/sso/session", attempt.cookie,
                text("{%s'code':'a code','state':'%s'}", more, attempt.state));
}

static struct reply arrive_with(const char *claims, const char *link)
{
    struct errand attempt = begin();
    return finish(attempt, sign(key, "RS256", payload(attempt, claims)),
                  text("'link':'%s',", link));
}

static struct reply arrive(const char *claims)
{
    return arrive_with(claims, "");
}

static const char *cookie_of(struct reply session)
{
    return text("Cookie: warpjudge_session=%s",
                secret_after(session.headers, "warpjudge_session="));
}

static struct reply browse(struct reply session, const char *method, const char *path)
{
    return call_with((struct call){
        method, path, .body = "{}",
        .headers = {cookie_of(session), text("X-CSRF-Token: %s", at(session, "csrf"))}});
}

static const char *token_of(struct reply session)
{
    return text("Authorization: Bearer %s", at(browse(session, "POST", "/tokens"), "token"));
}

static void code_is_redeemed_with_its_verifier(NO_STATE)
{
    struct errand attempt = begin();
    struct reply session = finish(attempt, sign(key, "RS256", payload(attempt, "")), "");
    assert_at(session, "user.name", "ada");
    assert_at(session, "user.role", "member");
    assert_contains(session.headers, "HttpOnly; SameSite=Lax; Secure");
    const char *request = provider_heard("/token");
    const char *verifier = secret_after(request, "code_verifier=");
    unsigned char digest[crypto_hash_sha256_BYTES];
    crypto_hash_sha256(digest, (const unsigned char *)verifier, strlen(verifier));
    assert_string_equal(secret_after(attempt.url, "code_challenge="),
                        base64(digest, sizeof digest));
    assert_null(strstr(attempt.url, verifier));
    assert_contains(attempt.url, "redirect_uri=https%3A%2F%2Fjudge.test%2Fsign-in&");
    assert_contains(request, "code=a%20code&");
    assert_contains(request, "Basic anVkZ2U6cyUzQWNyZXQ="); // judge:s%3Acret

    describe_provider("'token_endpoint_auth_methods_supported':['client_secret_post'],");
    configure("");
    assert_at(arrive(""), "user.name", "ada");
    assert_contains(provider_heard("/token"), "&client_secret=s%3Acret");
}

static void only_issuer_and_subject_name_an_account(NO_STATE)
{
    sign_up("ada");
    const char *address = "'email':'ada@example.org','email_verified':true,";
    assert_at(arrive(address), "user.name", "ada-2");
    assert_at(arrive(text("%s'sub':'2',", address)), "user.name", "ada-3");
    struct reply renamed =
        arrive("'preferred_username':'eve','name':'Ada King','email':'new@example.org',");
    assert_at(renamed, "user.name", "ada-2");
    struct reply contact = get(cookie_of(renamed), "/account/contact");
    assert_at(contact, "full_name", "Ada King");
    assert_at(contact, "email", "new@example.org");
    assert_at(contact, "email_confirmed", "false");
    assert_at(arrive("'sub':'3','preferred_username':'张伟',"), "user.name", "user");
    assert_at(arrive("'sub':'4','preferred_username':'..<b> x@y',"), "user.name", "b.x");
    assert_refused(call(NULL, "POST", "/tokens", "{'name':'ada-2','password':''}"), 401, "wrong");
}

static void wrong_claims_are_refused(NO_STATE)
{
    const char *root = sign_up_admin();
    const char *const cases[][2] = {
        {text("'iss':'%s/',", issuer), "another issuer"},
        {"'aud':'other',", "another audience"},
        {"'aud':['judge','other'],'azp':'judge',", "another audience"},
        {"'aud':[],", "another audience"},
        {"'azp':'other',", "another audience"},
        {"'nonce':'other',", "nonce"},
        {"'nonce':null,", "nonce"},
        {text("'exp':%lld,", (long long)NOW_S - 60), "expired"},
        {"'exp':'9999999999',", "expired"},
        {"'iat':null,", "time of issue"},
        {text("'iat':%lld,", (long long)NOW_S + 61), "not valid yet"},
        {text("'nbf':%lld,", (long long)NOW_S + 61), "not valid yet"},
        {"'sub':'',", "subject"},
        {"'sub':1,", "subject"},
    };
    for (size_t i = 0; i < ARRAY_COUNT(cases); i++) {
        assert_refused(arrive(cases[i][0]), 403, cases[i][1]);
    }
    assert_at(get(root, "/admin/users"), "total", "1");
    assert_at(arrive("'aud':['judge'],'azp':'judge',"), "user.name", "ada");
}

static void wrong_signatures_are_refused(NO_STATE)
{
    struct errand attempt = begin();
    const char *claims = payload(attempt, "");
    const char *spelt = base64(claims, strlen(claims));
    const char *none = "{\"alg\":\"none\"}";
    const char *real = sign(key, "RS256", payload(attempt, "'sub':'2',"));
    const char *public = keep(cjose_jwk_to_json(key, false, NULL), free);
    cjose_jwk_t *shared = cjose_jwk_create_oct_spec((const uint8_t *)public, strlen(public), NULL);
    const char *const cases[][2] = {
        {sign(other_key, "ES256", claims), "signature is not"},
        {text("%.*s.%s%s", (int)strcspn(real, "."), real, spelt, strrchr(real, '.')),
         "signature is not"},
        {text("%.*s", (int)(strrchr(real, '.') + 1 - real), real), "signature is not"},
        {text("%s.%s.", base64(none, strlen(none)), spelt), "no RSA or ECDSA"},
        {sign(shared, "HS256", claims), "no RSA or ECDSA"},
        {text("%.*s.A=A", (int)(strrchr(real, '.') - real), real), "signature is not"},
        {"a.b.c.d.e", "malformed"},
        {"", "malformed"},
    };
    cjose_jwk_release(shared);
    for (size_t i = 0; i < ARRAY_COUNT(cases); i++) {
        assert_refused(finish(attempt, cases[i][0], ""), 403, cases[i][1]);
    }
}

static void short_key_is_not_trusted(NO_STATE)
{
    cjose_jwk_t *weak = cjose_jwk_create_RSA_random(1024, NULL, 0, NULL);
    struct errand attempt = begin();
    const char *token = sign(weak, "RS256", payload(attempt, ""));
    publish(weak);
    cjose_jwk_release(weak);
    assert_refused(finish(attempt, token, ""), 403, "signature is not");
}

static void rotated_key_is_fetched_and_replaces_the_old(NO_STATE)
{
    assert_at(arrive(""), "user.name", "ada");
    publish(other_key);
    struct errand attempt = begin();
    assert_at(finish(attempt, sign(other_key, "ES256", payload(attempt, "")), ""), "user.name",
              "ada");
    assert_refused(arrive(""), 403, "signature");
}

static void sign_in_ends_once_and_in_its_own_browser(NO_STATE)
{
    struct errand attempt = begin();
    const char *token = sign(key, "RS256", payload(attempt, ""));
    struct errand stranger = attempt;
    stranger.cookie = NULL;
    assert_refused(finish(stranger, token, ""), 403, "this browser");
    stranger.cookie = begin().cookie;
    assert_refused(finish(stranger, token, ""), 403, "this browser");
    assert_refused(finish(attempt, token, "'iss':'https://other.test',"), 403, "another issuer");
    assert_refused(call_with((struct call){"POST", "/sso/session",
                                           .headers = {attempt.cookie, "Content-Type: text/plain"},
                                           .body = "{}"}),
                   400, "Content-Type");
    assert_string_equal(provider_heard("/token"), "");

    assert_int_equal(finish(attempt, token, "").status, 201);
    assert_refused(finish(attempt, token, ""), 403, "has been used");
    attempt = begin();
    assert_refused(finish(attempt, token, ""), 403, "nonce");
    provider_answer("/token", 400, "{\"error\":\"invalid_grant\"}");
    assert_refused(
        post("/sso/session", attempt.cookie, text("{'code':'a','state':'%s'}", attempt.state)), 403,
        "used or expired");
    site_set_clock(15 * MINUTE_MS);
    assert_refused(finish(attempt, token, ""), 403, "too long");
}

static void broken_provider_signs_nobody_in_or_out(NO_STATE)
{
    const char *const cases[][2] = {{"'issuer':'https://other.test',", "not oidc-issuer"},
                                    {"'token_endpoint':'ftp://127.0.0.1/',", "not https"},
                                    {"nonsense", "no JSON object"}};
    for (size_t i = 0; i < ARRAY_COUNT(cases); i++) {
        describe_provider(cases[i][0]);
        assert_refused(post("/sso", NULL, "{}"), 503, cases[i][1]);
    }
    describe_provider("");
    const char *ada = cookie_of(arrive(""));
    struct errand attempt = begin();
    provider_stop();
    assert_refused(finish(attempt, "", ""), 503, "cannot reach the provider");
    configure("");
    assert_refused(post("/sso", NULL, "{}"), 503, "cannot reach the provider");
    assert_at(get(ada, "/session"), "user.name", "ada");
}

// The teardown then stops the site, with the call still under way.
static void silent_provider_holds_up_nobody_else(NO_STATE)
{
    provider_ignore(DISCOVERY);
    AUTO_CLOSE int waiting = send_raw("POST " API "/sso HTTP/1.0\r\n" JSON "\r\n\r\n");
    provider_await(DISCOVERY);
    get(NULL, "/session");
    assert_int_equal(poll(&(struct pollfd){.fd = waiting, .events = POLLIN}, 1, 0), 0);
}

static void user_info_adds_only_to_its_own_subject(NO_STATE)
{
    describe_provider(text("'userinfo_endpoint':'%s/me',", issuer));
    configure("'oidc-admins':'ops',");
    assert_refused(arrive(""), 503, "UserInfo");
    provider_answer("/me", 200, requoted("{'sub':'2','groups':['ops']}"));
    assert_refused(arrive(""), 403, "another subject");
    provider_answer(
        "/me", 200,
        requoted("{'sub':'1','groups':'ops','email':'b@x.test','email_verified':true}"));
    struct reply session = arrive("'email':'a@x.test',");
    assert_contains(provider_heard("/me"), "Bearer access");
    assert_at(session, "user.role", "admin");
    assert_at(get(cookie_of(session), "/account/contact"), "email_confirmed", "false");
}

static void groups_give_and_take_roles(NO_STATE)
{
    configure("'oidc-admins':'site ops , root','oidc-organisers':'hiring','oidc-members':'staff',");
    const char *setup_code = site.setup_code;
    assert_refused(arrive_with("'groups':['staff'],", setup_code), 403, "oidc-admins");
    const char *root =
        token_of(arrive("'sub':'0','preferred_username':'root','groups':['site ops'],"));
    assert_refused(arrive_with("'groups':['root'],", setup_code), 403, "used");
    assert_at(arrive("'groups':['staff','hiring'],"), "user.role", "organiser");
    assert_at(arrive("'groups':['staff','site','ROOT'],"), "user.role", "member");
    assert_contains(get(root, "/admin/audit").body, "the provider");
    expect(204, root, "PATCH", "/admin/users/ada", "{'role':'reviewer'}");
    const char *ada = token_of(arrive("'groups':['staff'],"));
    assert_refused(arrive("'_claim_names':{'groups':'src1'},"), 403, "too many");
    assert_at(get(ada, "/session"), "user.role", "reviewer");
    assert_refused(arrive("'groups':['alumni'],"), 403, "none of the groups");
    expect(401, ada, "GET", "/session", NULL);
    expect(204, root, "PATCH", "/admin/users/ada", "{'disabled':true}");
    assert_refused(arrive("'groups':['root'],"), 403, "disabled");
    assert_refused(arrive("'sub':'0','groups':['staff'],"), 403, "last admin");
    expect(401, root, "GET", "/session", NULL);
}

static void sessions_and_tokens_from_the_provider_end(NO_STATE)
{
    struct reply session = arrive("'email':'gone@example.org',");
    const char *token = token_of(session);
    assert_refused(call(token, "DELETE", "/account", "{}"), 403, "sign out and in");
    site_set_clock(10 * MINUTE_MS);
    assert_refused(browse(session, "DELETE", "/account"), 403, "sign out and in");
    site_set_clock(12 * HOUR_MS);
    assert_at(get(cookie_of(session), "/session"), "user", "absent");
    get(token, "/tokens");
    site_set_clock(30 * DAY_MS);
    expect(401, token, "GET", "/tokens", NULL);
    site_set_clock(0);
    assert_int_equal(browse(session, "DELETE", "/account").status, 204);
    assert_at(get(cookie_of(arrive("")), "/account/contact"), "email", "absent");
}

static void reset_link_moves_an_account_to_the_provider(NO_STATE)
{
    const char *bob = sign_up("bob");
    const char *cy = sign_up("cy");
    expect(403, bob, "POST", "/account/reset-link", "{'password':'not the one'}");
    const char *code =
        at(expect(201, bob, "POST", "/account/reset-link", credentials("bob")), "code");
    assert_at(arrive_with("", code), "user.name", "bob");
    assert_at(arrive(""), "user.name", "bob");
    assert_refused(arrive_with("'sub':'2',", code), 403, "used");
    expect(401, bob, "GET", "/tokens", NULL);
    expect(401, NULL, "POST", "/tokens", credentials("bob"));
    code = at(expect(201, cy, "POST", "/account/reset-link", credentials("cy")), "code");
    assert_refused(arrive_with("", code), 409, "bob already");
}

static void passwords_can_be_turned_off(NO_STATE)
{
    const char *root = sign_up_admin();
    const char *code = at(expect(201, root, "POST", "/admin/users/root/reset-link", NULL), "code");
    configure("'no-passwords':true,");
    const char *const paths[] = {"/session", "/tokens", "/users", "/password-resets",
                                 "/password-resets/mail"};
    for (size_t i = 0; i < ARRAY_COUNT(paths); i++) {
        assert_refused(post(paths[i], NULL,
                            text("{'name':'root','password':'" PASSWORD "','code':'%s'}", code)),
                       403, "takes no passwords");
    }
    assert_at(arrive_with("", code), "user.role", "admin");
}

static void private_site_admits_by_invitation_or_group(NO_STATE)
{
    configure("'private':true,'oidc-reviewers':'hiring',");
    assert_refused(arrive(""), 403, "invitation");
    assert_refused(call(NULL, "POST", "/users", credentials("eve")), 403, "invitation");
    const char *root =
        token_of(arrive_with("'sub':'0','preferred_username':'root',", site.setup_code));
    assert_refused(call(root, "PUT", "/admin/settings", "{'sign_up':'open'}"), 409, "private");
    const char *code = at(expect(201, root, "POST", "/admin/invitations", NULL), "code");
    assert_at(arrive_with("", code), "user.role", "member");
    assert_refused(arrive_with("'sub':'2',", code), 403, "used");
    assert_at(arrive("'sub':'2','groups':['hiring'],"), "user.role", "reviewer");
}

static void private_site_shows_outsiders_nothing(NO_STATE)
{
    const char *practice = solve(ADA, "'time_us':1");
    make_screen("'warm_up':'sum'");
    const char *cleo = invite(1, "Cleo");
    site_restart_with("'private':true");
    for (const struct route *route = routes; route->path; route++) {
        const char *path = route->path + strlen(API);
        if (strcmp(route->method, "GET") == 0 && text_starts_with(route->path, API) &&
            strcmp(path, "/session") != 0) {
            const char *hole = strchr(path, '{');
            path = hole ? text("%.*s1%s", (int)(hole - path), path, strchr(path, '}') + 1) : path;
            expect(401, NULL, "GET", path, NULL);
            long status = call(cleo, "GET", path, NULL).status;
            bool is_theirs = strcmp(path, "/candidate") == 0 || strcmp(path, "/submissions") == 0;
            assert_true(is_theirs || status == 403 || status == 404);
        }
    }
    assert_at(get(NULL, "/session"), "site.judges", "[]");
    assert_refused(call_with((struct call){"GET", "/metrics", .at_root = true}), 403,
                   "metrics-token");
    get(BOB, practice);
    expect(404, cleo, "GET", practice, NULL);
    expect(403, cleo, "GET", "/problems/vector-add", NULL);
    get(cleo, "/problems/sum");
    expect(404, cleo, "GET", "/problems/" SECRET, NULL);
    expect(200, cleo, "POST", "/candidate/start", NULL);
    get(cleo, "/problems/" SECRET);
    await(cleo, submit_with(cleo, "'problem':'" SECRET "'", "mine"));
}

static void unsafe_settings_stop_the_start(NO_STATE)
{
    const char *const cases[][2] = {
        {"'no-passwords':true", "needs oidc-issuer"},
        {"'oidc-issuer':'http://login.test','url':'https://judge.test'", "https URL"},
        {"'oidc-issuer':'https://login.test','url':'http://judge.test'", "needs url"},
        {"'url':'https://judge.test/path'", "no path"},
        {"'smtp':'smtp://me:hunter2@127.0.0.1','url':'https://judge.test'", "no user or password"},
        {"'smtp':'smtp://127.0.0.1'", "needs url"},
    };
    for (size_t i = 0; i < ARRAY_COUNT(cases); i++) {
        site_restart_with(cases[i][0]);
        assert_contains(site.said, cases[i][1]);
        assert_int_not_equal(site_await_exit(), 0);
    }
}

#define SSO_TEST(test) cmocka_unit_test_setup_teardown(test, setup, peers_teardown)

int main(void)
{
    key = cjose_jwk_create_RSA_random(2048, NULL, 0, NULL);
    other_key = cjose_jwk_create_EC_random(CJOSE_JWK_EC_P_256, NULL);
    const struct CMUnitTest tests[] = {
        SSO_TEST(code_is_redeemed_with_its_verifier),
        SSO_TEST(only_issuer_and_subject_name_an_account),
        SSO_TEST(wrong_claims_are_refused),
        SSO_TEST(wrong_signatures_are_refused),
        SSO_TEST(short_key_is_not_trusted),
        SSO_TEST(rotated_key_is_fetched_and_replaces_the_old),
        SSO_TEST(sign_in_ends_once_and_in_its_own_browser),
        SSO_TEST(broken_provider_signs_nobody_in_or_out),
        SSO_TEST(silent_provider_holds_up_nobody_else),
        SSO_TEST(user_info_adds_only_to_its_own_subject),
        SSO_TEST(groups_give_and_take_roles),
        SSO_TEST(sessions_and_tokens_from_the_provider_end),
        SSO_TEST(reset_link_moves_an_account_to_the_provider),
        SSO_TEST(passwords_can_be_turned_off),
        SSO_TEST(private_site_admits_by_invitation_or_group),
        EVENT_TEST(private_site_shows_outsiders_nothing),
        FOLDER_TEST(unsafe_settings_stop_the_start),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    cjose_jwk_release(key);
    cjose_jwk_release(other_key);
    return failed;
}
