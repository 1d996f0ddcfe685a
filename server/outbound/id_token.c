#include "server/outbound/id_token.h"

#include <cjose/cjose.h>
#include <sodium.h>
#include <string.h>

#include "base/memory.h"

#define TOKEN_MAX_BYTES (64 * KIB)
#define SUBJECT_MAX_BYTES 255
#define CLOCK_SKEW_S 60
#define BASE64_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
#define RSA_LEAST_LETTERS 342 // 2,048 bits, in base64

static const char *key_type_for(const char *algorithm)
{
    static const char *const types[][2] = {
        {"RS256", "RSA"}, {"RS384", "RSA"}, {"RS512", "RSA"}, {"PS256", "RSA"}, {"PS384", "RSA"},
        {"PS512", "RSA"}, {"ES256", "EC"},  {"ES384", "EC"},  {"ES512", "EC"},
    };
    for (size_t i = 0; i < ARRAY_COUNT(types); i++) {
        if (strcmp(algorithm, types[i][0]) == 0) {
            return types[i][1];
        }
    }
    return NULL;
}

static bool has(const cJSON *object, const char *key, const char *value)
{
    const char *text = json_string_or(object, key, NULL);
    return text && strcmp(text, value) == 0;
}

static bool allows(const cJSON *object, const char *key, const char *value)
{
    return !json_member(object, key) || has(object, key, value);
}

// The JSON object that is spelt up to the next dot.
static bool decode_part(const char *part, cJSON **json)
{
    size_t letters = strcspn(part, ".");
    size_t bytes = 0;
    AUTO_FREE char *text = memory_new(letters + 1, 1);
    return sodium_base642bin((unsigned char *)text, letters, part, letters, NULL, &bytes, NULL,
                             sodium_base64_VARIANT_URLSAFE_NO_PADDING) == 0 &&
           json_parse(text, bytes, json, &(struct error){0}) && cJSON_IsObject(*json);
}

static bool key_suits(const cJSON *key, const cJSON *header)
{
    const char *algorithm = json_string_or(header, "alg", "");
    const char *type = key_type_for(algorithm);
    const char *id = json_string_or(header, "kid", NULL);
    return type && has(key, "kty", type) && allows(key, "use", "sig") &&
           allows(key, "alg", algorithm) && (!id || has(key, "kid", id));
}

// cjose aborts the process on some malformed base64, so it is given none.
static bool is_base64(const char *text)
{
    size_t letters = strspn(text, BASE64_LETTERS);
    return letters && letters % 4 != 1 && !text[letters];
}

// Only what verifying needs, or NULL where that is malformed. Some providers pad their numbers.
static char *print_public_key(const cJSON *key)
{
    bool is_rsa = has(key, "kty", "RSA");
    const char *const numbers[] = {is_rsa ? "n" : "x", is_rsa ? "e" : "y"};
    AUTO_JSON cJSON *bare = cJSON_CreateObject();
    json_add_text(bare, "kty", json_string_or(key, "kty", ""));
    json_add_text(bare, "crv", json_string_or(key, "crv", ""));
    for (size_t i = 0; i < ARRAY_COUNT(numbers); i++) {
        AUTO_FREE char *number = string_copy(json_string_or(key, numbers[i], ""));
        number[strcspn(number, "=")] = '\0';
        if (!is_base64(number) || (is_rsa && i == 0 && strlen(number) < RSA_LEAST_LETTERS)) {
            return NULL;
        }
        json_add_text(bare, numbers[i], number);
    }
    return json_print(bare);
}

static bool is_signed_by(const char *token, const cJSON *key)
{
    AUTO_FREE char *text = print_public_key(key);
    if (!text || !is_base64(strrchr(token, '.') + 1)) {
        return false;
    }
    cjose_err ignored;
    cjose_jwk_t *jwk = cjose_jwk_import(text, strlen(text), &ignored);
    cjose_jws_t *jws = jwk ? cjose_jws_import(token, strlen(token), &ignored) : NULL;
    bool is_signed = jws && cjose_jws_verify(jws, jwk, &ignored);
    if (jws) {
        cjose_jws_release(jws);
    }
    if (jwk) {
        cjose_jwk_release(jwk);
    }
    return is_signed;
}

bool id_token_verify(const char *token, const cJSON *key_set, cJSON **claims, struct error *err)
{
    AUTO_JSON cJSON *header = NULL;
    AUTO_JSON cJSON *payload = NULL;
    const char *first = strchr(token, '.');
    const char *second = first ? strchr(first + 1, '.') : NULL;
    if (!second || strchr(second + 1, '.') || strlen(token) > TOKEN_MAX_BYTES ||
        !decode_part(token, &header) || !decode_part(first + 1, &payload) ||
        json_member(header, "crit")) {
        return error_set(err, ERROR_FORBIDDEN, "the ID token is malformed or encrypted");
    }
    if (!key_type_for(json_string_or(header, "alg", ""))) {
        return error_set(err, ERROR_FORBIDDEN, "the ID token has no RSA or ECDSA signature");
    }
    const cJSON *keys = json_member(key_set, "keys");
    const cJSON *key = NULL;
    cJSON_ArrayForEach (key, keys) {
        if (key_suits(key, header) && is_signed_by(token, key)) {
            *claims = TAKE(payload);
            return true;
        }
    }
    return error_set(err, ERROR_FORBIDDEN,
                     "the ID token's signature is not that of any of the provider's keys");
}

// No other audience is trusted.
static bool is_only_for(const cJSON *claims, const char *client_id)
{
    const cJSON *audience = json_member(claims, "aud");
    if (cJSON_IsArray(audience) && cJSON_GetArraySize(audience) == 1) {
        audience = audience->child;
    }
    const char *text = cJSON_GetStringValue(audience);
    return text && strcmp(text, client_id) == 0 && allows(claims, "azp", client_id);
}

static const char *find_fault(const cJSON *claims, const struct id_token_expectation *expected)
{
    double now_s = (double)expected->now_ms / 1000;
    size_t subject_bytes = strlen(json_string_or(claims, "sub", ""));
    if (!has(claims, "iss", expected->issuer)) {
        return "is from another issuer";
    }
    if (!is_only_for(claims, expected->client_id)) {
        return "is for another audience";
    }
    if (!has(claims, "nonce", expected->nonce)) {
        return "has the nonce of another sign-in";
    }
    if (json_number_or(claims, "exp", 0) + CLOCK_SKEW_S <= now_s) {
        return "has expired, or a clock is wrong";
    }
    if (!cJSON_IsNumber(json_member(claims, "iat"))) {
        return "has no time of issue";
    }
    if (json_number_or(claims, "iat", 0) - CLOCK_SKEW_S > now_s ||
        json_number_or(claims, "nbf", 0) - CLOCK_SKEW_S > now_s) {
        return "is not valid yet, or a clock is wrong";
    }
    return subject_bytes && subject_bytes <= SUBJECT_MAX_BYTES ? NULL : "has no valid subject";
}

bool id_token_check_claims(const cJSON *claims, const struct id_token_expectation *expected,
                           struct error *err)
{
    const char *fault = find_fault(claims, expected);
    return !fault || error_set(err, ERROR_FORBIDDEN, "the ID token %s", fault);
}
