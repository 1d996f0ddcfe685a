#include "db/tokens.h"

#include "base/log.h"
#include "db/query.h"

#define USE_NOTED_EVERY_MS (3600 * 1000)

static const char *const kind_names[] = {[TOKEN_API] = "api", [TOKEN_SESSION] = "session"};

bool token_insert(struct db *db, struct token *token, const char *hash, const char *label,
                  int64_t now_ms, struct error *err)
{
    return query_run(db,
                     SQL("DELETE FROM tokens WHERE user_id = ? AND expires_ms <= ?",
                         INTEGER(token->user_id), INTEGER(now_ms)),
                     err) &&
           query_run(db,
                     SQL("DELETE FROM tokens WHERE id IN (SELECT id FROM tokens"
                         " WHERE user_id = ? AND kind = ? ORDER BY coalesce(used_ms, created_ms) "
                         "DESC, id DESC"
                         " LIMIT -1 OFFSET ? - 1)",
                         INTEGER(token->user_id), TEXT(kind_names[token->kind]),
                         INTEGER(TOKENS_MAX_EACH)),
                     err) &&
           query_integer(db,
                         SQL("INSERT INTO tokens (user_id, hash, kind, label, created_ms,"
                             " expires_ms) VALUES (?, ?, ?, ?, ?, nullif(?, 0)) RETURNING id",
                             INTEGER(token->user_id), TEXT(hash), TEXT(kind_names[token->kind]),
                             TEXT(label), INTEGER(now_ms), INTEGER(token->expires_ms)),
                         &token->id, err);
}

bool token_use(struct db *db, enum token_kind kind, const char *hash, int64_t now_ms,
               struct token *token, struct error *err)
{
    AUTO_JSON cJSON *row = NULL;
    if (!query_row(db,
                   SQL("SELECT id, user_id, used_ms, expires_ms FROM tokens"
                       " WHERE hash = ? AND kind = ? AND (expires_ms IS NULL OR expires_ms > ?)",
                       TEXT(hash), TEXT(kind_names[kind]), INTEGER(now_ms)),
                   &row, err)) {
        return false;
    }
    *token = (struct token){json_integer(row, "id"), json_integer(row, "user_id"), kind,
                            json_integer(row, "expires_ms")};
    // People can still read the site while its disk is full.
    struct error unnoted = {0};
    if (row && now_ms - json_integer(row, "used_ms") >= USE_NOTED_EVERY_MS &&
        !query_run(
            db,
            SQL("UPDATE tokens SET used_ms = ? WHERE id = ?", INTEGER(now_ms), INTEGER(token->id)),
            &unnoted)) {
        log_warning("cannot note the use of a token: %s", unnoted.message);
    }
    return true;
}

bool token_delete(struct db *db, int64_t user_id, int64_t id, struct error *err)
{
    return query_run(db,
                     SQL("DELETE FROM tokens WHERE id = ? AND user_id = ?", INTEGER(id),
                         INTEGER(user_id)),
                     err) &&
           (query_changed(db) || error_set(err, ERROR_NOT_FOUND, "you have no such token"));
}

bool tokens_revoke_all(struct db *db, int64_t user_id, struct error *err)
{
    return query_run(db, SQL("DELETE FROM tokens WHERE user_id = ?", INTEGER(user_id)), err);
}

bool tokens_list(struct db *db, int64_t user_id, cJSON *into, struct error *err)
{
    return query_list(db,
                      SQL("SELECT id, label, created_ms, used_ms, expires_ms FROM tokens"
                          " WHERE user_id = ? AND kind = 'api' ORDER BY id DESC",
                          INTEGER(user_id)),
                      into, "tokens", err);
}
