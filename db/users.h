// People.
#pragma once

#include "db/db.h"

#define USER_NAME_MAX_BYTES 32
#define PASSWORD_HASH_BYTES 128

enum role {
    ROLE_MEMBER,
    ROLE_REVIEWER,
    ROLE_ORGANISER,
    ROLE_ADMIN,
    ROLE_CANDIDATE, // not an account: no list or search by name finds one
    ROLE_COUNT,
};

const char *role_name(enum role role);
MUST_USE bool role_parse(const char *name, enum role *role);

// An id of 0 means nobody.
struct user {
    int64_t id;
    char name[USER_NAME_MAX_BYTES + 1];
    char password_hash[PASSWORD_HASH_BYTES];
    enum role role;
    bool disabled;
    int64_t created_ms;
};

// Sets user->id. The name must be free.
MUST_USE bool user_insert(struct db *db, struct user *user, struct error *err);
// These yield nobody where there is no such person. Names match in any case.
MUST_USE bool user_by_name(struct db *db, const char *name, struct user *user, struct error *err);
MUST_USE bool user_by_id(struct db *db, int64_t id, struct user *user, struct error *err);
MUST_USE bool users_have_admin(struct db *db, bool *have, struct error *err);
// A User.
MUST_USE cJSON *user_json(const struct user *user);

// These two fail with ERROR_CONFLICT if they would leave the site without an admin.
// Saves the role and `disabled`. Disabling deletes the person's tokens and reset link.
MUST_USE bool user_update(struct db *db, const struct user *user, struct error *err);
// Deletes all that is theirs as well, in one step. The server uses erase_account in db/erasure.h.
MUST_USE bool user_delete(struct db *db, int64_t id, struct error *err);

// Saves the password's hash, and revokes their reset link and all their tokens but one, or 0.
MUST_USE bool user_change_password(struct db *db, const struct user *user, int64_t kept_token_id,
                                   struct error *err);
// Adds `total` and `users`: those whose name, full name or address contains `part`, by name or by
// what they store.
MUST_USE bool users_list(struct db *db, const char *part, bool largest_first, struct page page,
                         cJSON *into, struct error *err);
