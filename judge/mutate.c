// The first worker judges the original. Then each takes the next mutant and compiles it. Mutants
// are admitted in their order, so that the same ones are dropped as duplicates in every run, and
// those that are admitted are judged, from the compilation that the judge has kept.
#include "judge/mutate.h"

#include <stdlib.h>

#include "base/text_file.h"
#include "judge/mutation/fingerprint.h"
#include "judge/slots/build.h"

// At first a mutant's calls together may take this long, and this many times as long as the
// original's.
#define PATIENCE_MS 2000
#define PATIENCE_FACTOR 3
#define RETRIES 2

struct mutation {
    const struct problem *problem;
    const struct mutate_settings *settings;
    // These do not change once it is prepared.
    struct buffer source;
    struct mutants mutants;
    struct explanations explanations;
    int64_t limit_ms;
    int64_t start_ms;

    pthread_mutex_t lock; // guards the rest
    pthread_cond_t changed;
    bool started;
    bool prepared;
    int workers;
    size_t taken;             // mutants that a worker has begun to compile
    size_t sorted;            // those that are admitted or dropped
    struct fingerprint *seen; // the original's, and then those of report.mutants
    bool reported;
    struct mutation_report report;
};

bool mutation_read_solution(const struct problem *problem, const char *name, struct buffer *source,
                            struct error *err)
{
    AUTO_BUFFER struct buffer others = {0};
    for (size_t i = 0; i < problem->solution_count; i++) {
        const struct problem_solution *solution = &problem->solutions[i];
        if (solution->verdict != VERDICT_ACCEPTED ||
            language_of_path(solution->path) != LANGUAGE_CUDA) {
            continue;
        }
        if (strcmp(solution->name, name) == 0) {
            source->limit_bytes = SOURCE_MAX_BYTES;
            return text_file_read(solution->path, source, err);
        }
        buffer_printf(&others, "%s%s", others.bytes ? ", " : "; it has ", solution->name);
    }
    return error_set(err, ERROR_NOT_FOUND, "%s has no solutions/%s.accepted.cu%s", problem->slug,
                     name, buffer_text(&others));
}

static struct job job_for(const struct mutation *mutation, const char *source)
{
    return (struct job){.problem = mutation->problem,
                        .source = source,
                        .source_bytes = strlen(source),
                        .seed = mutation->settings->seed,
                        .arrival = mutation->settings->arrival};
}

static bool compile(struct slot *slot, const struct job *job, bool *compiled,
                    struct fingerprint *fingerprint, struct error *err)
{
    // The next executor starts meanwhile.
    slot_prepare_next(slot);
    AUTO_JUDGING struct judging judging = judging_new(slot, job, NULL);
    AUTO_BUILD struct build build = {0};
    build_start_submission(&build, &judging);
    if (!build_wait(&build, err)) {
        return false;
    }
    *compiled = build.compilation.outcome == COMPILE_DONE;
    *fingerprint = fingerprint_of(&build.compilation);
    return true;
}

static bool submit(const struct mutation *mutation, struct slot *slot, const struct job *job,
                   int64_t limit_ms, struct result *result, struct error *err)
{
    *result = slot_run_within(slot, job, mutation->settings->observer, limit_ms);
    for (int i = 0; i < RETRIES && result->verdict == VERDICT_JUDGE_ERROR; i++) {
        result_free(result);
        *result = slot_run_within(slot, job, mutation->settings->observer, limit_ms);
    }
    return (result->verdict != VERDICT_JUDGE_ERROR && result->verdict != VERDICT_CANCELLED) ||
           error_set(err, ERROR_SYSTEM, "%s", result->message);
}

// A mutant that has passed a case may only be slow, or the host busy, and the short limit would
// then hide a survivor.
static bool submit_mutant(const struct mutation *mutation, struct slot *slot, const struct job *job,
                          struct result *result, struct error *err)
{
    if (!submit(mutation, slot, job, mutation->limit_ms, result, err)) {
        return false;
    }
    if (result->verdict != VERDICT_TIME_LIMIT || !result->cases || !result->cases->passed) {
        return true;
    }
    result_free(result);
    return submit(mutation, slot, job, INT64_MAX, result, err);
}

