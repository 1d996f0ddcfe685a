// Making the links that sign up, reset a password or confirm an address.
#pragma once

#include "db/links.h"

#define LINK_INVITE_DAYS 7

// These add the members of a Link.
MUST_USE bool link_issue_as(struct db *db, const struct link *link, cJSON *into, struct error *err);
// For one use, and the usual time. `user_id` is 0 where it signs somebody up.
MUST_USE bool link_issue(struct db *db, enum link_purpose purpose, int64_t user_id, int64_t now_ms,
                         cJSON *into, struct error *err);
