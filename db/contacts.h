// People's full names and addresses, which only they and staff see.
#pragma once

#include "db/db.h"

#define FULL_NAME_MAX_BYTES 200

// Whether it is short enough, and has no control character.
bool full_name_is_valid(const char *name);

// Adds the members of a Contact.
MUST_USE bool contact_read(struct db *db, int64_t user_id, cJSON *into, struct error *err);
// An empty one removes it.
MUST_USE bool contact_set_name(struct db *db, int64_t user_id, const char *full_name,
                               struct error *err);
// Likewise. An address that stays the same stays confirmed. A new one ends the links that may have
// gone to the old.
MUST_USE bool contact_set_email(struct db *db, int64_t user_id, const char *email, bool confirmed,
                                struct error *err);
MUST_USE bool contact_confirm(struct db *db, int64_t user_id, struct error *err);
// Gives them the address that the invitation was mailed to, if it was, as confirmed.
MUST_USE bool contact_take_from_link(struct db *db, int64_t user_id, const char *link_hash,
                                     struct error *err);
// Yields the oldest account in use that has confirmed the address, or 0.
MUST_USE bool contact_find(struct db *db, const char *email, int64_t *user_id, struct error *err);
// Adds `accounts`: the `id`, `name` and `email` of a few whose password this address may reset.
MUST_USE bool contacts_list_resettable(struct db *db, const char *email, cJSON *into,
                                       struct error *err);
// Adds `contacts`: the `name` and Contact of each of the entrant's members who has one.
MUST_USE bool contacts_list_members(struct db *db, int64_t entrant_id, cJSON *into,
                                    struct error *err);
