// Finds or makes the account of somebody whom the provider has vouched for. Only the issuer and the
// subject tell whose it is, never a name or an address.
#pragma once

#include "server/site/request.h"

// Makes them the caller, with the role, full name and address that the claims now give. `link_code`
// is "", an invitation, the set-up link, or a reset link, which moves its account to this identity.
MUST_USE bool sso_account_enter(struct request *request, const cJSON *claims, const char *link_code,
                                struct error *err);
