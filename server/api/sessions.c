// Signing up, in and out.
#include "server/api/sessions.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "db/contacts.h"
#include "db/identities.h"
#include "db/links.h"
#include "db/reserve.h"
#include "server/accounts/secret.h"
#include "server/api/entrants.h"
#include "server/api/handlers.h"
#include "server/site/passwords.h"

#define SESSION_LIFE_MS (30 * DAY_MS)
// The provider is asked about a person only when they sign in, so these must end.
#define SSO_SESSION_LIFE_MS (12 * HOUR_MS)
#define SSO_TOKEN_LIFE_MS (30 * DAY_MS)
#define JUST_SIGNED_IN_MS (10 * MINUTE_MS)
#define LABEL_MAX_BYTES 64
#define LETTERS_AND_DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

static const struct rate new_tokens = {"new tokens and sessions", 200, HOUR_MS};

// `cookie` is NULL unless that is how the caller is known.
static bool describe_session(struct request *request, const char *cookie, struct error *err)
{
    bool invite_only = false;
    bool have_admin = false;
    if (!request_needs_invitation(request, &invite_only, err) ||
        !users_have_admin(request->db, &have_admin, err)) {
        return false;
    }
    if (request->caller.id) {
        cJSON_AddItemToObject(request->reply, "user", user_json(&request->caller));
    }
    if (cookie) {
        cJSON_AddStringToObject(request->reply, "csrf", secret_csrf(cookie).text);
    }
    cJSON *site = cJSON_AddObjectToObject(request->reply, "site");
    cJSON_AddStringToObject(site, "version", WARPJUDGE_VERSION);
    cJSON_AddStringToObject(site, "sign_up", invite_only ? "invite" : "open");
    cJSON_AddBoolToObject(site, "needs_admin", !have_admin);
    cJSON_AddNumberToObject(site, "max_source_bytes", SOURCE_MAX_BYTES);
    const struct server_settings *settings = request->site->settings;
    cJSON_AddBoolToObject(site, "passwords", !settings->without_passwords);
    cJSON_AddBoolToObject(site, "private", settings->is_private);
    cJSON_AddBoolToObject(site, "mail", request->site->mailer != NULL);
    if (request->site->oidc) {
        json_add_text(site, "sso", settings->oidc.label);
    }
    cJSON_AddItemToObject(site, "languages",
                          languages_to_json(dispatch_languages(&request->site->dispatch, NULL)));
    if (settings->is_private && !request->caller.id) {
        cJSON_AddArrayToObject(site, "judges");
        return true;
    }
    dispatch_describe(&request->site->dispatch,
                      request->caller.role == ROLE_ADMIN ? AUDIENCE_ADMIN : AUDIENCE_ANYONE, site);
    return true;
}

bool session_get(struct request *request, struct error *err)
{
    bool by_cookie = request->token.kind == TOKEN_SESSION;
    return describe_session(request,
                            by_cookie ? http_cookie(request->exchange, SESSION_COOKIE) : NULL, err);
}

// Makes the person whose name and password are in the body the caller.
static bool sign_in(struct request *request, struct error *err)
{
    const char *name = NULL;
    return json_get_string(request->body, "name", &name, err) &&
           user_by_name(request->db, name, &request->caller, err) &&
           password_check(request, &request->caller, NULL, ERROR_UNAUTHENTICATED, err) &&
           (!request->caller.disabled ||
            error_set(err, ERROR_FORBIDDEN, "an admin has disabled this account"));
}

static bool issue(struct request *request, struct token *token, const char *text, const char *label,
                  struct error *err)
{
    bool has_identity = false;
    if (!identity_exists(request->db, request->caller.id, &has_identity, err)) {
        return false;
    }
    if (token->kind == TOKEN_SESSION) {
        token->expires_ms =
            request->now_ms + (has_identity ? SSO_SESSION_LIFE_MS : SESSION_LIFE_MS);
    } else if (has_identity) {
        token->expires_ms = request->now_ms + SSO_TOKEN_LIFE_MS;
    }
    token->user_id = request->caller.id;
    if (request->caller.role == ROLE_ADMIN) {
        reserve_release_part(request->db, FEW_ROWS_BYTES);
    }
    return request_spend(request, &new_tokens, request->caller.name, err) &&
           token_insert(request->db, token, secret_hash(text).text, label, request->now_ms, err);
}

void session_set_cookie(struct request *request, const char *name, const char *value,
                        long long life_ms)
{
    const char *scheme = http_header(request->exchange, "X-Forwarded-Proto");
    const char *url = request->site->settings->url;
    bool secure =
        (scheme && strcmp(scheme, "https") == 0) || (url && text_starts_with(url, "https:"));
    AUTO_FREE char *cookie = string_format("%s=%s; Path=/; Max-Age=%lld; HttpOnly; SameSite=Lax%s",
                                           name, value, life_ms / 1000, secure ? "; Secure" : "");
    http_set_header(request->exchange, "Set-Cookie", cookie);
}

bool session_check_type(const struct request *request, struct error *err)
{
    return http_has_type(request->exchange, "application/json") ||
           error_set(err, ERROR_INVALID, "the Content-Type must be application/json");
}

