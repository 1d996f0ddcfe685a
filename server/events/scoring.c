#include "server/events/scoring.h"

#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "db/noise.h"

static bool is_excused(enum verdict verdict)
{
    return verdict == VERDICT_COMPILE_ERROR || verdict == VERDICT_CANCELLED ||
           verdict == VERDICT_UNSUPPORTED || verdict == VERDICT_JUDGE_ERROR;
}

void score_attempt(const struct score_rules *rules, struct cell *cell,
                   const struct attempt *attempt)
{
    if (rules->scoring == SCORING_SOLVED && cell->solved) {
        return;
    }
    // Compare receipt time, not finish time: a slow queue must not push an entry past the freeze.
    if (!attempt->judged ||
        (rules->hidden_from_ms && attempt->created_ms >= rules->hidden_from_ms)) {
        cell->pending++;
        return;
    }
    if (is_excused(attempt->verdict)) {
        return;
    }
    cell->attempts++;
    double time_us = attempt->fit ? attempt->time_us : 0;
    bool solves =
        attempt->verdict == VERDICT_ACCEPTED && (rules->scoring != SCORING_SPEED || time_us > 0);
    double correctness = solves ? 1 : attempt->passed_share;
    bool better =
        cell->solved
            ? solves && time_us > 0 && (cell->time_us == 0 || time_us < cell->time_us)
            : solves || (rules->scoring == SCORING_CREDIT && correctness >= cell->correctness);
    if (better) {
        cell->submission_id = attempt->id;
        cell->received_ms = attempt->created_ms;
        cell->solved = solves;
        cell->time_us = time_us;
        cell->correctness = correctness;
    }
}

void score_round(struct cell *cell, const struct attempt *round)
{
    if (round->id != cell->submission_id || !round->judged || is_excused(round->verdict)) {
        return;
    }
    if (round->verdict != VERDICT_ACCEPTED) {
        cell->failed_rounds++;
    } else if (round->fit && cell->timed_rounds < FINALS_MAX_ROUNDS) {
        cell->rounds_us[cell->timed_rounds++] = round->time_us;
    }
}

static int compare(double a, double b)
{
    return (a > b) - (a < b);
}

static int by_value(const void *a, const void *b)
{
    return compare(*(const double *)a, *(const double *)b);
}

static void settle_rounds(struct cell *cell)
{
    int count = cell->timed_rounds;
    double *times = cell->rounds_us;
    if (count) {
        qsort(times, (size_t)count, sizeof *times, by_value);
        cell->time_us = (times[(count - 1) / 2] + times[count / 2]) / 2;
        cell->spread_us = (times[count - 1] - times[0]) / 2;
    }
    cell->solved &= !cell->failed_rounds;
}

static bool is_inside_noise(const struct cell *faster, const struct cell *slower)
{
    return faster->timed_rounds && slower->timed_rounds &&
           noise_hides(faster->time_us, slower->time_us, faster->spread_us + slower->spread_us);
}

static int by_time(const void *a, const void *b)
{
    return compare((*(struct cell *const *)a)->time_us, (*(struct cell *const *)b)->time_us);
}

static void score_speed(struct row *rows, size_t count, size_t problem)
{
    AUTO_FREE struct cell **cells = memory_new(count + 1, sizeof(struct cell *));
    size_t solvers = 0;
    for (size_t i = 0; i < count; i++) {
        struct cell *cell = &rows[i].cells[problem];
        settle_rounds(cell);
        cells[solvers] = cell;
        solvers += cell->solved;
    }
    qsort(cells, solvers, sizeof(struct cell *), by_time);
    for (size_t i = 0, head = 0; i < solvers; i++) {
        if (i > 0 && is_inside_noise(cells[head], cells[i])) {
            cells[head]->tied = cells[i]->tied = true;
        } else {
            head = i;
        }
        cells[i]->points = 100 * cells[0]->time_us / cells[head]->time_us;
        cells[i]->best = cells[head]->time_us == cells[0]->time_us;
    }
}

int64_t score_minute(const struct score_rules *rules, const struct cell *cell)
{
    return (cell->received_ms - rules->starts_ms) / MINUTE_MS;
}

static void score_solved(const struct score_rules *rules, struct row *rows, size_t count,
                         size_t problem)
{
    struct cell *first = NULL;
    for (size_t i = 0; i < count; i++) {
        struct cell *cell = &rows[i].cells[problem];
        if (cell->solved) {
            cell->points = 1;
            rows[i].penalty_minutes +=
                score_minute(rules, cell) + (cell->attempts - 1) * rules->penalty_minutes;
            first = first && first->submission_id < cell->submission_id ? first : cell;
        }
    }
    if (first) {
        first->best = true;
    }
}

// Without a staff time there is no scale for speed, and correctness has all the weight.
static void score_credit(const struct score_rules *rules, struct row *rows, size_t count,
                         size_t problem)
{
    double staff_us = 0;
    for (size_t i = 0; i < count; i++) {
        double time_us = rows[i].cells[problem].time_us;
        if (rows[i].preview && time_us > 0 && (staff_us == 0 || time_us < staff_us)) {
            staff_us = time_us;
        }
    }
    double weight = staff_us > 0 ? (double)rules->speed_percent : 0;
    for (size_t i = 0; i < count; i++) {
        struct cell *cell = &rows[i].cells[problem];
        cell->staff_us = staff_us;
        cell->speed = cell->time_us > 0 ? fmin(1, staff_us / cell->time_us) : 0;
        cell->points = (100 - weight) * cell->correctness + weight * cell->speed;
    }
}

static int by_merit(const struct row *a, const struct row *b)
{
    int order = compare(b->points, a->points);
    return order ? order : compare((double)a->penalty_minutes, (double)b->penalty_minutes);
}

static int by_rank(const void *a, const void *b)
{
    const struct row *left = a;
    const struct row *right = b;
    int order =
        left->preview != right->preview ? left->preview - right->preview : by_merit(left, right);
    return order ? order : compare((double)left->entrant_id, (double)right->entrant_id);
}

static void add_up(const struct score_rules *rules, struct row *row)
{
    for (size_t problem = 0; problem < rules->problem_count; problem++) {
        struct cell *cell = &row->cells[problem];
        row->points += cell->points;
        row->solved += cell->solved;
        cell->points = round(100 * cell->points) / 100;
    }
    row->points /= rules->scoring == SCORING_CREDIT ? (double)rules->problem_count : 1;
    row->points = round(100 * row->points) / 100;
}

void score_finish(const struct score_rules *rules, struct row *rows, size_t count)
{
    for (size_t problem = 0; problem < rules->problem_count; problem++) {
        if (rules->scoring == SCORING_SPEED) {
            score_speed(rows, count, problem);
        } else if (rules->scoring == SCORING_SOLVED) {
            score_solved(rules, rows, count, problem);
        } else {
            score_credit(rules, rows, count, problem);
        }
    }
    for (size_t i = 0; i < count; i++) {
        add_up(rules, &rows[i]);
    }
    qsort(rows, count, sizeof *rows, by_rank);
    for (size_t i = 0; i < count; i++) {
        bool level = i > 0 && by_merit(&rows[i - 1], &rows[i]) == 0;
        rows[i].rank = level ? rows[i - 1].rank : (int)i + 1;
    }
}
