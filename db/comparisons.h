// The site's own jobs for its boards, and what they find. server/boards/confirm.h has the rules.
#pragma once

#include "db/boards.h"
#include "protocol/job_kind.h"

#define COMPARISON_MAX_ATTEMPTS 5

// Submissions to time side by side.
struct line_up {
    int64_t ids[COMPARISON_MAX_ATTEMPTS];
    size_t count;
    bool duel; // all are one person's, and the first is the holder
};

// Drops from the end those that one job message could not carry.
MUST_USE bool line_up_trim(struct db *db, struct line_up *line_up, struct error *err);
// Yields a duel for the row, or an empty line-up where it needs none: one is needed where the
// person's holder was in the board's last comparison, and the row is within `near` of its time.
MUST_USE bool line_up_duel(struct db *db, const struct board *board, const struct board_row *row,
                           double near, struct line_up *line_up, struct error *err);

// What a job of the site's does for a board, which has at most one of each in the queue.
enum board_task {
    TASK_COMPARE,
    TASK_BASELINE,
    TASK_PLAIN, // these two submit the solution of that name: see db/par.h
    TASK_TUNED,
    TASK_COUNT,
};

const char *board_task_name(enum board_task task);

struct board_job {
    int64_t id; // 0 where none is in the queue
    bool running;
    int64_t failures; // in a row
    int64_t retry_ms; // none is to be queued before this
};

MUST_USE bool board_job_read(struct db *db, int64_t board_id, enum board_task task,
                             struct board_job *job, struct error *err);
// Queues the job, or gives the one that waits this line-up. A baseline has an empty one.
MUST_USE bool board_job_queue(struct db *db, const struct board *board, enum board_task task,
                              const struct line_up *line_up, int64_t now_ms, struct error *err);
// The board has no such job in the queue. The hash comes back in the finished job.
MUST_USE bool board_job_queue_solution(struct db *db, const struct board *board,
                                       enum board_task task, const char *source, const char *hash,
                                       int64_t now_ms, struct error *err);
// Deletes it with its result. After a failure the next must wait: a minute, doubling to a day.
MUST_USE bool board_job_end(struct db *db, int64_t job_id, bool failed, int64_t now_ms,
                            struct error *err);
// Lets whatever has failed be tried again at once.
MUST_USE bool board_jobs_forgive(struct db *db, struct error *err);

struct finished_job {
    int64_t board_id; // 0 where it is none of these jobs
    enum board_task task;
    char hash[64];     // of a solution
    bool on_its_board; // it was judged with that version, device, toolchain and cost model
    bool outdated;     // one of the line-up has been deleted or disqualified
    // In place of an entry that was carried over, it has the rerun that stands for it on this
    // board. Those are the ids that entry_confirm, entry_end_duel and entry_strike take.
    struct line_up line_up;
};

MUST_USE bool board_job_identify(struct db *db, int64_t job_id, const struct board_key *judged,
                                 struct finished_job *job, struct error *err);

MUST_USE bool board_set_baseline(struct db *db, int64_t board_id, const char *name,
                                 const char *version, double time_us, struct error *err);
// Makes it its author's holder, with this time.
MUST_USE bool entry_confirm(struct db *db, int64_t id, int64_t comparison, double time_us,
                            double noise, struct error *err);
MUST_USE bool entry_end_duel(struct db *db, int64_t id, bool won, struct error *err);
// The second strike in a row disqualifies it, for this reason.
MUST_USE bool entry_strike(struct db *db, int64_t id, const char *reason, struct error *err);

// Yields `problem` and `source` of the first, or NULL unless both are accepted attempts of this
// person's at one problem. A run in an event will not do: it would be timed without being entered.
MUST_USE bool attempts_find_pair(struct db *db, int64_t user_id, const struct line_up *pair,
                                 cJSON **found, struct error *err);
// The options of its job, as text that the caller frees.
MUST_USE char *line_up_options(const struct line_up *line_up);