bool session_begin(struct request *request, struct error *err)
{
    struct secret cookie = secret_new();
    struct token token = {.kind = TOKEN_SESSION};
    if (!issue(request, &token, cookie.text, "", err)) {
        return false;
    }
    session_set_cookie(request, SESSION_COOKIE, cookie.text, token.expires_ms - request->now_ms);
    return describe_session(request, cookie.text, err);
}

bool session_create(struct request *request, struct error *err)
{
    return session_check_type(request, err) && sign_in(request, err) && session_begin(request, err);
}

bool session_prove_owner(struct request *request, struct error *err)
{
    if (password_is_usable(request, &request->caller)) {
        return password_check(request, &request->caller, NULL, ERROR_FORBIDDEN, err);
    }
    bool has_identity = false;
    if (!identity_exists(request->db, request->caller.id, &has_identity, err)) {
        return false;
    }
    int64_t age_ms = request->now_ms - (request->token.expires_ms - SSO_SESSION_LIFE_MS);
    return (has_identity && request->token.kind == TOKEN_SESSION && age_ms < JUST_SIGNED_IN_MS) ||
           error_set(err, ERROR_FORBIDDEN,
                     "you have no password to show that it is you, so sign out and in again in a "
                     "browser, and do this within ten minutes");
}

bool session_delete(struct request *request, struct error *err)
{
    reserve_release_part(request->db, FEW_ROWS_BYTES);
    if (!token_delete(request->db, request->caller.id, request->token.id, err)) {
        return false;
    }
    session_set_cookie(request, SESSION_COOKIE, "", 0);
    return true;
}

// A token cannot make another, or revoking a stolen one would not be enough.
bool token_create(struct request *request, struct error *err)
{
    bool by_cookie = request->token.kind == TOKEN_SESSION && !json_member(request->body, "name");
    const char *label = "";
    AUTO_FREE char *text = string_format("wj_%s", secret_new().text);
    struct token token = {.kind = TOKEN_API};
    if (!request_text(request, "label", LABEL_MAX_BYTES, &label, err) ||
        (!by_cookie && !sign_in(request, err)) || !issue(request, &token, text, label, err)) {
        return false;
    }
    cJSON_AddStringToObject(request->reply, "token", text);
    cJSON_AddNumberToObject(request->reply, "id", (double)token.id);
    cJSON_AddStringToObject(request->reply, "label", label);
    cJSON_AddNumberToObject(request->reply, "created_ms", (double)request->now_ms);
    if (token.expires_ms) {
        json_add_integer(request->reply, "expires_ms", token.expires_ms);
    }
    return true;
}

// Names stand in addresses and on boards, where look-alike letters would let one pass for another.
static bool choose_name(struct request *request, struct user *user, struct error *err)
{
    const char *name = NULL;
    if (!json_get_string(request->body, "name", &name, err)) {
        return false;
    }
    size_t length = strspn(name, LETTERS_AND_DIGITS "._-");
    if (name[length] || length < 2 || length > USER_NAME_MAX_BYTES ||
        !strchr(LETTERS_AND_DIGITS, name[0])) {
        return error_set(err, ERROR_INVALID,
                         "a name has 2 to %d ASCII letters, digits, dots, dashes and underscores, "
                         "and starts with a letter or digit",
                         USER_NAME_MAX_BYTES);
    }
    snprintf(user->name, sizeof user->name, "%s", name);
    struct user holder;
    return user_by_name(request->db, name, &holder, err) &&
           (!holder.id || error_set(err, ERROR_CONFLICT, "the name %s is taken", name));
}

static bool choose_role(struct request *request, const char *invite, struct user *user,
                        struct error *err)
{
    if (!*invite) {
        bool invite_only = false;
        return request_needs_invitation(request, &invite_only, err) &&
               (!invite_only ||
                error_set(err, ERROR_FORBIDDEN, "signing up here takes an admin's invitation"));
    }
    struct link link;
    if (!link_find(request->db, secret_hash(invite).text, request->now_ms, &link, err)) {
        return false;
    }
    user->role = link.purpose == LINK_SETUP ? ROLE_ADMIN : ROLE_MEMBER;
    return link.purpose == LINK_SETUP || link.purpose == LINK_INVITE ||
           error_set(err, ERROR_FORBIDDEN, "the invitation is unknown, used or expired");
}

bool user_create(struct request *request, struct error *err)
{
    struct user user = {.created_ms = request->now_ms};
    const char *password = NULL;
    const char *invite = "";
    AUTO_ROLLBACK struct txn txn = {0};
    bool ok = passwords_check_on(request, err) &&
              request_text(request, "invite", KIB, &invite, err) &&
              choose_role(request, invite, &user, err) && choose_name(request, &user, err) &&
              json_get_string(request->body, "password", &password, err) &&
              password_set(request, &user, password, err);
    if (ok && user.role == ROLE_ADMIN) {
        reserve_release_part(request->db, FEW_ROWS_BYTES);
    }
    ok = ok && txn_begin(request->db, &txn, err) && user_insert(request->db, &user, err) &&
         contact_take_from_link(request->db, user.id, secret_hash(invite).text, err) &&
         reservations_take(request, &user, err) &&
         link_use(request->db, secret_hash(invite).text, err) && txn_commit(&txn, err);
    request_reply(request, user_json(&user));
    return ok;
}
