// What contests and screens share: problems, staff, a clock and a device.
#pragma once

#include "db/users.h"
#include "protocol/language.h"

#define EVENT_MAX_PROBLEMS 26

enum event_kind {
    EVENT_CONTEST,
    EVENT_SCREEN,
};

// As one reader finds it.
struct event {
    int64_t id; // 0 where there is none
    enum event_kind kind;
    cJSON *json; // all that is stored of a Contest or a Screen, what only staff may see included
    bool on_staff;
    int64_t entrant_id; // the reader's, or 0
    bool sat;           // a candidate has started this screen
    bool by_roster;
    bool revealed;
    int64_t starts_ms;
    int64_t ends_ms;
    int64_t last_ends_ms;  // with the most extra time that an entrant has
    int64_t freeze_ms;     // 0 for none
    int64_t calibrated_id; // of a screen: no later entry of a preview sets a staff time
};

void event_free(struct event *event);
#define AUTO_EVENT CLEANUP(event_free)
const char *event_kind_name(enum event_kind kind);
int64_t event_setting(const struct event *event, const char *name);
// The slug at that place, or NULL past the last.
const char *event_problem(const struct event *event, size_t position);
bool event_has_problem(const struct event *event, const char *slug);
unsigned event_languages(const struct event *event); // that it allows

MUST_USE bool event_read(struct db *db, enum event_kind kind, int64_t id, int64_t reader_id,
                         struct event *event, struct error *err);
// Adds `ids`: the events that are public or the reader's, or with `all` every one.
MUST_USE bool events_list(struct db *db, enum event_kind kind, int64_t reader_id, bool all,
                          struct page page, cJSON *into, struct error *err);
// Follow it with event_save, in one transaction.
MUST_USE bool event_insert(struct db *db, enum event_kind kind, int64_t owner_id, int64_t now_ms,
                           int64_t *id, struct error *err);
// Takes every member of a ContestSettings or a ScreenSettings.
MUST_USE bool event_save(struct db *db, int64_t id, const cJSON *settings, struct error *err);
// Lets all that previews have sent so far set the staff's times.
MUST_USE bool screen_calibrate(struct db *db, int64_t id, struct error *err);
// Adds `entrants`: a few of those whose time is not up, each with `name`, `left_ms` and the
// `total`.
MUST_USE bool contest_list_unfinished(struct db *db, int64_t id, int64_t now_ms, cJSON *into,
                                      struct error *err);
MUST_USE bool event_reveal(struct db *db, int64_t id, struct error *err);
// Erases its candidates too.
MUST_USE bool event_delete(struct db *db, int64_t id, struct error *err);

// What decides who may see a problem.
struct problem_facts {
    bool open;
    bool staffed;    // by the reader, in some event
    bool in_contest; // that has begun, and is public or the reader's
    bool in_sitting; // of the reader's, running now
    bool withheld;   // it was written on the site, and the reader is none of its authors
};

MUST_USE bool problem_facts(struct db *db, const char *slug, int64_t reader_id, int64_t now_ms,
                            struct problem_facts *facts, struct error *err);
// Yields `id` and `title` of a running contest that has the problem, or NULL. It is one that the
// reader has entered, or else a public one on whose staff they are not. An admin is on every staff.
MUST_USE bool problem_find_contest(struct db *db, const char *slug, const struct user *reader,
                                   int64_t now_ms, cJSON **contest, struct error *err);
// Opens it for practice. Fails with ERROR_CONFLICT if it is private, and an event still needs that.
MUST_USE bool problem_open(struct db *db, const char *slug, int64_t now_ms, struct error *err);
// Adds `problems`: the slug, the title and `private` of each that is installed, and that this
// organiser or admin may use.
MUST_USE bool problems_list_all(struct db *db, const struct user *reader, cJSON *into,
                                struct error *err);
