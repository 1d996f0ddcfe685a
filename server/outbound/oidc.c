#include "server/outbound/oidc.h"

#include <pthread.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/clock.h"
#include "base/memory.h"
#include "server/outbound/id_token.h"
#include "server/outbound/transfer.h"

#define CALL_LIMIT_S 5
#define ANSWER_MAX_BYTES MIB
// So a key that the provider withdraws is trusted no longer than this.
#define CACHE_MS MINUTE_MS

struct document {
    cJSON *json;
    int64_t stale_ms; // monotonic
};

struct oidc {
    const struct server_settings *site;
    const struct oidc_settings *settings;
    atomic_bool stopping;
    pthread_mutex_t lock; // over the documents
    struct document metadata;
    struct document keys;
};

struct call {
    const char *what; // "token endpoint"
    const char *url;
    const char *form;   // or NULL for a GET
    const char *bearer; // or NULL
    bool as_client;     // sends the client's secret as HTTP Basic
};

struct oidc *oidc_new(const struct server_settings *settings)
{
    struct oidc *oidc = memory_new(1, sizeof *oidc);
    oidc->site = settings;
    oidc->settings = &settings->oidc;
    pthread_mutex_init(&oidc->lock, NULL);
    return oidc;
}

void oidc_interrupt(struct oidc *oidc)
{
    atomic_store(&oidc->stopping, true);
}

void oidc_free(struct oidc **oidc)
{
    if (*oidc) {
        cJSON_Delete((*oidc)->metadata.json);
        cJSON_Delete((*oidc)->keys.json);
        pthread_mutex_destroy(&(*oidc)->lock);
        free(TAKE(*oidc));
    }
}

static char *escape(const char *text)
{
    char *escaped = curl_easy_escape(NULL, text, 0);
    BUG_UNLESS(escaped);
    char *copy = string_copy(escaped);
    curl_free(escaped);
    return copy;
}

static void add_field(struct buffer *form, const char *name, const char *value)
{
    AUTO_FREE char *escaped = escape(value);
    buffer_printf(form, "%s%s=%s", form->bytes ? "&" : "", name, escaped);
}

static void add_client(const struct oidc *oidc, struct buffer *form)
{
    AUTO_FREE char *back = string_format("%s" OIDC_RETURN_PATH, oidc->site->url);
    add_field(form, "client_id", oidc->settings->client_id);
    add_field(form, "redirect_uri", back);
}

static size_t take_piece(char *data, size_t size, size_t count, void *answer)
{
    buffer_append(answer, data, size * count);
    return ((struct buffer *)answer)->overflowed ? 0 : size * count;
}

static void authenticate(const struct oidc *oidc, const struct call *call, CURL *curl)
{
    if (call->bearer) {
        curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER, call->bearer);
    } else if (call->as_client) {
        // RFC 6749 has both encoded as in a form.
        AUTO_FREE char *id = escape(oidc->settings->client_id);
        AUTO_FREE char *secret = escape(oidc->settings->client_secret);
        curl_easy_setopt(curl, CURLOPT_USERNAME, id);
        curl_easy_setopt(curl, CURLOPT_PASSWORD, secret);
    }
}

static bool refuse_answer(const struct call *call, long status, const cJSON *answer,
                          struct error *err)
{
    const char *code = json_string_or(answer, "error", "");
    if (strcmp(code, "invalid_grant") == 0) {
        return error_set(err, ERROR_FORBIDDEN,
                         "the provider says that the code is used or expired: sign in again");
    }
    if (strcmp(code, "invalid_client") == 0) {
        return error_set(err, ERROR_BUSY,
                         "the provider does not accept the site's oidc-client-id and "
                         "oidc-client-secret");
    }
    return error_set(err, ERROR_BUSY, "the provider's %s answered with status %ld%s", call->what,
                     status, status == 200 ? ", but with no JSON object" : "");
}

