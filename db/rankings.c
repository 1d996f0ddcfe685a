#include "db/rankings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "db/board_index.h"
#include "db/boards.h"
#include "db/query.h"

#define POINTS_FOR_SOLVING 50
#define POINTS_FOR_SPEED 50

struct total {
    double points;
    int solved;
    int records;
    // On the last problem that they were counted for.
    size_t problem;
    double speed;
    bool has_record;
};

struct placing {
    double points;
    int64_t user_id;
};

struct tally {
    int64_t revision;
    struct total *totals; // by person
    size_t people_count;
    cJSON *solvers;           // by problem
    struct placing *placings; // by points; NULL until they are needed
    size_t count;
};

void tally_free(struct tally **tally)
{
    AUTO_FREE struct tally *old = TAKE(*tally);
    if (old) {
        free(old->totals);
        free(old->placings);
        cJSON_Delete(old->solvers);
    }
}

static const char *problem_of(const struct board *board)
{
    return json_string_or(board->facts, "problem", "");
}

// On a superseded board, a place earns its points until it has been carried over.
static bool earns_points(const struct board *board, const struct board_row *row)
{
    return !board->superseded || !row->carry.carried;
}

static bool has_earner(const struct board *board)
{
    bool found = false;
    for (size_t i = 0; i < board_scored(board) && !found; i++) {
        found = earns_points(board, &board->rows[i]);
    }
    return found;
}

// Returns how many of the board's people had not been counted for its problem.
static int count_board(struct tally *tally, const struct board *board, size_t problem, bool races)
{
    int newcomers = 0;
    double best = fmin(board->rows[0].score, board->par > 0 ? board->par : INFINITY);
    for (const struct board_row *row = board->rows; row < board->rows + board->count; row++) {
        struct total *total = &tally->totals[row->user_id];
        if (total->problem != problem) {
            newcomers++;
            tally->count += total->solved++ == 0;
            total->points += POINTS_FOR_SOLVING;
            total->problem = problem;
            total->speed = 0;
            total->has_record = false;
        }
        bool scores = races && row->score > 0 && earns_points(board, row);
        double speed = scores ? best / row->shared_score : 0;
        if (speed > total->speed) {
            total->points += POINTS_FOR_SPEED * (speed - total->speed);
            total->speed = speed;
        }
        if (scores && row->rank == 1 && !total->has_record) {
            total->records++;
            total->has_record = true;
        }
    }
    return newcomers;
}

// Counts the problem whose boards start at `first`, and returns where they end. A model gives way
// to measurements: costs earn points only while nobody has a time.
static size_t count_problem(struct tally *tally, const struct board_index *index, size_t first)
{
    struct board *const *boards = index->boards;
    const char *problem = problem_of(boards[first]);
    bool timed = false;
    size_t end = first;
    for (; end < index->count && strcmp(problem_of(boards[end]), problem) == 0; end++) {
        timed |= boards[end]->timed && has_earner(boards[end]);
    }
    int solvers = 0;
    for (size_t i = first; i < end; i++) {
        if (boards[i]->installed && boards[i]->count) {
            solvers += count_board(tally, boards[i], end, boards[i]->timed == timed);
        }
    }
    cJSON_AddNumberToObject(tally->solvers, problem, solvers);
    return end;
}

static bool read_tally(struct db *db, struct board_index **index, struct error *err)
{
    if (!board_index_read(db, index, err)) {
        return false;
    }
    struct board_index *boards = *index;
    if (!boards->tally || boards->tally->revision != boards->revision) {
        tally_free(&boards->tally);
        struct tally *tally = boards->tally = memory_new(1, sizeof *tally);
        *tally =
            (struct tally){.revision = boards->revision,
                           .totals = memory_new(boards->people_count + 1, sizeof *tally->totals),
                           .people_count = boards->people_count,
                           .solvers = cJSON_CreateObject()};
        for (size_t i = 0; i < boards->count;) {
            i = count_problem(tally, boards, i);
        }
    }
    return true;
}

static double points_of(const struct total *total)
{
    return round(10 * total->points) / 10;
}

static int by_points(const void *a, const void *b, void *index)
{
    const struct placing *left = a;
    const struct placing *right = b;
    if (left->points != right->points) {
        return left->points < right->points ? 1 : -1;
    }
    return strcasecmp(board_index_name(index, left->user_id),
                      board_index_name(index, right->user_id));
}

