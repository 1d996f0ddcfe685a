// Ties accounts to the subjects of an OpenID Connect provider. An account has one at most.
#pragma once

#include "db/db.h"

struct identity {
    const char *issuer;
    const char *subject;
};

// Yields 0 where no account has it.
MUST_USE bool identity_find(struct db *db, struct identity identity, int64_t *user_id,
                            struct error *err);
// It replaces any that the account had.
MUST_USE bool identity_set(struct db *db, int64_t user_id, struct identity identity,
                           struct error *err);
MUST_USE bool identity_exists(struct db *db, int64_t user_id, bool *exists, struct error *err);

// Fails with ERROR_FORBIDDEN the second time.
MUST_USE bool nonce_spend(struct db *db, const char *nonce, int64_t now_ms, int64_t expires_ms,
                          struct error *err);
