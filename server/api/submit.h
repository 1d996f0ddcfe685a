// Reading a program from a request's body.
#pragma once

#include "server/site/request.h"

MUST_USE bool submit_read_source(const struct request *request, const char **source,
                                 struct error *err);
// The same, but it may be empty.
MUST_USE bool submit_read_draft(const struct request *request, const char **source,
                                struct error *err);
// Checks the members of a `play` job that `given` has, and copies them into `options`.
MUST_USE bool submit_read_play_options(const cJSON *given, cJSON *options, struct error *err);
// Fails with ERROR_TOO_MANY if the kind is slow, and the caller has had their share of such jobs.
// Their rate is multiplied by `factor`.
MUST_USE bool submit_admit_slow_job(struct request *request, const char *kind, int64_t factor,
                                    struct error *err);
