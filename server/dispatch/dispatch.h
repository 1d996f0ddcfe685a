// Hands the queue's jobs to the judges, and records what they find. docs/guides/fleet.md gives the
// rules.
//
// The database is the record: a job stays in its queue until its one verdict is written. What has
// ended and what starts in one turn is one transaction, and while the database refuses that, the
// results are kept and offered again.
//
//   registry.h   the judges and their models      dispatched_job.h   a job that is out
//   placing.h    where each job goes              remote.h           other hosts, over NATS
//   advance.h    that transaction                 describe.c         for people and monitors
//   idle.h       jobs for judges that have nothing to do
//   examinations.h   the idle jobs that follow verdicts up
#pragma once

#include "catalogue/catalogue.h"
#include "fleet/supervisor.h"
#include "server/dispatch/dispatched_job.h"
#include "server/dispatch/examinations.h"
#include "server/dispatch/idle.h"
#include "server/http/histogram.h"
#include "server/settings.h"

#define DISPATCH_MAX_WATCHED (HOST_MAX_JUDGES + 1)

struct dispatch_setup {
    const struct server_settings *settings;
    const struct catalogue *catalogue;
    const char *packages_folder; // where the site's own are, as package_path has it
    // What is known of this submission has changed; with an id of 0, of any that waited.
    void (*on_change)(void *context, int64_t id);
    void *context;
};

// Others may read these fields. Times are monotonic. A dispatch must not move.
struct dispatch {
    struct db *db;
    struct dispatch_setup setup;
    struct registry registry;
    struct supervisor supervisor;
    struct registered_judge *own_judges[HOST_MAX_JUDGES]; // as in the supervisor
    struct remote *remote;                                // NULL without a broker
    struct dispatched_job **jobs;
    size_t job_count;
    struct idle_jobs idle;
    struct examinations examinations;

    char *devices_up;          // a JSON array of the models that are judging
    bool recovered;            // the jobs that the last run left are back in the queue
    bool device_noted;         // the database has the site's present model
    bool stirred;              // a job may have ended, or be able to start
    int64_t places_due_ms;     // to tell of new places in the queue; INT64_MAX where none has moved
    int64_t places_told_ms;    // when that was last done
    int64_t waiting;           // jobs, as of then
    int64_t database_retry_ms; // 0 unless the database has failed
    struct error database_trouble;

    uint64_t retries;
    uint64_t verdicts[VERDICT_COUNT];
    struct histogram waits; // from submitting to those verdicts
};

// Writes nothing, so that it works on a full disk.
MUST_USE bool dispatch_start(struct dispatch *dispatch, struct db *db,
                             const struct dispatch_setup *setup, struct error *err);
// Starts no more jobs, for good.
void dispatch_begin_stopping(struct dispatch *dispatch);
// A job that is running stays in the queue, for the next start. Takes a zeroed dispatch.
void dispatch_stop(struct dispatch *dispatch);

// Fills DISPATCH_MAX_WATCHED or fewer, and returns how many.
size_t dispatch_watch(const struct dispatch *dispatch, struct pollfd *watched);
// Call with those once polled, and at the deadline. Fails, with the reason, only at the start: if
// none of the server's own judges can work, or the broker refuses it.
MUST_USE bool dispatch_turn(struct dispatch *dispatch, const struct pollfd *watched,
                            struct error *err);
int64_t dispatch_deadline_ms(const struct dispatch *dispatch);
// Whether that start is over.
bool dispatch_has_started(const struct dispatch *dispatch);

// Call after adding to the queue, or deleting from it. It is cheap: the work is in the next turn.
void dispatch_queue_changed(struct dispatch *dispatch);
// Call after deleting a person.
void dispatch_forget_user(struct dispatch *dispatch, int64_t user_id);
// Does nothing to a finished submission.
MUST_USE bool dispatch_cancel(struct dispatch *dispatch, int64_t id, struct error *err);
// Gives no new job to the judge of that name, or with NULL to any; or undoes that. It lasts through
// any restart. Fails with ERROR_NOT_FOUND.
MUST_USE bool dispatch_drain(struct dispatch *dispatch, const char *judge, bool drained,
                             struct error *err);

// NULL unless the submission has left the queue for a judge.
struct dispatched_job *dispatch_find_job(const struct dispatch *dispatch, int64_t id);
// For the parts of the dispatcher: passes on what the judge that holds the job says of it.
void dispatch_hear(struct dispatch *dispatch, struct dispatched_job *dispatched,
                   const cJSON *message);

// Whether some judge, up or not, has this device model; and whether one is judging.
bool dispatch_knows_device(const struct dispatch *dispatch, const char *device);
bool dispatch_device_is_up(const struct dispatch *dispatch, const char *device);
// Whether one is judging on this device, with this toolchain and, if it is the emulator, this cost
// model. With a NULL toolchain, any judge of the device will do.
bool dispatch_has_judge(const struct dispatch *dispatch, const char *device, const char *toolchain,
                        int64_t cost_model);
// Fails with ERROR_INVALID, naming the models that there are, unless it knows this one.
MUST_USE bool dispatch_check_device(const struct dispatch *dispatch, const char *device,
                                    struct error *err);

// The languages of the judges, up or not, that a job for this device may go to. NULL and "" are as
// in the queue: any GPU, and any judge. It always has the default language.
unsigned dispatch_languages(const struct dispatch *dispatch, const char *device);
// Fails with ERROR_INVALID, naming one that is not among those.
MUST_USE bool dispatch_check_languages(const struct dispatch *dispatch, const char *device,
                                       unsigned languages, struct error *err);

struct dispatch_counts {
    uint64_t judges;
    uint64_t judges_up; // and not draining
    uint64_t judges_down;
    uint64_t slots; // of those that are up
    uint64_t restarts;
};

struct dispatch_counts dispatch_count(const struct dispatch *dispatch);

enum dispatch_audience {
    AUDIENCE_ANYONE,
    AUDIENCE_ADMIN, // alone hears names and reasons, which tell of the hosts
};

// Adds `judges`, and for admins `broker` and `draining`.
void dispatch_describe(const struct dispatch *dispatch, enum dispatch_audience audience,
                       cJSON *into);
// Adds `status`, whether the broker is up, and the above. True while jobs can be judged.
bool dispatch_describe_health(const struct dispatch *dispatch, enum dispatch_audience audience,
                              cJSON *into);
