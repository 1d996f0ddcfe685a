// The site as a client of an OpenID Connect provider: discovery, and the authorisation code flow
// with PKCE. Any thread may call these, but those that fail block on the network. They fail with
// ERROR_BUSY where the provider is down or misconfigured, and ERROR_FORBIDDEN where it, or its
// token, says no. No message holds a secret.
#pragma once

#include "base/json.h"
#include "server/settings.h"

struct oidc;

// The secrets of one sign-in.
struct oidc_attempt {
    const char *state;
    const char *nonce;
    const char *verifier;
};

// Keeps the pointer. It calls nobody, so that a site starts while its provider is down.
MUST_USE struct oidc *oidc_new(const struct server_settings *settings);
// Makes the calls that are under way give up.
void oidc_interrupt(struct oidc *oidc);
void oidc_free(struct oidc **oidc);

// Yields where to send the browser. The caller frees it.
MUST_USE bool oidc_authorisation_url(struct oidc *oidc, const struct oidc_attempt *attempt,
                                     char **url, struct error *err);
// Trades the code for a valid ID token. Yields its claims, and those that only UserInfo has.
MUST_USE bool oidc_redeem(struct oidc *oidc, const struct oidc_attempt *attempt, const char *code,
                          cJSON **claims, struct error *err);
