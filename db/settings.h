// What the site remembers about itself.
#pragma once

#include "db/db.h"

MUST_USE bool settings_get_invite_only(struct db *db, bool *invite_only, struct error *err);
MUST_USE bool settings_set_invite_only(struct db *db, bool invite_only, struct error *err);

// What the site judges on. Its boards are shown first.
MUST_USE bool settings_set_device(struct db *db, const char *device, const char *toolchain,
                                  struct error *err);

// A judge by its name, or with "" the whole site.
MUST_USE bool settings_set_drained(struct db *db, const char *judge, bool drained,
                                   struct error *err);
// Yields an object with a member for each such name. The caller frees it.
MUST_USE bool settings_get_drained(struct db *db, cJSON **names, struct error *err);

// The installed problems: only the boards of these versions are current. A bundled one is
// open for practice from then on.
MUST_USE bool settings_clear_problems(struct db *db, struct error *err);
MUST_USE bool settings_add_problem(struct db *db, const char *slug, const char *version,
                                   const char *title, bool bundled, struct error *err);
