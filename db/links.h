// Links that work once. Only the hashes of their codes come here.
#pragma once

#include "db/db.h"

enum link_purpose {
    LINK_NONE,
    LINK_SETUP, // signs up the first admin
    LINK_INVITE,
    LINK_RESET,
};

struct link {
    enum link_purpose purpose;
    int64_t user_id; // whose password it resets
    int64_t expires_ms;
};

// A new set-up link voids the one before, as does a new reset link for the same person. Fails
// with ERROR_CONFLICT if that person is disabled.
MUST_USE bool link_insert(struct db *db, const struct link *link, const char *hash,
                          struct error *err);
// Yields LINK_NONE where the link is unknown, used or expired.
MUST_USE bool link_find(struct db *db, const char *hash, int64_t now_ms, struct link *link,
                        struct error *err);
MUST_USE bool link_delete(struct db *db, const char *hash, struct error *err);
