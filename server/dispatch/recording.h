// A job's result, on its way from a worker to the database.
#pragma once

#include "db/queue.h"

// A result that the server gives by itself. The caller owns it.
MUST_USE cJSON *result_new(enum verdict verdict, const char *message);
// Holds a worker's result to the protocol, and drops whatever this job may not claim: a rank for
// anything but an accepted `submit`, any time from the emulator and any cost from a GPU. Fails with
// ERROR_INVALID.
MUST_USE bool result_admit(cJSON *result, const cJSON *job, struct error *err);

// These two take a result that was made or admitted above.
enum verdict result_verdict(const cJSON *result);
// Fails as queue_finish does.
MUST_USE bool result_record(struct db *db, const struct lease *lease, const cJSON *result,
                            int64_t now_ms, struct error *err);
