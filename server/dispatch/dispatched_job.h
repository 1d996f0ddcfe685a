// A job on its way from the queue to a verdict: who has it, what they have said, and whose fault it
// is when that goes wrong. Nothing here touches the database.
#pragma once

#include "base/buffer.h"
#include "db/queue.h"
#include "fleet/channel.h"
#include "protocol/result.h"
#include "server/dispatch/registry.h"

#define JOB_MAX_RETRIES 2
// For this many attempts, a host that was too busy to judge a job uses up none of those retries.
#define JOB_BUSY_ATTEMPTS 20

// Where an unfinished submission stands.
struct live {
    int64_t queue_position; // 0 once it runs
    char stage[16];
    int64_t done;
    int64_t total;
};

enum dispatched_job_state {
    DISPATCHED_OFFERED,  // it is at the broker
    DISPATCHED_HELD,     // a judge has it
    DISPATCHED_DECLINED, // it sits out until its deadline, so that it does not block the queue
    DISPATCHED_ENDED,    // the database is yet to be told
};

struct dispatched_job {
    struct lease lease;
    struct job job;
    char *ticket; // that names this attempt at the broker; NULL for one of the server's own judges
    enum dispatched_job_state state;
    struct model *model;            // while it is offered
    struct registered_judge *judge; // while it is held
    int64_t deadline_ms;            // monotonic; unless one of the server's own judges has it
    struct live live;
    struct buffer output;
    int64_t offers; // with each, its progress and output start again
    bool cancelled;
    char judged_on[CHANNEL_ADDRESS_BYTES]; // the host that gave its result; "" for the server's own
    struct result *result;                 // once it has ended; NULL to wait in the queue again
    char *fault; // with a judge_error, the reason, which only admins may read

    int64_t (*now_ms)(void); // the site's clock
    int64_t held_since_ms;
    int64_t used_ms;    // on judges that no longer hold it
    int64_t charged_ms; // to its author, so far
};

// Takes the job. The job is ended until it is offered or held.
MUST_USE struct dispatched_job *dispatched_job_new(const struct lease *lease, struct job job,
                                                   int64_t (*now_ms)(void));
void dispatched_job_free(struct dispatched_job *dispatched);

void dispatched_job_offer(struct dispatched_job *dispatched, struct model *model);
void dispatched_job_hold(struct dispatched_job *dispatched, struct registered_judge *judge);
// Ends it with no fault: it waits again, unless it is cancelled.
void dispatched_job_return(struct dispatched_job *dispatched);
// Takes what fleet/supervisor.h says that an owner hears.
void dispatched_job_hear(struct dispatched_job *dispatched, const cJSON *message);
// Its judge is gone, so it will run alone from now on. It ends only if that was its last chance,
// and otherwise yields true.
MUST_USE bool dispatched_job_survive_loss(struct dispatched_job *dispatched, bool blamed,
                                          const char *reason);
// What its author should be charged now; negative if they were charged too much while it ran.
int64_t dispatched_job_owed_ms(const struct dispatched_job *dispatched);

// The caller owns it.
MUST_USE struct result result_of_cancelling(void);
