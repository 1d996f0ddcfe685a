// Mail that is to be sent, and what became of it.
#pragma once

#include "db/db.h"

#define OUTBOX_MAX_WAITING 10000

struct mail {
    int64_t user_id; // it is erased with them; or 0
    const char *recipient;
    const char *subject;
    const char *text;
    const char *link_hash; // it is cancelled if that link ends first; or NULL
};

// Fails with ERROR_TOO_MANY once the most are waiting.
MUST_USE bool outbox_add(struct db *db, const struct mail *mail, const char *message_id,
                         int64_t now_ms, struct error *err);
// Yields the row that has been due the longest, with `link_ended`; or NULL.
MUST_USE bool outbox_find_due(struct db *db, int64_t now_ms, cJSON **row, struct error *err);

struct mail_outcome {
    const char *state;   // waiting, sent, failed or cancelled; all but the first erase the text
    const char *failure; // or NULL
    int64_t due_ms;
};

MUST_USE bool outbox_record(struct db *db, int64_t id, struct mail_outcome outcome,
                            struct error *err);
// Makes all that waits due.
MUST_USE bool outbox_hurry(struct db *db, int64_t now_ms, struct error *err);
// Deletes some of what is older.
MUST_USE bool outbox_prune(struct db *db, int64_t before_ms, struct error *err);
// Adds the members of an Outbox.
MUST_USE bool outbox_list(struct db *db, struct page page, cJSON *into, struct error *err);
