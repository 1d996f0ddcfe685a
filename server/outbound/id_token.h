// Validates an ID token, as section 3.1.3.7 of OpenID Connect Core 1.0 asks. Pure functions, which
// fail with ERROR_FORBIDDEN and never quote the token.
#pragma once

#include "base/json.h"

struct id_token_expectation {
    const char *issuer;
    const char *client_id;
    const char *nonce;
    int64_t now_ms;
};

// Yields the claims, if one of the keys in the JWK Set signed them. Only RSA and ECDSA will do: an
// unsigned token proves nothing, and an HMAC could be keyed with a public key.
MUST_USE bool id_token_verify(const char *token, const cJSON *key_set, cJSON **claims,
                              struct error *err);
// After this, `sub` is a string of 1 to 255 bytes.
MUST_USE bool id_token_check_claims(const cJSON *claims,
                                    const struct id_token_expectation *expected, struct error *err);