static bool fetch(struct oidc *oidc, const struct call *call, cJSON **json, struct error *err)
{
    AUTO_TRANSFER struct transfer transfer;
    AUTO_BUFFER struct buffer text = {.limit_bytes = ANSWER_MAX_BYTES};
    transfer_begin(&transfer, call->url, oidc->settings->ca_file, CALL_LIMIT_S, &oidc->stopping);
    curl_easy_setopt(transfer.curl, CURLOPT_USERAGENT, "warpjudge");
    curl_easy_setopt(transfer.curl, CURLOPT_WRITEFUNCTION, take_piece);
    curl_easy_setopt(transfer.curl, CURLOPT_WRITEDATA, &text);
    if (call->form) {
        curl_easy_setopt(transfer.curl, CURLOPT_POSTFIELDS, call->form);
    }
    authenticate(oidc, call, transfer.curl);
    if (!transfer_perform(&transfer, err)) {
        return error_prefix(err, "cannot reach the provider's %s", call->what);
    }
    AUTO_JSON cJSON *answer = NULL;
    if (!json_parse(buffer_text(&text), text.bytes, &answer, err) || !cJSON_IsObject(answer) ||
        transfer_status(&transfer) != 200) {
        return refuse_answer(call, transfer_status(&transfer), answer, err);
    }
    *json = TAKE(answer);
    return true;
}

// A copy, or NULL where it is stale.
static cJSON *recall(struct oidc *oidc, const struct document *document)
{
    pthread_mutex_lock(&oidc->lock);
    cJSON *copy =
        clock_monotonic_ms() < document->stale_ms ? cJSON_Duplicate(document->json, true) : NULL;
    pthread_mutex_unlock(&oidc->lock);
    return copy;
}

static void remember(struct oidc *oidc, struct document *document, const cJSON *json)
{
    pthread_mutex_lock(&oidc->lock);
    cJSON_Delete(document->json);
    *document = (struct document){cJSON_Duplicate(json, true), clock_monotonic_ms() + CACHE_MS};
    pthread_mutex_unlock(&oidc->lock);
}

static bool check_endpoint(const struct oidc *oidc, const cJSON *metadata, const char *key,
                           struct error *err)
{
    const char *url = json_string_or(metadata, key, "");
    return url_has_scheme(url, "https") ||
           (url_has_scheme(url, "http") && url_is_loopback(url) &&
            url_is_loopback(oidc->settings->issuer)) ||
           error_set(err, ERROR_BUSY, "the provider's %s is missing, or is not https", key);
}

static bool discover(struct oidc *oidc, cJSON **metadata, struct error *err)
{
    *metadata = recall(oidc, &oidc->metadata);
    if (*metadata) {
        return true;
    }
    const char *issuer = oidc->settings->issuer;
    size_t length = strlen(issuer);
    AUTO_FREE char *url = string_format("%.*s/.well-known/openid-configuration",
                                        (int)length - (issuer[length - 1] == '/'), issuer);
    if (!fetch(oidc, &(struct call){.what = "discovery document", .url = url}, metadata, err)) {
        return false;
    }
    const char *claimed = json_string_or(*metadata, "issuer", "");
    if (strcmp(claimed, issuer) != 0) {
        return error_set(err, ERROR_BUSY, "the provider's issuer is \"%.200s\", not oidc-issuer",
                         claimed);
    }
    if (!check_endpoint(oidc, *metadata, "authorization_endpoint", err) ||
        !check_endpoint(oidc, *metadata, "token_endpoint", err) ||
        !check_endpoint(oidc, *metadata, "jwks_uri", err) ||
        (json_member(*metadata, "userinfo_endpoint") &&
         !check_endpoint(oidc, *metadata, "userinfo_endpoint", err))) {
        return false;
    }
    remember(oidc, &oidc->metadata, *metadata);
    return true;
}

bool oidc_authorisation_url(struct oidc *oidc, const struct oidc_attempt *attempt, char **url,
                            struct error *err)
{
    AUTO_JSON cJSON *metadata = NULL;
    if (!discover(oidc, &metadata, err)) {
        return false;
    }
    unsigned char digest[crypto_hash_sha256_BYTES];
    char challenge[2 * sizeof digest];
    crypto_hash_sha256(digest, (const unsigned char *)attempt->verifier, strlen(attempt->verifier));
    sodium_bin2base64(challenge, sizeof challenge, digest, sizeof digest,
                      sodium_base64_VARIANT_URLSAFE_NO_PADDING);
    AUTO_BUFFER struct buffer query = {0};
    add_client(oidc, &query);
    add_field(&query, "response_type", "code");
    add_field(&query, "scope", oidc->settings->scopes);
    add_field(&query, "state", attempt->state);
    add_field(&query, "nonce", attempt->nonce);
    add_field(&query, "code_challenge", challenge);
    add_field(&query, "code_challenge_method", "S256");
    const char *endpoint = json_string_or(metadata, "authorization_endpoint", "");
    *url = string_format("%s%c%s", endpoint, strchr(endpoint, '?') ? '&' : '?', query.data);
    return true;
}