static bool prepare(struct mutation *mutation, struct slot *slot, struct error *err)
{
    const char *name = mutation->settings->solution;
    struct mutation_report *report = &mutation->report;
    mutation->start_ms = clock_monotonic_ms();
    report->backend = string_copy(judge_backend(slot->judge));
    if (!mutation_read_solution(mutation->problem, name, &mutation->source, err) ||
        !explanations_read(mutation->problem, name, &mutation->explanations, err)) {
        return false;
    }
    if (!mutants_make(buffer_text(&mutation->source), &mutation->mutants, err)) {
        return error_prefix(err, "cannot mutate solutions/%s.accepted.cu", name);
    }
    report->possible = (int64_t)mutation->mutants.count;
    report->mutants.items = memory_new(mutation->mutants.count + 1, sizeof *report->mutants.items);
    mutation->seen = memory_new(mutation->mutants.count + 1, sizeof *mutation->seen);

    struct job job = job_for(mutation, buffer_text(&mutation->source));
    AUTO_RESULT struct result result = {0};
    bool compiled;
    if (!compile(slot, &job, &compiled, mutation->seen, err) ||
        !submit(mutation, slot, &job, INT64_MAX, &result, err)) {
        return false;
    }
    if (result.verdict != VERDICT_ACCEPTED) {
        return error_set(err, ERROR_INVALID, "solutions/%s.accepted.cu itself gets %s: %s", name,
                         verdict_name(result.verdict), result.message);
    }
    report->cost = result.cost ? result.cost->units : 0;
    report->time_us = result.time_us;
    mutation->limit_ms = PATIENCE_MS + PATIENCE_FACTOR * result.own_ms->calls;
    return true;
}

static const char *find_why(const struct mutation *mutation, const struct mutant *mutant)
{
    FOR_ITEMS (explanation, &mutation->explanations) {
        if (explanation_names(explanation, mutant)) {
            return explanation->why;
        }
    }
    return NULL;
}

static struct judged_mutant describe(const struct mutation *mutation, const struct mutant *mutant,
                                     const struct result *result)
{
    const char *why = find_why(mutation, mutant);
    const char *failed_case = result->failure ? result->failure->case_name : NULL;
    bool accepted = result->verdict == VERDICT_ACCEPTED;
    return (struct judged_mutant){.id = string_copy(mutant->id),
                                  .made_by = mutant->made_by,
                                  .line = mutant->line,
                                  .function = string_copy(mutant->function),
                                  .before = string_copy(mutant->before),
                                  .after = string_copy(mutant->after),
                                  .nth = mutant->nth,
                                  .outcome = accepted ? (why ? MUTANT_EXPLAINED : MUTANT_SURVIVED)
                                             : result->verdict == VERDICT_TIME_LIMIT
                                                 ? MUTANT_TIMED_OUT
                                                 : MUTANT_REJECTED,
                                  .verdict = result->verdict,
                                  .failed_case = failed_case ? string_copy(failed_case) : NULL,
                                  .why = why ? string_copy(why) : NULL,
                                  .tolerance_used = result->tolerance_used,
                                  .has_tolerance_used = result->has_tolerance_used,
                                  .cost = result->cost ? result->cost->units : 0,
                                  .time_us = result->time_us};
}

// The mutant's place in the report, or NULL where it does not count. Needs the lock.
static struct judged_mutant *admit(struct mutation *mutation, bool compiled,
                                   struct fingerprint fingerprint)
{
    struct mutation_report *report = &mutation->report;
    if (!compiled) {
        report->not_compiled++;
        return NULL;
    }
    for (size_t i = 0; i <= report->mutants.count; i++) {
        if (memcmp(&mutation->seen[i], &fingerprint, sizeof fingerprint) == 0) {
            report->same_code++;
            return NULL;
        }
    }
    mutation->seen[report->mutants.count + 1] = fingerprint;
    return &report->mutants.items[report->mutants.count++];
}

