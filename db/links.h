// Links that work once, or for an invitation a set number of times.
// Only the hashes of their codes come here.
#pragma once

#include "db/db.h"

enum link_purpose {
    LINK_NONE,
    LINK_SETUP, // signs up the first admin
    LINK_INVITE,
    LINK_RESET,
    LINK_CONFIRM, // of an address
};

struct link {
    enum link_purpose purpose;
    int64_t user_id; // whose account it is for, or 0
    int64_t expires_ms;
    int64_t uses;
    // An invitation's, or NULL. link_find leaves them out.
    const char *label;
    const char *email;
};

// A new set-up link voids the one before, as does a new one of the same kind for a person. Fails
// with ERROR_CONFLICT if that person is disabled.
MUST_USE bool link_insert(struct db *db, const struct link *link, const char *hash,
                          struct error *err);
// Yields LINK_NONE where the link is unknown, used or expired.
MUST_USE bool link_find(struct db *db, const char *hash, int64_t now_ms, struct link *link,
                        struct error *err);
// Its last use deletes it.
MUST_USE bool link_use(struct db *db, const char *hash, struct error *err);
MUST_USE bool links_end_setup(struct db *db, struct error *err);

// Adds `total` and `invitations`: those that still work.
MUST_USE bool invitations_list(struct db *db, int64_t now_ms, struct page page, cJSON *into,
                               struct error *err);
// By the `key` in that list. It is no error if there is none.
MUST_USE bool invitation_delete(struct db *db, const char *key, struct error *err);
