// API tokens and cookie sessions. Only their hashes come here.
#pragma once

#include "db/db.h"

#define TOKENS_MAX_EACH 1000 // of each kind

enum token_kind {
    TOKEN_API,
    TOKEN_SESSION,
};

struct token {
    int64_t id; // 0 for none
    int64_t user_id;
    enum token_kind kind;
    int64_t expires_ms; // 0 for never
};

// Sets token->id, and clears away the person's expired sessions. Past the limit, the token that has
// gone unused the longest makes room.
MUST_USE bool token_insert(struct db *db, struct token *token, const char *hash, const char *label,
                           int64_t now_ms, struct error *err);
// Yields an id of 0 where no such token is in force. Notes the use, once an hour at most.
MUST_USE bool token_use(struct db *db, enum token_kind kind, const char *hash, int64_t now_ms,
                        struct token *token, struct error *err);
// Fails with ERROR_NOT_FOUND unless the token is that person's.
MUST_USE bool token_delete(struct db *db, int64_t user_id, int64_t id, struct error *err);
MUST_USE bool tokens_revoke_all(struct db *db, int64_t user_id, struct error *err);
// Adds `tokens`: the person's API tokens, newest first.
MUST_USE bool tokens_list(struct db *db, int64_t user_id, cJSON *into, struct error *err);
