// Who a token stands for. The answer is remembered, so that a signed-in reader costs no query, and
// all answers are forgotten as soon as any person or token is changed or deleted.
#pragma once

#include "db/tokens.h"
#include "db/users.h"

// Yields what token_use does, and its person, or nobody. Call outside a transaction.
MUST_USE bool caller_find(struct db *db, enum token_kind kind, const char *hash, int64_t now_ms,
                          struct token *token, struct user *user, struct error *err);
