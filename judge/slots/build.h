// Compiles the three kinds of file that a judge runs, each on a thread, so that a reference, a
// submission and an executor's start all overlap.
#pragma once

#include <pthread.h>

#include "judge/slots/judging.h"

struct build {
    const struct toolchain *toolchain;
    struct recent_builds *recent; // NULL for our own files
    struct compile_request request;
    struct compile_header headers[2];
    char architecture[16];
    char *entry;
    struct buffer helpers;
    const struct job_observer *observer; // NULL for our own files

    pthread_t thread;
    bool running;
    bool succeeded;
    struct error err;
    struct compilation compilation;
};

// As compiler_prepare, for the judge's device.
void build_prepare(const struct judge *judge);

// Each starts a zeroed build, which must not move afterwards.
void build_start_support(struct build *build, const struct judge *judge);
void build_start_reference(struct build *build, const struct judge *judge,
                           const struct problem *problem);
void build_start_submission(struct build *build, const struct judging *judging);
// The submission again, for DEVICE_CODE_LISTING.
void build_start_listing(struct build *build, const struct judging *judging);
// Triton's kernels that a call has asked for, by a rehearsal with these orders.
void build_start_late(struct build *build, const struct judge *judge,
                      const struct job_observer *observer, const struct triton_program *program,
                      const cJSON *orders);
// More kernels of the judge's own.
void build_start_kernels(struct build *build, const struct judge *judge, const char *file_name,
                         const char *source, struct compile_header header);

// Waits, and leaves the outcome to the caller.
MUST_USE bool build_wait(struct build *build, struct error *err);
// Waits for one of our own files, which it is an error not to compile.
MUST_USE bool build_finish_own(struct build *build, struct error *err);
// Waits for the submission, and gives it its verdict where it does not compile.
MUST_USE bool build_finish_submission(struct build *build, struct judging *judging,
                                      struct error *err);

// Waits, where it still runs.
void build_free(struct build *build);
#define AUTO_BUILD CLEANUP(build_free)
