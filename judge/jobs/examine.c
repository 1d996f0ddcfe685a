// Follows a verdict up, on the emulator: finds the cause of a rejection, or a race in code that was
// accepted. The result has a `cause` or a `warning`, which belongs to the job that was judged.
#include "catalogue/resize.h"
#include "judge/examine/wording.h"
#include "judge/jobs/jobs.h"

// For all its calls together, for the host code in them, and for the one that seeks a loop.
#define LIMIT_MS 20000
#define HOST_LIMIT_MS 3000
#define LOOP_LIMIT_MS 4000
// Of the cases that are watched for races, and of one that is watched for a loop.
#define HAZARDS_COST 3e6
#define LOOP_COST 2e5

// One case has the shape of the ranked one, and the other the odd sizes of an edge case.
static bool look_for_races(struct judging *judging, struct error *err)
{
    const struct problem *problem = judging->job->problem;
    struct problem_case cases[] = {problem_case_within(problem, HAZARDS_COST), problem->cases[0]};
    for (size_t i = 0; i < problem->case_count; i++) {
        const struct problem_case *edge = &problem->cases[i];
        if (edge->kind == CASE_EDGE && !edge->pattern && edge->cost <= HAZARDS_COST) {
            cases[1] = *edge;
        }
    }
    struct laboratory lab;
    struct diagnosis diagnosis = {.kind = CAUSE_UNKNOWN};
    bool ok = laboratory_open(&lab, judging, cases, ARRAY_COUNT(cases), err);
    for (size_t i = 0; ok && i < ARRAY_COUNT(cases) && diagnosis.kind == CAUSE_UNKNOWN; i++) {
        struct conditions conditions = {cases[i], .seed = judging_next_seed(judging)};
        ok = diagnose_hazards(&lab, conditions, &diagnosis, err);
    }
    if (ok && diagnosis.kind != CAUSE_UNKNOWN) {
        cause_describe(judging->job, &diagnosis, NULL, ENSURE(judging->result.warning));
    }
    return ok;
}

static bool look_for_loop(struct judging *judging, struct conditions conditions, struct error *err)
{
    if (conditions.chosen.kind != CASE_EXAMPLE) {
        conditions.chosen =
            problem_case_halved(judging->job->problem, &conditions.chosen, LOOP_COST);
    }
    judging->time.limit_ms = LOOP_LIMIT_MS;
    struct laboratory lab;
    struct diagnosis diagnosis;
    if (!laboratory_open(&lab, judging, &conditions.chosen, 1, err) ||
        !diagnose_loop(&lab, conditions, &diagnosis, err)) {
        return false;
    }
    // Otherwise the verdict's own message says all that is known.
    if (diagnosis.kind != CAUSE_UNKNOWN) {
        cause_describe(judging->job, &diagnosis, NULL, ENSURE(judging->result.cause));
    }
    return true;
}

static bool look_for_cause(struct judging *judging, struct conditions conditions, struct error *err)
{
    const struct job *job = judging->job;
    struct ladder ladder = ladder_up_to(job->problem, &conditions.chosen);
    struct laboratory lab;
    struct shrunk shrunk;
    struct diagnosis diagnosis = {.kind = CAUSE_UNKNOWN};
    if (!ladder.count) {
        return true;
    }
    // Those that a repair must pass come first, and the ladder's follow.
    AUTO_FREE struct problem_case *cases =
        memory_new(REPAIR_MAX_CASES + LADDER_MAX_CASES, sizeof *cases);
    bool repairs = job->repairs && job->language == LANGUAGE_CUDA;
    size_t count = repairs ? repair_choose_cases(job->problem, cases) : 0;
    memcpy(cases + count, ladder.cases, ladder.count * sizeof *cases);
    if (!laboratory_open(&lab, judging, cases, count + ladder.count, err) ||
        !shrink_failure(&lab, &ladder, conditions, &shrunk, err)) {
        return false;
    }
    // The emulator cannot compile or load it, or the job is cancelled.
    if (result_is_decided(&judging->result)) {
        return true;
    }
    struct result_cause *cause = ENSURE(judging->result.cause);
    bool failed = attempt_failed(&shrunk.attempt);
    if (failed && !diagnose_failure(&lab, &shrunk.attempt, &diagnosis, cause, err)) {
        return false;
    }
    // A race that a GPU's timing brought out is there to be seen in a call that passes.
    for (size_t i = 0; shrunk.attempt.ending == ENDING_PASSED && i < ladder.count &&
                       diagnosis.kind == CAUSE_UNKNOWN && ladder.cases[i].cost <= 10 * HAZARDS_COST;
         i++) {
        conditions.chosen = ladder.cases[i];
        if (!diagnose_hazards(&lab, conditions, &diagnosis, err)) {
            return false;
        }
    }
    if (diagnosis.kind == CAUSE_UNKNOWN) {
        diagnosis.attempt = shrunk.attempt;
    }
    cause_describe(job, &diagnosis, failed ? &shrunk : NULL, cause);
    struct found_repair found = {0};
    if (repairs && failed &&
        !repair_search(&lab, &diagnosis, (int)cause->line, cases, count, &found, err)) {
        return false;
    }
    cause_add_repair(found, cause);
    return true;
}

bool job_examine(struct judging *judging, struct error *err)
{
    AUTO_RESULT struct result judged = {0};
    if (!result_from_json(judging->job->judged, &judged, err)) {
        return false;
    }
    judging->time = (struct job_time){.limit_ms = LIMIT_MS, .host_limit_ms = HOST_LIMIT_MS};
    if (judged.verdict == VERDICT_ACCEPTED) {
        return look_for_races(judging, err);
    }
    const struct result_failure *failure = judged.failure;
    struct conditions conditions = {0};
    if (!failure || !failure->case_name ||
        !problem_case_of_label(judging->job->problem, failure->case_name, &conditions.chosen)) {
        return true;
    }
    judging->seed = (uint64_t)judged.seed;
    conditions.turn = judging->seeds_drawn = failure->round > 0 ? (uint64_t)failure->round - 1 : 0;
    conditions.seed = judging_next_seed(judging);
    return (judged.verdict == VERDICT_TIME_LIMIT ? look_for_loop : look_for_cause)(judging,
                                                                                   conditions, err);
}
