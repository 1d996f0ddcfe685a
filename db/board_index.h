// Every board in memory, in order and with its ranks, so that reading one costs the same however
// much is stored. It follows the database: triggers note what changes, and board_index_read takes
// that in.
#pragma once

#include "db/users.h"
#include "protocol/language.h"

// The ranks whose times are confirmed.
#define PODIUM 3

// Of a person on a superseded board: their row of `carry_overs`.
struct carry_state {
    int64_t retry_ms;
    int32_t onto_id;
    int32_t judged;
    int32_t failures;
    bool queued;
    bool settled; // nothing is left to judge, for a board that is not superseded
    bool carried; // it has been settled at some time, and so earns no more points for speed
};

// What is left to do on a superseded board. server/boards/carry_over.c keeps it.
struct carry_backlog {
    bool examined;    // cleared by any change
    int64_t queued;   // people
    int64_t round;    // the earliest in which somebody is ready to go on, or INT64_MAX
    int64_t retry_ms; // when another will be, or INT64_MAX
};

// A person's best.
struct board_row {
    int64_t user_id;
    int64_t submission_id;
    int64_t created_ms;
    int64_t comparison;  // that confirmed its time, or 0; later ones are higher
    double score;        // microseconds or modelled cost; 0, which stands last, for neither
    double shared_score; // the best among those that it ties with
    float noise;         // as a share of a confirmed time
    int32_t rank;
    bool tied;
    bool published;
    bool copied; // from one of the problem's own solutions, and so without a score
    struct carry_state carry;
};

struct board {
    int64_t id;
    // `problem`, `device`, `toolchain`, and any `cost_model`, `baseline`, `plain` and `tuned`.
    cJSON *facts;
    double par; // or 0
    bool timed;
    bool current;
    bool retired;
    bool superseded;        // it is retired, or not current
    bool installed;         // its problem, in whatever version
    struct board_row *rows; // by rank, then by score, then the earlier first
    size_t count;
    int64_t last_comparison;

    // For server/site/board_scheduler.c.
    bool has_judge;      // that adds to it
    bool served;         // a judge can time for it
    bool examined;       // cleared by any change
    int64_t retry_ms;    // when to examine it again regardless, or 0
    int64_t replaced_ms; // since when its device's judges have all been of another kind, or 0
    struct carry_backlog backlog;
    bool par_pending;     // its start or its par is still to be measured
    int64_t par_retry_ms; // when to look at that again; a change to its facts or jobs clears it

    struct row_key *keys; // by person
    cJSON *records;       // NULL until db/boards.c needs them, and after what may change them
};

struct board_index {
    struct board **boards; // by problem
    size_t count;
    struct person *people; // by id
    size_t people_count;
    int64_t revision; // grows whenever a row or a par changes

    struct tally *tally; // db/rankings.c makes and frees it
    struct noted_change *notes;
    size_t note_count;
};

// Yields the index, up to date; the database owns it. Rows move at the next call. Never call it in
// a transaction that may yet be rolled back.
MUST_USE bool board_index_read(struct db *db, struct board_index **index, struct error *err);
void board_index_free(struct board_index **index);

// Fills a zeroed board, which is no part of the index, with each person's best in one language. Its
// work grows with the board's entries. The caller frees it in any case.
MUST_USE bool board_load_language(struct db *db, int64_t id, enum language language,
                                  struct board *board, struct error *err);
void board_free(struct board *board);

// These two yield NULL where there is none.
struct board *board_index_find(const struct board_index *index, int64_t id);
const struct board_row *board_row_of(const struct board *board, int64_t user_id);
// Whether the two are of one problem and device.
bool board_is_related(const struct board *a, const struct board *b);
// Of somebody who is on a board.
const char *board_index_name(const struct board_index *index, int64_t user_id);
// How many rows would stand before such an entry.
size_t board_place(const struct board *board, double score, int64_t submission_id);
// How many rows have a score. They come first.
size_t board_scored(const struct board *board);
// Whether a score, which is no better than the row's, ties with it.
bool board_ties(const struct board *board, const struct board_row *row, double score, double noise);
