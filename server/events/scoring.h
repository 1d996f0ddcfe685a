// From attempts to standings. Pure functions: start with zeroed rows, add each attempt in order of
// receipt, add the rounds of any finals, then finish.
#pragma once

#include "db/attempts.h"

#define FINALS_MAX_ROUNDS 9

enum scoring {
    SCORING_SPEED,
    SCORING_SOLVED,
    SCORING_CREDIT, // a screen's
};

struct score_rules {
    enum scoring scoring;
    size_t problem_count;
    int64_t starts_ms;
    int64_t hidden_from_ms; // 0 where every result shows
    int64_t penalty_minutes;
    int64_t speed_percent;
    bool modelled; // on the emulator, where every `time_us` below holds a cost
    int64_t weights[EVENT_MAX_PROBLEMS]; // in a screen
};

// One entrant on one problem.
struct cell {
    int64_t submission_id; // that counts, or 0
    int64_t received_ms;
    bool solved;
    bool best;
    int64_t first_accepted_id; // or 0
    bool first;                // to be accepted
    int attempts;
    int pending;
    double time_us;
    double points;

    double correctness;
    double speed;
    double staff_us; // set it before the first attempt; 0 without a staff time

    double rounds_us[FINALS_MAX_ROUNDS];
    int timed_rounds;
    int failed_rounds;
    double spread_us;
    bool tied;
};

struct row {
    int64_t entrant_id;
    const char *name;
    int64_t ends_ms; // their own, in a contest
    bool preview;    // sets the staff's times
    int entries;     // that came in time, and are not disqualified
    int rank;
    int solved;
    double points;
    int64_t penalty_minutes;
    struct cell *cells;
};

void score_attempt(const struct score_rules *rules, struct cell *cell,
                   const struct attempt *attempt);
// Its id is that of the entry which was timed again.
void score_round(struct cell *cell, const struct attempt *round);
// Gives points and ranks, and sorts the rows by rank.
void score_finish(const struct score_rules *rules, struct row *rows, size_t count);
// Since the start.
int64_t score_minute(const struct score_rules *rules, const struct cell *cell);
