// A compilation takes as long as a hundred small calls, so the edits are first sifted in a schema,
// which holds them all. One that passes there is then compiled by itself, and only that counts.
#include "judge/examine/repair.h"

#include <math.h>
#include <stdlib.h>

#include "base/source_text.h"
#include "emulator/emulator.h"
#include "judge/mutation/schema.h"
#include "judge/steps/steps.h"

// In the units of a case's cost: the largest that sifts, what sifting may spend, and what the cases
// that confirm an edit may cost together.
#define MOST_SIFTING_COST 3e6
#define SIFTING_BUDGET 3e8
#define CONFIRMING_COST 3e7
#define SIFTING_CASES_COST 1e6
// An edit is taken to loop for ever after this many instructions, and so many more for each unit.
#define LOOP_INSTRUCTIONS 2e5
#define LOOP_INSTRUCTIONS_PER_COST 20
#define SCHEMA_COMPILATIONS 3
#define SCHEMA_LIMIT_MS 5000
#define CONFIRMATIONS 2
// For all its calls together.
#define LIMIT_MS 6000

struct search {
    struct laboratory *lab;
    struct job job; // with the source that is being tried
    struct conditions failing;
    const struct problem_case *cases;
    size_t count;
};

size_t repair_choose_cases(const struct problem *problem, struct problem_case *cases)
{
    size_t count = 0;
    double cost = 0;
    for (size_t i = 0; i < problem->case_count && count < REPAIR_MAX_CASES; i++) {
        if (cost + problem->cases[i].cost <= CONFIRMING_COST) {
            cost += problem->cases[i].cost;
            cases[count++] = problem->cases[i];
        }
    }
    return count;
}

// The result is decided if it does not compile.
static bool load(struct search *search, const char *source, int64_t limit_ms, struct error *err)
{
    struct judging *judging = search->lab->judging;
    search->job.source = source;
    search->job.source_bytes = strlen(source);
    search->job.compile_limit_ms = limit_ms;
    judging_forget_result(judging);
    service_stop(judging->executor);
    return steps_restart_executor(judging, err);
}

static bool drop_those_with_errors(const struct result *result, struct repairs *repairs)
{
    bool any = false;
    FOR_ITEMS (diagnostic, &result->diagnostics) {
        uint64_t place = (uint64_t)(diagnostic->line - SCHEMA_FIRST_LINE);
        if (diagnostic->severity == SEVERITY_ERROR && place < repairs->count) {
            any = repairs->items[place].dropped = true;
        }
    }
    return any;
}

static bool load_schema(struct search *search, const char *source, struct repairs *repairs,
                        char **schema, struct error *err)
{
    const struct result *result = &search->lab->judging->result;
    for (int i = 0; i == 0 || (i < SCHEMA_COMPILATIONS && drop_those_with_errors(result, repairs));
         i++) {
        free(*schema);
        *schema = schema_write(source, repairs);
        if (!load(search, *schema, SCHEMA_LIMIT_MS, err)) {
            return false;
        }
    }
    return true;
}

// Runs the case that failed and then the others, until one fails or they have cost `most_cost`.
// `repair` is as in a trial, or 0 for a source that is no schema.
static bool try_cases(struct search *search, uint32_t repair, double most_cost, bool *passes,
                      struct error *err)
{
    struct conditions conditions = search->failing;
    conditions.watched = repair != 0;
    *passes = true;
    for (size_t next = 0; *passes && most_cost >= 0; next++) {
        struct attempt attempt;
        conditions.trial = (struct trial){
            .repair = repair,
            .instructions = (uint64_t)(LOOP_INSTRUCTIONS +
                                       LOOP_INSTRUCTIONS_PER_COST * conditions.chosen.cost)};
        if (!attempt_run(search->lab, &conditions, &attempt, err)) {
            return false;
        }
        // A schema is slow, so a larger case may reach the limit with no endless loop.
        if (repair && next > 0 && attempt.fault == EMULATOR_ENDLESS) {
            break;
        }
        *passes = attempt.ending == ENDING_PASSED;
        if (next == search->count) {
            break;
        }
        conditions.chosen = search->cases[next];
        conditions.schedule = (uint32_t)++conditions.turn;
        most_cost -= conditions.chosen.cost;
    }
    return true;
}

static bool find(struct search *search, const char *source, int line, struct found_repair *found,
                 struct error *err)
{
    struct laboratory *lab = search->lab;
    AUTO_REPAIRS struct repairs repairs = {0};
    AUTO_FREE char *schema = NULL;
    if (!repairs_find(source, line, &repairs, &(struct error){0}) || !repairs.count) {
        return true;
    }
    if (!load_schema(search, source, &repairs, &schema, err)) {
        return false;
    }
    double budget = lab->spent + SIFTING_BUDGET;
    int confirmations = 0;
    for (uint32_t i = 0;
         i < repairs.count && lab->spent < budget && !result_is_decided(&lab->judging->result);
         i++) {
        const struct repair *repair = &repairs.items[i];
        bool passes = false;
        if (!repair->dropped && !try_cases(search, i + 1, SIFTING_CASES_COST, &passes, err)) {
            return false;
        }
        if (!passes) {
            continue;
        }
        AUTO_FREE char *repaired = repair_apply(repair, source);
        if (!load(search, repaired, 0, err) || !try_cases(search, 0, INFINITY, &passes, err)) {
            return false;
        }
        if (passes) {
            *found = (struct found_repair){repair->line, repair_new_line(repair, source),
                                           (int)search->count};
        }
        if (passes || ++confirmations == CONFIRMATIONS) {
            break;
        }
        if (!load(search, schema, SCHEMA_LIMIT_MS, err)) {
            return false;
        }
    }
    return true;
}

// A small edit adds no barrier, atomic, wait or precision. But a race may come from a wrong index.
static bool may_be_a_slip(const struct diagnosis *diagnosis)
{
    enum cause_kind kind = diagnosis->kind;
    if (kind == CAUSE_RACE) {
        const struct suspect *race = &diagnosis->suspect;
        return !diagnosis->loses_updates &&
               (!race->shared || race->kind == SUSPECT_WRITE_WRITE_RACE);
    }
    return kind == CAUSE_WRONG_VALUE || kind == CAUSE_NOT_WRITTEN || kind == CAUSE_NOT_READ ||
           kind == CAUSE_OUT_OF_BOUNDS || kind == CAUSE_UNSET_MEMORY || kind == CAUSE_NOT_FINITE;
}

bool repair_search(struct laboratory *lab, const struct diagnosis *diagnosis, int line,
                   const struct problem_case *cases, size_t count, struct found_repair *found,
                   struct error *err)
{
    struct judging *judging = lab->judging;
    struct search search = {lab, *judging->job, diagnosis->attempt.conditions, cases, count};
    if (!may_be_a_slip(diagnosis) || search.failing.chosen.cost > MOST_SIFTING_COST) {
        return true;
    }
    AUTO_BUFFER struct buffer source = {0};
    source_text_clean(search.job.source, search.job.source_bytes, &source);
    search.job.bundled = false;
    AUTO_JUDGING struct judging apart = judging_apart(judging);
    apart.job = &search.job;
    apart.time.limit_ms = apart.time.used_ms + LIMIT_MS;
    lab->judging = &apart;
    bool ok = find(&search, buffer_text(&source), line, found, err);
    lab->judging = judging;
    if (observer_is_cancelled(judging->observer)) {
        result_decide(&judging->result, VERDICT_CANCELLED, "Cancelled.");
    }
    return ok;
}
