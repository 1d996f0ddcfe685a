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

struct audit_filter {
    int64_t event_id;   // 0 for the whole site
    const char *search; // part of an actor, an action, a subject or an event's title; or NULL
    bool only_changes;
    bool blind;
    struct page page;
};

// Adds `total` and `entries`. Their subjects are named as they are now, so none names an erased
// candidate.
MUST_USE bool audit_list(struct db *db, const struct audit_filter *filter, cJSON *into,
                         struct error *err);
