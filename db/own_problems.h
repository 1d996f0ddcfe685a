// The site's own problems, as their authors work on them. db/revisions.h has what is published.
#pragma once

#include "db/users.h"

#define OWN_PROBLEMS_MAX 1000

// As one reader finds it. A digest is "" where there is none.
struct own_problem {
    bool exists;
    bool by_reader; // who is among its authors
    bool in_folder;
    bool withdrawn;
    char draft[65];
    char published[65];
    char verified[65];
    bool is_operators;      // its last revision came from the folder
    bool draft_is_uploaded; // by the reader, and not edited since
    bool draft_has_passed;  // a verification of the same code
    bool verified_is_published;
    int64_t unfinished_id; // of its verification, or 0
};

MUST_USE bool own_problem_read(struct db *db, const char *slug, int64_t reader_id,
                               struct own_problem *own, struct error *err);
// Adds `problems`: an OwnProblemSummary of each that is the reader's, or with `all` of every one.
MUST_USE bool own_problems_list(struct db *db, int64_t reader_id, bool all, cJSON *into,
                                struct error *err);
// Adds the members of an OwnProblemSummary, and `revisions` and `events`. Those events that the
// reader may not see have no id and no title.
MUST_USE bool own_problem_describe(struct db *db, const char *slug, const struct user *reader,
                                   cJSON *into, struct error *err);
// Adds `verification`, a DraftVerification, if there is one.
MUST_USE bool own_problem_describe_verification(struct db *db, const char *slug, cJSON *into,
                                                struct error *err);

struct stored_package {
    const char *slug;
    const char *digest;
    const char *code_digest;
    const char *title;
    const char *files; // JSON
};

struct edit {
    int64_t user_id; // 0 for the folder
    int64_t at_ms;
    bool by_upload;
};

// Makes the package the draft. A problem that is new gets the editor as its author, and fails with
// ERROR_CONFLICT if the slug has a past on this site, or there are too many.
MUST_USE bool own_problem_save(struct db *db, const struct stored_package *package,
                               struct edit edit, struct error *err);
// Yields the package's files, which the caller owns. Fails with ERROR_NOT_FOUND.
MUST_USE bool package_read_stored(struct db *db, const char *slug, const char *digest,
                                  cJSON **files, struct error *err);

// `names` is an array of accounts' names.
MUST_USE bool own_problem_set_authors(struct db *db, const char *slug, const cJSON *names,
                                      struct error *err);
// Notes that the job verifies the present draft.
MUST_USE bool own_problem_verify(struct db *db, const char *slug, int64_t job_id,
                                 struct error *err);
// Fails with ERROR_CONFLICT if it is open for practice, or an event has it.
MUST_USE bool own_problem_delete(struct db *db, const char *slug, struct error *err);

// `slugs` is an array of those that the operator's folder has, and any other that came from there
// is withdrawn. With NULL there is no folder, and what came from one stays as it is.
MUST_USE bool own_problems_note_folder(struct db *db, const cJSON *slugs, struct error *err);