// Is called with the lock, and lets go of it while it compiles and while it judges.
static bool try_next(struct mutation *mutation, struct slot *slot, struct error *err)
{
    size_t index = mutation->taken++;
    pthread_mutex_unlock(&mutation->lock);
    const struct mutant *mutant = &mutation->mutants.items[index];
    AUTO_FREE char *source = mutant_apply(mutant, buffer_text(&mutation->source));
    struct job job = job_for(mutation, source);
    struct fingerprint fingerprint = {0};
    bool compiled = false;
    bool ok = compile(slot, &job, &compiled, &fingerprint, err);

    pthread_mutex_lock(&mutation->lock);
    while (mutation->sorted < index) {
        pthread_cond_wait(&mutation->changed, &mutation->lock);
    }
    struct judged_mutant *judged = ok ? admit(mutation, compiled, fingerprint) : NULL;
    mutation->sorted++;
    pthread_cond_broadcast(&mutation->changed);
    if (judged) {
        pthread_mutex_unlock(&mutation->lock);
        AUTO_RESULT struct result result = {0};
        ok = submit_mutant(mutation, slot, &job, &result, err);
        *judged = describe(mutation, mutant, &result);
        judged->source = judged->outcome == MUTANT_SURVIVED ? TAKE(source) : NULL;
        pthread_mutex_lock(&mutation->lock);
    }
    return ok || error_prefix(err, "the mutant %s of line %d", mutant->id, mutant->line);
}

// Those that are being compiled may all be admitted. The worker of one that is not takes another.
static bool has_next(const struct mutation *mutation)
{
    size_t promised = mutation->report.mutants.count + mutation->taken - mutation->sorted;
    return !mutation->report.error && mutation->taken < mutation->mutants.count &&
           promised < mutation->settings->limit;
}

// Why the explanation no longer holds, which the caller frees; or NULL.
static char *find_staleness(const struct mutation *mutation, const struct explanation *explanation)
{
    FOR_ITEMS (mutant, &mutation->mutants) {
        if (!explanation_names(explanation, mutant)) {
            continue;
        }
        FOR_ITEMS (judged, &mutation->report.mutants) {
            if (strcmp(judged->id, mutant->id) == 0 && judged->outcome == MUTANT_REJECTED) {
                return string_format("the mutant gets %s", verdict_name(judged->verdict));
            }
        }
        return NULL;
    }
    return string_copy("the solution has no such mutant");
}

static void conclude(struct mutation *mutation)
{
    struct mutation_report *report = &mutation->report;
    FOR_ITEMS (explanation, &mutation->explanations) {
        char *reason = report->error ? NULL : find_staleness(mutation, explanation);
        if (reason) {
            *ITEMS_ADD(&report->stale) = (struct stale_explanation){*explanation, reason};
            *explanation = (struct explanation){0};
        }
    }
    report->seconds =
        round_to_digits((double)(clock_monotonic_ms() - mutation->start_ms) / 1000, 3);
    mutation->reported = true;
}

static void keep_first_error(struct mutation *mutation, const struct error *err)
{
    mutation->report.error = mutation->report.error ?: string_copy(err->message);
}

const struct mutation_report *mutation_work(struct mutation *mutation, struct slot *slot)
{
    struct error err;
    pthread_mutex_lock(&mutation->lock);
    mutation->workers++;
    if (!mutation->started) {
        mutation->started = true;
        pthread_mutex_unlock(&mutation->lock);
        bool ready = prepare(mutation, slot, &err);
        pthread_mutex_lock(&mutation->lock);
        if (!ready) {
            keep_first_error(mutation, &err);
        }
        mutation->prepared = true;
        pthread_cond_broadcast(&mutation->changed);
    }
    while (!mutation->prepared) {
        pthread_cond_wait(&mutation->changed, &mutation->lock);
    }
    while (has_next(mutation)) {
        if (!try_next(mutation, slot, &err)) {
            keep_first_error(mutation, &err);
        }
    }
    bool last = --mutation->workers == 0 && !mutation->reported;
    if (last) {
        conclude(mutation);
    }
    pthread_mutex_unlock(&mutation->lock);
    return last ? &mutation->report : NULL;
}

struct mutation *mutation_new(const struct problem *problem, const struct mutate_settings *settings)
{
    struct mutation *mutation = memory_new(1, sizeof *mutation);
    *mutation = (struct mutation){.problem = problem,
                                  .settings = settings,
                                  .lock = PTHREAD_MUTEX_INITIALIZER,
                                  .changed = PTHREAD_COND_INITIALIZER,
                                  .report.problem = string_copy(problem->slug),
                                  .report.solution = string_copy(settings->solution)};
    return mutation;
}

void mutation_free(struct mutation **mutation)
{
    AUTO_FREE struct mutation *freed = TAKE(*mutation);
    if (freed) {
        FOR_ITEMS (judged, &freed->report.mutants) {
            free((char *)judged->source);
        }
        record_free(&mutation_report_type, &freed->report);
        explanations_free(&freed->explanations);
        mutants_free(&freed->mutants);
        buffer_free(&freed->source);
        free(freed->seen);
    }
}
