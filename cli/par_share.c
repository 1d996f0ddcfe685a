#include "cli/par_share.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "catalogue/solutions.h"
#include "db/noise.h"
#include "db/par.h"

struct par_group {
    const struct problem *problem;
    char *device;
    struct buffer scores; // doubles
    double best;          // of the solutions so far
    bool has_par;
    bool timed;
};

void par_share_free(struct par_share *share)
{
    for (size_t i = 0; i < share->count; i++) {
        free(share->groups[i].device);
        buffer_free(&share->groups[i].scores);
    }
    free(share->groups);
}

static double score_of(const struct result *result)
{
    return !result->ranked ? 0 : result->cost ? result->cost->units : result->time_us;
}

static struct par_group *find_group(const struct par_share *share, const struct problem *problem,
                                    const struct result *result)
{
    for (size_t i = 0; i < share->count; i++) {
        struct par_group *group = &share->groups[i];
        if (group->problem == problem && strcmp(group->device, result->device ?: "") == 0) {
            return group;
        }
    }
    return NULL;
}

void par_share_add_entry(struct par_share *share, const struct problem *problem,
                         const struct result *result)
{
    double score = score_of(result);
    if (score <= 0 || !problem || !problem_find_solution(problem, SOLUTION_TUNED) ||
        strcmp(result->problem_version ?: "", problem->version) != 0) {
        return;
    }
    struct par_group *group = find_group(share, problem, result);
    if (!group) {
        share->groups = memory_resize(share->groups, share->count + 1, sizeof *share->groups);
        group = &share->groups[share->count++];
        *group = (struct par_group){problem, string_copy(result->device ?: ""), .best = INFINITY,
                                    .timed = !result->cost};
    }
    buffer_append(&group->scores, &score, sizeof score);
}

bool par_share_next_solution(struct par_share *share, const struct problem **problem,
                             const char **name)
{
    while (share->asked < 2 * share->count) {
        *problem = share->groups[share->asked / 2].problem;
        *name = share->asked++ % 2 ? SOLUTION_TUNED : SOLUTION_PLAIN;
        if (problem_find_solution(*problem, *name)) {
            return true;
        }
    }
    return false;
}

void par_share_add_solution(struct par_share *share, const struct problem *problem,
                            const char *name, const struct result *result)
{
    struct par_group *group = find_group(share, problem, result);
    if (group && score_of(result) > 0) {
        group->best = fmin(group->best, score_of(result));
        group->has_par |= strcmp(name, SOLUTION_TUNED) == 0;
    }
}

void par_share_print(const struct par_share *share, size_t judged, FILE *stream)
{
    size_t compared = 0;
    size_t better = 0;
    bool timed = false;
    for (size_t i = 0; i < share->count; i++) {
        const struct par_group *group = &share->groups[i];
        for (size_t at = 0; group->has_par && at < group->scores.bytes; at += sizeof(double)) {
            double score = 0;
            memcpy(&score, group->scores.data + at, sizeof score);
            compared++;
            timed |= group->timed;
            better += score < group->best && !(group->timed && noise_hides(score, group->best, 0));
        }
    }
    if (compared) {
        fprintf(stream, "%8zu %5.1f%%  %s than par (%zu compared)\n", better,
                100.0 * (double)better / (double)judged, timed ? "faster" : "cheaper", compared);
    }
}
