// What has been published of the site's own problems, and which revision each event and job gets.
#pragma once

#include "db/users.h"
#include "protocol/job.h"

struct revision {
    const char *slug;
    const char *version;
    int64_t user_id; // 0 where it comes from the operator's folder
    int64_t at_ms;
};

// Makes the draft the problem's next revision. An event that has begun keeps the one before, if
// that has another version.
MUST_USE bool revision_add(struct db *db, const struct revision *revision, struct error *err);
// Yields its digest, which the caller frees. Fails with ERROR_NOT_FOUND.
MUST_USE bool revision_find(struct db *db, const char *slug, int64_t number, char **digest,
                            struct error *err);
// Follows a change of an installed problem while the site runs, so that its boards are carried
// over.
MUST_USE bool revision_install(struct db *db, const char *slug, const char *version,
                               const char *title, struct error *err);

// Adds `packages`, which a judge may need: the `slug` and `digest` of each, with `last` for a last
// revision, `withdrawn`, and `kept` for one that an event keeps. The others are being verified.
MUST_USE bool revisions_list_needed(struct db *db, cJSON *into, struct error *err);
// Notes the version that this warpjudge computes for a package. With NULL it cannot load it, and
// no event keeps it any longer.
MUST_USE bool revisions_set_version(struct db *db, const char *slug, const char *digest,
                                    const char *version, struct error *err);

// Yields the digest, which the caller frees, of the revision that the reader is to see in place of
// the last; or NULL. It is that of their screen, or of a contest that shows them the problem, and
// `contest_id` chooses among those.
MUST_USE bool revision_kept_for(struct db *db, const char *slug, const struct user *reader,
                                int64_t contest_id, int64_t now_ms, char **digest,
                                struct error *err);
// Sets the members that name the job's package, if its problem is one of the site's own.
MUST_USE bool revision_choose_for_job(struct db *db, int64_t id, struct job *job,
                                      struct error *err);

// Whether it is an entry that has been given a package, and would now be given another version.
MUST_USE bool entry_is_outdated(struct db *db, int64_t id, const struct job *job, bool *outdated,
                                struct error *err);
// Call for an event's job that has been judged. If it is an entry under a kept revision, and its
// problem is being rejudged, the rejudge gains it.
MUST_USE bool entry_join_rejudge(struct db *db, int64_t id, int64_t now_ms, struct error *err);
// The event gives up the revision that it keeps of the problem, or with NULL of the one that is
// being rejudged whole. Yields whether it kept one.
MUST_USE bool revision_give_up(struct db *db, int64_t event_id, const char *slug, bool *kept,
                               struct error *err);
