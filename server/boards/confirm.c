#include "server/boards/confirm.h"

#include <math.h>

#include "base/memory.h"
#include "db/noise.h"

// Times within this share of each other may be in the wrong order by luck or drift.
#define NEAR 0.10
#define DUEL_MAX_FAILURES 2

static void line_up_add(struct line_up *line_up, const struct board_row *row)
{
    for (size_t i = 0; i < line_up->count; i++) {
        if (line_up->ids[i] == row->submission_id) {
            return;
        }
    }
    if (line_up->count < COMPARISON_MAX_ATTEMPTS) {
        line_up->ids[line_up->count++] = row->submission_id;
    }
}

// Those of the last comparison come first: if it met a slow spell of the device, and so lost them
// their places, they get them back.
static void add_neighbours(const struct board *board, struct line_up *line_up)
{
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = PODIUM; i < board_scored(board) &&
                                board->rows[i].score <= board->rows[PODIUM - 1].score * (1 + NEAR);
             i++) {
            if (pass == 1 || board->rows[i].comparison == board->last_comparison) {
                line_up_add(line_up, &board->rows[i]);
            }
        }
    }
}

bool confirm_plan(struct db *db, const struct board *board, int64_t failures,
                  struct line_up *line_up, struct error *err)
{
    *line_up = (struct line_up){0};
    bool needed = false;
    size_t scored = board_scored(board);
    for (size_t i = 0; scored > 1 && i < scored && board->rows[i].rank <= PODIUM &&
                       line_up->count < COMPARISON_MAX_ATTEMPTS;
         i++) {
        const struct board_row *row = &board->rows[i];
        struct line_up duel = {0};
        if (!row->comparison && failures < DUEL_MAX_FAILURES &&
            !line_up_duel(db, board, row, NEAR, &duel, err)) {
            return false;
        }
        if (duel.count) {
            *line_up = duel;
            return line_up_trim(db, line_up, err);
        }
        if (i < PODIUM || !row->comparison) {
            line_up_add(line_up, row);
            needed |= !row->comparison || row->comparison != board->last_comparison;
        }
    }
    if (!needed) {
        line_up->count = 0;
        return true;
    }
    size_t wanted = line_up->count;
    add_neighbours(board, line_up);
    if (!line_up_trim(db, line_up, err)) {
        return false;
    }
    // Without all who need it, one comparison would follow another for ever.
    if (line_up->count < wanted) {
        return error_set(err, ERROR_TOO_LARGE, "its best sources are too large for one job");
    }
    int64_t *first = &line_up->ids[(size_t)failures % line_up->count];
    int64_t id = *first;
    *first = line_up->ids[0];
    line_up->ids[0] = id;
    return true;
}

struct measured {
    double time_us; // 0 where it has none
    double noise;
    const char *fault; // of its own; NULL where there was none, or it may have been the site's
};

// Where the first was not timed nobody was, and another program may have been using the GPU.
static struct measured read_entry(struct result_compared entry, bool first_timed)
{
    enum verdict verdict = entry.verdict;
    if (verdict != VERDICT_ACCEPTED) {
        bool own = verdict == VERDICT_WRONG_ANSWER || verdict == VERDICT_RUNTIME_ERROR ||
                   verdict == VERDICT_TIME_LIMIT;
        return (struct measured){.fault = own ? verdict_name(verdict) : NULL};
    }
    if (entry.time_us <= 0) {
        return (struct measured){.fault = first_timed ? "a time that cannot be believed" : NULL};
    }
    return (struct measured){entry.time_us, fmin(fmax(entry.noise, 0), 1), NULL};
}

// Where the first source fails, the result is its own.
static struct result_compared entry_at(const struct result *result, size_t index)
{
    const struct result_comparison *comparison = result->comparison;
    if (!comparison && index == 0) {
        return (struct result_compared){.verdict = result->verdict, .time_us = result->time_us};
    }
    return comparison && index < comparison->entries.count
               ? comparison->entries.items[index]
               : (struct result_compared){.verdict = VERDICT_JUDGE_ERROR};
}

static bool strike(struct db *db, int64_t id, const char *fault, struct error *err)
{
    AUTO_FREE char *reason =
        string_format("It failed twice when the site measured it again, with %s.", fault);
    return entry_strike(db, id, reason, err);
}

static bool beats(const struct measured *challenger, const struct measured *holder)
{
    return !noise_hides(challenger->time_us, holder->time_us,
                        challenger->noise * challenger->time_us + holder->noise * holder->time_us);
}

bool confirm_settle(struct db *db, int64_t job_id, const struct line_up *line_up,
                    const struct result *result, bool *usable, struct error *err)
{
    struct measured all[COMPARISON_MAX_ATTEMPTS];
    bool whole = true;
    bool ok = true;
    *usable = false;
    for (size_t i = 0; i < line_up->count; i++) {
        all[i] = read_entry(entry_at(result, i), i && all[0].time_us > 0);
        whole &= all[i].time_us > 0;
        if (all[i].fault) {
            *usable = true;
            ok = ok && strike(db, line_up->ids[i], all[i].fault, err);
        }
    }
    *usable |= whole;
    for (size_t i = line_up->duel; ok && whole && i < line_up->count; i++) {
        ok = line_up->duel
                 ? entry_end_duel(db, line_up->ids[i], beats(&all[i], &all[0]), err)
                 : entry_confirm(db, line_up->ids[i], job_id, all[i].time_us, all[i].noise, err);
    }
    return ok;
}
