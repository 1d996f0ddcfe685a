// A job's result, on its way from a judge to the database.
#pragma once

#include "db/queue.h"
#include "protocol/result.h"

// Drops whatever this job may not claim: a rank for anything but an accepted `submit`, any time
// from the emulator and any cost from a GPU. Fails with ERROR_INVALID where it is ranked, and
// cannot be.
MUST_USE bool result_admit(struct result *result, const struct job *job, struct error *err);
// Takes a result that was admitted, or that the server made. Fails as queue_finish does.
MUST_USE bool result_record(struct db *db, const struct lease *lease, const struct result *result,
                            int64_t now_ms, struct error *err);
