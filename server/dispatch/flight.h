// A job on its way from the queue to a verdict: who has it, what they have said, and whose fault it
// is when that goes wrong. Nothing here touches the database.
#pragma once

#include "base/buffer.h"
#include "db/queue.h"
#include "server/dispatch/roster.h"

#define FLIGHT_MAX_RETRIES 2
// For this many attempts, a host that was too busy to judge a job uses up none of those retries.
#define FLIGHT_BUSY_ATTEMPTS 20

// Where an unfinished submission stands.
struct live {
    int64_t queue_position; // 0 once it runs
    char stage[16];
    int64_t done;
    int64_t total;
};

enum flight_state {
    FLIGHT_OFFERED,  // it is at the broker
    FLIGHT_HELD,     // a judge has it
    FLIGHT_DECLINED, // it sits out until its deadline, so that it does not block the queue
    FLIGHT_ENDED,    // the database is yet to be told
};

struct flight {
    struct lease lease;
    cJSON *job; // its message
    enum flight_state state;
    struct model *model; // while it is offered
    struct seat *seat;   // while it is held
    int64_t deadline_ms; // monotonic; unless one of the server's own judges has it
    struct live live;
    struct buffer output;
    int64_t offers; // with each, its progress and output start again
    bool cancelled;
    cJSON *result; // once it has ended; NULL to wait in the queue again
    char *fault;   // with a judge_error, the reason, which only admins may read

    int64_t (*now_ms)(void); // the site's clock
    int64_t held_since_ms;
    int64_t used_ms;    // on judges that no longer hold it
    int64_t charged_ms; // to its author, so far
};

// Takes the job. The flight is ended until it is offered or held.
MUST_USE struct flight *flight_new(const struct lease *lease, cJSON *job, int64_t (*now_ms)(void));
void flight_free(struct flight *flight);

void flight_offer(struct flight *flight, struct model *model);
void flight_hold(struct flight *flight, struct seat *seat);
// Ends it with no fault: it waits again, unless it is cancelled.
void flight_return(struct flight *flight);
// Takes what fleet/crew.h says that an owner hears.
void flight_hear(struct flight *flight, const cJSON *message);
// Its judge is gone, so it will run alone from now on. It ends only if that was its last chance,
// and otherwise yields true.
MUST_USE bool flight_survive_loss(struct flight *flight, bool blamed, const char *reason);
// What its author should be charged now; negative if they were charged too much while it ran.
int64_t flight_owed_ms(const struct flight *flight);

MUST_USE cJSON *result_of_cancelling(void);
