// The reports of `profile` jobs, in base64.
#pragma once

#include "db/db.h"

#define PROFILE_REPORTS_KEPT 250
#define PROFILE_REPORTS_KEPT_EACH 10

// Also drops the oldest, past either limit. Call in a transaction.
MUST_USE bool profile_report_store(struct db *db, int64_t submission_id, const char *base64,
                                   struct error *err);
// Adds `ncu_report`, where the report is still kept.
MUST_USE bool profile_report_read(struct db *db, int64_t submission_id, cJSON *into,
                                  struct error *err);
