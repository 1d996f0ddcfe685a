// A job: what the queue holds and a slot performs. docs/internals/protocol.md describes its
// message.
#pragma once

#include "protocol/job_kind.h"
#include "protocol/language.h"
#include "protocol/record.h"

// So that JSON holds it exactly.
#define JOB_MAX_SEED 999999999999999LL

struct problem;

struct language_list {
    enum language *items;
    size_t count;
};

struct job {
    // The members of its message.
    enum job_kind kind;
    enum language language;
    const char *source;
    const char *problem_slug;
    const char *problem_version; // or NULL for whichever the judge has
    const char *problem_folder;  // a package to use in place of the installed one; or NULL
    const char *problem_package; // the digest of that package, if it is one of a site's own
    const cJSON *sizes;          // of a sized kind; NULL for its usual cases
    const cJSON *judged;         // the result that an examination follows up
    struct text_list rivals;     // more sources, for a comparison
    struct language_list rival_languages; // one for each, or none if all are in `language`
    int64_t mutants;                      // to judge in a verification
    struct text_list arguments;           // these three are for a whole program
    bool fast_math;
    bool debug;
    bool every_case; // a `submit` goes on after a case has failed, and counts the groups
    bool repairs;    // an `examine` may look for an edit that passes, which uses hidden cases
    bool untrusted;  // the package was uploaded
    bool has_kind;   // a message without one is a `submit`
    bool has_rivals;
    bool has_fast_math;
    bool has_debug;
    bool has_every_case;

    // What a judge's caller adds.
    bool bundled;                  // the source is a package's own, so its build may be kept
    bool skips_cost;               // and with it the emulator's large case
    int extra_passes;              // through the cases, each with new inputs
    int64_t compile_limit_ms;      // 0 for the toolchain's
    const struct problem *problem; // NULL for a whole program
    size_t source_bytes;           // a file's source may hold NULs
    uint64_t arrival;              // of jobs that wait for the device, the lowest goes first
    uint64_t seed;                 // 0 for a secret one
};

// Fills a zeroed job, which the caller frees even after a failure. Fails with ERROR_INVALID.
MUST_USE bool job_from_json(const cJSON *message, struct job *job, struct error *err);
// The `job` message.
MUST_USE cJSON *job_message(const struct job *job, int64_t id);
// For a job that owns its members, as one from job_from_json does.
void job_free(struct job *job);
#define AUTO_JOB CLEANUP(job_free)
