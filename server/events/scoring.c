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

// Without a staff time there is no scale for speed, and correctness has all the weight.
static void weigh(const struct score_rules *rules, struct cell *cell)
{
    double weight = cell->staff_us > 0 ? (double)rules->speed_percent : 0;
    cell->speed = cell->time_us > 0 ? fmin(1, cell->staff_us / cell->time_us) : 0;
    cell->points = cell->correctness * (100 - weight + weight * cell->speed);
}

static bool is_faster(const struct cell *a, const struct cell *b)
{
    return a->time_us > 0 && (b->time_us == 0 || a->time_us < b->time_us);
}

static bool is_better(const struct score_rules *rules, const struct cell *next,
                      const struct cell *cell)
{
    if (next->points != cell->points) {
        return next->points > cell->points;
    }
    if (cell->solved) {
        return next->solved && is_faster(next, cell);
    }
    return next->solved ||
           (rules->scoring == SCORING_CREDIT && next->correctness >= cell->correctness);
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
    struct cell next = *cell;
    next.submission_id = attempt->id;
    next.received_ms = attempt->created_ms;
    next.time_us = attempt->fit ? attempt->time_us : 0;
    next.solved = attempt->verdict == VERDICT_ACCEPTED &&
                  (rules->scoring != SCORING_SPEED || next.time_us > 0);
    next.correctness = next.solved ? 1 : attempt->correctness;
    if (rules->scoring == SCORING_CREDIT) {
        weigh(rules, &next);
    }
    if (is_better(rules, &next, cell)) {
        *cell = next;
    }
    if (next.solved && !cell->first_accepted_id) {
        cell->first_accepted_id = attempt->id;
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

static void mark_first(const struct score_rules *rules, struct row *rows, size_t count,
                       size_t problem)
{
    struct cell *first = NULL;
    for (size_t i = 0; i < count; i++) {
        struct cell *cell = &rows[i].cells[problem];
        if (cell->solved && (!first || cell->first_accepted_id < first->first_accepted_id)) {
            first = cell;
        }
    }
    if (first) {
        first->first = true;
        first->best |= rules->scoring == SCORING_SOLVED;
    }
}

static void score_solved(const struct score_rules *rules, struct row *rows, size_t count,
                         size_t problem)
{
    for (size_t i = 0; i < count; i++) {
        struct cell *cell = &rows[i].cells[problem];
        if (cell->solved) {
            cell->points = 1;
            rows[i].penalty_minutes +=
                score_minute(rules, cell) + (cell->attempts - 1) * rules->penalty_minutes;
        }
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
    bool is_mean = rules->scoring == SCORING_CREDIT;
    double weights = 0;
    for (size_t problem = 0; problem < rules->problem_count; problem++) {
        struct cell *cell = &row->cells[problem];
        double weight = is_mean ? (double)rules->weights[problem] : 1;
        weights += weight;
        row->points += weight * cell->points;
        row->solved += cell->solved;
        cell->points = round(100 * cell->points) / 100;
    }
    row->points /= is_mean && weights > 0 ? weights : 1;
    row->points = round(100 * row->points) / 100;
}

void score_finish(const struct score_rules *rules, struct row *rows, size_t count)
{
    for (size_t problem = 0; problem < rules->problem_count; problem++) {
        if (rules->scoring == SCORING_SPEED) {
            score_speed(rows, count, problem);
        } else if (rules->scoring == SCORING_SOLVED) {
            score_solved(rules, rows, count, problem);
        }
        if (rules->scoring != SCORING_CREDIT) {
            mark_first(rules, rows, count, problem);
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
