// Making the links that work once.
#pragma once

#include "db/links.h"

// Adds the members of a Link. `user_id` is 0 unless it resets a password.
MUST_USE bool link_issue(struct db *db, enum link_purpose purpose, int64_t user_id, int64_t now_ms,
                         cJSON *into, struct error *err);
