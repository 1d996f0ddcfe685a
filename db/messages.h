// A contest's announcements and clarifications.
#pragma once

#include "db/events.h"

#define QUESTIONS_MAX_EACH 50
#define ANNOUNCEMENTS_MAX 500

// Makes a question of the reader's, or with none an announcement, which message_answer completes.
// Fails with ERROR_TOO_MANY.
MUST_USE bool message_insert(struct db *db, const struct event *contest, const char *question,
                             const char *problem, int64_t now_ms, int64_t *id, struct error *err);
MUST_USE bool message_answer(struct db *db, int64_t id, const char *answer, bool is_public,
                             int64_t now_ms, struct error *err);
// The site's own, which has no limit and cannot be withdrawn.
MUST_USE bool announcement_insert_automatic(struct db *db, int64_t contest_id, const char *text,
                                            int64_t now_ms, struct error *err);
// Fails with ERROR_CONFLICT for any other kind of message.
MUST_USE bool announcement_delete(struct db *db, int64_t id, struct error *err);
// Yields 0 where there is no such message.
MUST_USE bool message_event(struct db *db, int64_t id, int64_t *event_id, struct error *err);
// Adds the members of a Message.
MUST_USE bool message_read(struct db *db, int64_t id, cJSON *into, struct error *err);
// Adds `messages`: the public ones and the reader's, or with `all` every one.
MUST_USE bool messages_list(struct db *db, const struct event *contest, bool all, cJSON *into,
                            struct error *err);