static const struct placing *placings_of(struct board_index *index)
{
    struct tally *tally = index->tally;
    if (!tally->placings) {
        struct placing *next = tally->placings = memory_new(tally->count + 1, sizeof *next);
        for (size_t id = 0; id < tally->people_count; id++) {
            if (tally->totals[id].solved) {
                *next++ = (struct placing){points_of(&tally->totals[id]), (int64_t)id};
            }
        }
        qsort_r(tally->placings, tally->count, sizeof *next, by_points, index);
    }
    return tally->placings;
}

// A Standings, or NULL for one who has solved nothing.
static cJSON *standings_json(struct board_index *index, int64_t user_id)
{
    const struct tally *tally = index->tally;
    if ((size_t)user_id >= tally->people_count || !tally->totals[user_id].solved) {
        return NULL;
    }
    const struct total *total = &tally->totals[user_id];
    const struct placing *placings = placings_of(index);
    size_t ahead = 0;
    for (size_t end = tally->count; ahead < end;) {
        size_t middle = (ahead + end) / 2;
        bool better = placings[middle].points > points_of(total);
        *(better ? &ahead : &end) = middle + better;
    }
    cJSON *json = cJSON_CreateObject();
    json_add_integer(json, "rank", (int64_t)ahead + 1);
    cJSON_AddStringToObject(json, "user", board_index_name(index, user_id));
    cJSON_AddNumberToObject(json, "points", points_of(total));
    json_add_integer(json, "solved", total->solved);
    json_add_integer(json, "records", total->records);
    return json;
}

bool ranking_list(struct db *db, const struct user *reader, struct page page, cJSON *into,
                  struct error *err)
{
    struct board_index *index = NULL;
    if (!read_tally(db, &index, err)) {
        return false;
    }
    int64_t total = (int64_t)index->tally->count;
    json_add_integer(into, "total", total);
    cJSON *entries = cJSON_AddArrayToObject(into, "entries");
    for (int64_t i = page.offset; i < total && i < page.offset + page.limit; i++) {
        cJSON_AddItemToArray(entries, standings_json(index, placings_of(index)[i].user_id));
    }
    cJSON_AddItemToObject(into, "me", standings_json(index, reader->id));
    return true;
}

bool ranking_solvers(struct db *db, const char *problem, cJSON *into, struct error *err)
{
    struct board_index *index = NULL;
    if (!read_tally(db, &index, err)) {
        return false;
    }
    json_add_integer(into, "solvers", json_integer(index->tally->solvers, problem));
    return true;
}

bool ranking_profile(struct db *db, const struct user *user, cJSON *into, struct error *err)
{
    const struct query *solved =
        SQL("SELECT problem, title, description AS \"board:json\" FROM"
            " (SELECT *, row_number() OVER (PARTITION BY problem ORDER BY preference DESC, id DESC)"
            "  AS choice FROM bests CROSS JOIN board_details ON id = board_id WHERE user_id = ?)"
            " JOIN problems ON slug = problem WHERE choice = 1 ORDER BY slug",
            INTEGER(user->id));
    struct board_index *index = NULL;
    if (!read_tally(db, &index, err) || !query_list(db, solved, into, "solved", err)) {
        return false;
    }
    cJSON_AddItemToObject(into, "standings", standings_json(index, user->id));
    cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, json_member(into, "solved")) {
        const struct board *board =
            board_index_find(index, json_integer(json_member(entry, "board"), "id"));
        json_add_integer(entry, "people", (int64_t)board->count);
        board_row_describe(board, board_row_of(board, user->id), entry);
    }
    return true;
}

bool ranking_activity(struct db *db, const struct user *user, int64_t since_ms, cJSON *into,
                      struct error *err)
{
    const struct query *activity =
        SQL("SELECT date(created_ms / 1000, 'unixepoch') AS day, count(*) AS submissions"
            " FROM submissions WHERE user_id = ? AND kind = 'submit' AND created_ms >= ?"
            " AND purpose = 'practice'"
            " GROUP BY day ORDER BY day",
            INTEGER(user->id), INTEGER(since_ms));
    return query_list(db, activity, into, "activity", err);
}
