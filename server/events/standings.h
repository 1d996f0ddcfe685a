// An event's standings: its attempts from the database, scored. That may take seconds, so it is for
// the readers' threads.
#pragma once

#include "server/events/scoring.h"

struct standings_view {
    bool frozen;   // hides what was received from the freeze on, and the finals
    bool blind;    // numbers for names
    bool rejudged; // as if the rejudge were applied
    // In a screen, a score depends on no other candidate. Unless this is 0, the rows are only the
    // previews and any with this id.
    int64_t only_id;

    // What would hold after a change. A change to the settings is made in the event instead.
    bool without_finals;
    struct {
        int64_t id; // or 0
        int64_t extra_ms;
        bool disqualified;
    } entrant;
    struct {
        int64_t id; // or 0
        bool disqualified;
    } entry;
};
#define STANDINGS_OF_PREVIEWS ((struct standings_view){.only_id = -1})

struct standings {
    struct score_rules rules;
    struct row *rows; // by rank
    size_t count;
    bool final;
    // In a screen, by problem, or 0: the staff's time, and what it would be if every entry of a
    // preview counted. Where no preview has one, it is the par.
    double staff_us[EVENT_MAX_PROBLEMS];
    double latest_staff_us[EVENT_MAX_PROBLEMS];
    bool uses_par[EVENT_MAX_PROBLEMS];

    // What the rows point into.
    struct cell *cells;
    cJSON *stored;
    struct standings_view view;
};

struct score_rules standings_rules(const struct event *event, bool frozen);
// Start with a zeroed struct.
MUST_USE bool standings_load(struct db *db, const struct event *event, struct standings_view view,
                             struct standings *standings, struct error *err);
void standings_free(struct standings *standings);
#define AUTO_STANDINGS CLEANUP(standings_free)

// NULL where the entrant has no row.
const struct row *standings_find(const struct standings *standings, int64_t entrant_id);
// Adds `cells`.
void row_add_cells(const struct standings *standings, const struct event *event,
                   const struct row *row, cJSON *into);
// A Row.
MUST_USE cJSON *row_json(const struct standings *standings, const struct event *event,
                         const struct row *row);
