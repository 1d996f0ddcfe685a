// Who changed or viewed what.
#pragma once

#include "db/db.h"

struct audit_entry {
    int64_t event_id; // or 0
    int64_t at_ms;
    const char *actor;
    const char *action;
    const char *path;
    const char *detail; // or NULL
};

MUST_USE bool audit_record(struct db *db, const struct audit_entry *entry, struct error *err);
// Adds `total` and `entries`: of one event, or for 0 of the whole site.
MUST_USE bool audit_list(struct db *db, int64_t event_id, struct page page, cJSON *into,
                         struct error *err);
