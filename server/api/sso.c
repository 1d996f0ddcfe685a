// Signing in through the OpenID Connect provider.
//
// A sign-in that has begun is only a cookie, which holds its expiry and a secret. The state, the
// nonce and the PKCE verifier all derive from that, so only the browser that began it can end it.
// Like a password's, each handler pauses while a thread works, and then runs again.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/memory.h"
#include "db/identities.h"
#include "db/reserve.h"
#include "server/accounts/secret.h"
#include "server/api/entrants.h"
#include "server/api/handlers.h"
#include "server/api/sessions.h"
#include "server/http/pool.h"
#include "server/outbound/oidc.h"
#include "server/site/sso_accounts.h"

#define ATTEMPT_COOKIE "warpjudge_sign_in"
#define ATTEMPT_LIFE_MS (15 * MINUTE_MS)
#define CODE_MAX_BYTES (8 * KIB)
#define MAX_TASKS 256

static const struct rate provider_calls = {"sign-ins from your address", 2000, HOUR_MS};

struct provider_task {
    struct pool_task task;
    struct http_exchange *exchange;
    struct oidc *oidc;
    char *cookie;
    char *code; // NULL where the sign-in begins
    bool ok;
    struct error err;
    char *url;
    cJSON *claims;
};

static struct secret state_of(const char *cookie)
{
    return secret_derive("warpjudge oidc state", cookie);
}

static struct secret nonce_of(const char *cookie)
{
    return secret_derive("warpjudge oidc nonce", cookie);
}

static void perform(struct pool_task *pool_task)
{
    struct provider_task *task = (struct provider_task *)pool_task;
    struct secret state = state_of(task->cookie);
    struct secret nonce = nonce_of(task->cookie);
    struct secret verifier = secret_derive("warpjudge oidc verifier", task->cookie);
    struct oidc_attempt attempt = {state.text, nonce.text, verifier.text};
    task->ok = task->code ? oidc_redeem(task->oidc, &attempt, task->code, &task->claims, &task->err)
                          : oidc_authorisation_url(task->oidc, &attempt, &task->url, &task->err);
}

static void resume(struct pool_task *task)
{
    http_resume(((struct provider_task *)task)->exchange);
}

static void release(void *attachment)
{
    AUTO_FREE struct provider_task *task = attachment;
    free(task->cookie);
    free(task->code);
    free(task->url);
    cJSON_Delete(task->claims);
}

// Is false: with an error, or with the request paused.
static bool start_task(struct request *request, const char *cookie, const char *code,
                       struct error *err)
{
    struct site *site = request->site;
    AUTO_FREE char *address = http_client_address(request->exchange);
    if (!request_spend(request, &provider_calls, address, err)) {
        return false;
    }
    if (pool_task_count(site->provider_pool) >= MAX_TASKS) {
        return error_set(err, ERROR_TOO_MANY, "too many people are signing in at once: try again");
    }
    struct provider_task *task = memory_new(1, sizeof *task);
    *task = (struct provider_task){.task = {.perform = perform, .on_done = resume},
                                   .exchange = request->exchange,
                                   .oidc = site->oidc,
                                   .cookie = string_copy(cookie),
                                   .code = code ? string_copy(code) : NULL};
    request->exchange->attachment = task;
    request->exchange->release = release;
    pool_add(site->provider_pool, &task->task);
    http_pause(request->exchange);
    request->paused = true;
    return false;
}

static bool check_outcome(const struct provider_task *task, struct error *err)
{
    if (!task->ok) {
        log_warning("a sign-in failed: %s", task->err.message);
        *err = task->err;
    }
    return task->ok;
}

static bool check_possible(const struct request *request, struct error *err)
{
    return (request->site->oidc ||
            error_set(err, ERROR_CONFLICT, "this site has no OpenID Connect provider")) &&
           session_check_type(request, err);
}

bool sso_begin(struct request *request, struct error *err)
{
    const struct provider_task *task = request->exchange->attachment;
    if (!task) {
        AUTO_FREE char *cookie = string_format(
            "%" PRId64 ".%s", (int64_t)(request->now_ms + ATTEMPT_LIFE_MS), secret_new().text);
        return check_possible(request, err) && start_task(request, cookie, NULL, err);
    }
    if (!check_outcome(task, err)) {
        return false;
    }
    session_set_cookie(request, ATTEMPT_COOKIE, task->cookie, ATTEMPT_LIFE_MS);
    json_add_text(request->reply, "url", task->url);
    return true;
}

static bool check_attempt(const struct request *request, const char *cookie, struct error *err)
{
    struct secret state = state_of(cookie);
    if (!*cookie || !secret_equals(&state, json_string_or(request->body, "state", NULL))) {
        return error_set(err, ERROR_FORBIDDEN,
                         "this sign-in is not the last that this browser began: sign in again");
    }
    int64_t expires_ms = strtoll(cookie, NULL, 10);
    if (expires_ms <= request->now_ms || expires_ms > request->now_ms + ATTEMPT_LIFE_MS) {
        return error_set(err, ERROR_FORBIDDEN, "this sign-in took too long: sign in again");
    }
    const char *issuer = request->site->settings->oidc.issuer;
    return strcmp(json_string_or(request->body, "iss", issuer), issuer) == 0 ||
           error_set(err, ERROR_FORBIDDEN, "the code is from another issuer");
}

bool sso_finish(struct request *request, struct error *err)
{
    const struct provider_task *task = request->exchange->attachment;
    const char *cookie = http_cookie(request->exchange, ATTEMPT_COOKIE);
    const char *code = NULL;
    const char *link = "";
    cookie = cookie ? cookie : "";
    if (!check_possible(request, err) ||
        !request_words(request, "code", CODE_MAX_BYTES, &code, err) ||
        !request_text(request, "link", KIB, &link, err) || !check_attempt(request, cookie, err)) {
        return false;
    }
    if (!task) {
        return start_task(request, cookie, code, err);
    }
    if (!check_outcome(task, err)) {
        return false;
    }
    // It may be an admin, who is needed to make room.
    reserve_release_part(request->db, FEW_ROWS_BYTES);
    return nonce_spend(request->db, nonce_of(cookie).text, request->now_ms,
                       request->now_ms + ATTEMPT_LIFE_MS, err) &&
           sso_account_enter(request, task->claims, link, err) &&
           reservations_take(request, &request->caller, err) && session_begin(request, err);
}
