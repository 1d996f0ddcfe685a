#include "db/identities.h"

#include "db/query.h"

bool identity_find(struct db *db, struct identity identity, int64_t *user_id, struct error *err)
{
    return query_integer(db,
                         SQL("SELECT user_id FROM identities WHERE issuer = ? AND subject = ?",
                             TEXT(identity.issuer), TEXT(identity.subject)),
                         user_id, err);
}

bool identity_set(struct db *db, int64_t user_id, struct identity identity, struct error *err)
{
    return query_run(db,
                     SQL("INSERT INTO identities VALUES (?1, ?2, ?3)"
                         " ON CONFLICT (user_id) DO UPDATE SET issuer = ?2, subject = ?3",
                         INTEGER(user_id), TEXT(identity.issuer), TEXT(identity.subject)),
                     err);
}

bool identity_exists(struct db *db, int64_t user_id, bool *exists, struct error *err)
{
    return query_exists(db, SQL("SELECT 1 FROM identities WHERE user_id = ?", INTEGER(user_id)),
                        exists, err);
}

bool nonce_spend(struct db *db, const char *nonce, int64_t now_ms, int64_t expires_ms,
                 struct error *err)
{
    return query_run(db, SQL("DELETE FROM spent_nonces WHERE expires_ms < ?", INTEGER(now_ms)),
                     err) &&
           query_run(db,
                     SQL("INSERT OR IGNORE INTO spent_nonces VALUES (?, ?)", TEXT(nonce),
                         INTEGER(expires_ms)),
                     err) &&
           (query_changed(db) ||
            error_set(err, ERROR_FORBIDDEN, "this sign-in has been used: sign in again"));
}