static bool takes_basic(const cJSON *metadata)
{
    const cJSON *methods = json_member(metadata, "token_endpoint_auth_methods_supported");
    const cJSON *method = NULL;
    cJSON_ArrayForEach (method, methods) {
        if (cJSON_IsString(method) && strcmp(method->valuestring, "client_secret_basic") == 0) {
            return true;
        }
    }
    return !methods;
}

static bool fetch_tokens(struct oidc *oidc, const cJSON *metadata, const char *code,
                         const char *verifier, cJSON **tokens, struct error *err)
{
    const char *secret = oidc->settings->client_secret;
    AUTO_BUFFER struct buffer form = {0};
    add_client(oidc, &form);
    add_field(&form, "grant_type", "authorization_code");
    add_field(&form, "code", code);
    add_field(&form, "code_verifier", verifier);
    if (secret && !takes_basic(metadata)) {
        add_field(&form, "client_secret", secret);
    }
    struct call call = {.what = "token endpoint",
                        .url = json_string_or(metadata, "token_endpoint", ""),
                        .form = form.data,
                        .as_client = secret && takes_basic(metadata)};
    return fetch(oidc, &call, tokens, err);
}

// A token that the keys in hand do not verify may be signed with a new one.
static bool verify(struct oidc *oidc, const cJSON *metadata, const char *token, cJSON **claims,
                   struct error *err)
{
    AUTO_JSON cJSON *known = recall(oidc, &oidc->keys);
    if (known && id_token_verify(token, known, claims, err)) {
        return true;
    }
    AUTO_JSON cJSON *fresh = NULL;
    struct call call = {.what = "keys", .url = json_string_or(metadata, "jwks_uri", "")};
    if (!fetch(oidc, &call, &fresh, err)) {
        return false;
    }
    remember(oidc, &oidc->keys, fresh);
    return id_token_verify(token, fresh, claims, err);
}

// Many providers give the groups only here. So going on without it could take a role away.
static bool add_user_info(struct oidc *oidc, const cJSON *metadata, const cJSON *tokens,
                          cJSON *claims, struct error *err)
{
    struct call call = {.what = "UserInfo endpoint",
                        .url = json_string_or(metadata, "userinfo_endpoint", NULL),
                        .bearer = json_string_or(tokens, "access_token", "")};
    AUTO_JSON cJSON *info = NULL;
    if (!call.url) {
        return true;
    }
    if (!*call.bearer || strpbrk(call.bearer, "\r\n")) {
        return error_set(err, ERROR_BUSY, "the provider gave no valid access token");
    }
    if (!fetch(oidc, &call, &info, err)) {
        return false;
    }
    if (strcmp(json_string_or(info, "sub", ""), json_string_or(claims, "sub", "")) != 0) {
        return error_set(err, ERROR_FORBIDDEN, "the provider's UserInfo is of another subject");
    }
    // One address must not be taken for verified because another is.
    const char *address = json_string_or(claims, "email", NULL);
    if (address && strcmp(address, json_string_or(info, "email", "")) != 0) {
        cJSON_DeleteItemFromObjectCaseSensitive(info, "email_verified");
    } else if (!address) {
        cJSON_DeleteItemFromObjectCaseSensitive(claims, "email_verified");
    }
    for (const cJSON *claim = info->child; claim; claim = claim->next) {
        if (!json_member(claims, claim->string)) {
            cJSON_AddItemToObject(claims, claim->string, cJSON_Duplicate(claim, true));
        }
    }
    return true;
}

bool oidc_redeem(struct oidc *oidc, const struct oidc_attempt *attempt, const char *code,
                 cJSON **claims, struct error *err)
{
    AUTO_JSON cJSON *metadata = NULL;
    AUTO_JSON cJSON *tokens = NULL;
    AUTO_JSON cJSON *said = NULL;
    if (!discover(oidc, &metadata, err) ||
        !fetch_tokens(oidc, metadata, code, attempt->verifier, &tokens, err) ||
        !verify(oidc, metadata, json_string_or(tokens, "id_token", ""), &said, err)) {
        return false;
    }
    struct id_token_expectation expected = {oidc->settings->issuer, oidc->settings->client_id,
                                            attempt->nonce, oidc->site->now_ms()};
    if (!id_token_check_claims(said, &expected, err) ||
        !add_user_info(oidc, metadata, tokens, said, err)) {
        return false;
    }
    *claims = TAKE(said);
    return true;
}
