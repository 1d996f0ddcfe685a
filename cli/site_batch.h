// Has a site judge a batch's tasks, as fast as the account's limits allow.
#pragma once

#include "cli/batch_task.h"
#include "cli/remote.h"

struct site_batch {
    const struct remote *remote;
    const char *device; // or NULL
    long contest;       // or 0

    char salt[64];      // of its idempotency keys
    int64_t full_ms;    // when the site last had no room
    int64_t failing_ms; // since when it has not answered, or 0
};

// A batch that resumes with the same results file, or -1 for none, gets back the submissions that
// were under way, so that none is judged twice.
void site_batch_begin(struct site_batch *site, int results_fd);
bool site_batch_has_room(const struct site_batch *site);
// These two fail where no other task would fare better. A task that is sent may stay waiting.
MUST_USE bool site_batch_send(struct site_batch *site, struct task *task, struct error *err);
// Takes in the results that have come, after a short pause if there is none.
MUST_USE bool site_batch_collect(struct site_batch *site, struct task *const *tasks, size_t count,
                                 struct error *err);
