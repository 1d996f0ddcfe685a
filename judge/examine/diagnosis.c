// A watched call shows suspects: races, and reads of memory that is unset or outside an array. Many
// do no harm, so each is tried: the call is made again with only that changed, and the suspect is
// blamed if the answer moves.
#include "judge/examine/diagnosis.h"

#include <math.h>
#include <sys/param.h>

#include "base/address_space.h"
#include "emulator/emulator.h"

// In the units of a case's cost: the largest that is watched, and what the trials may spend.
#define MOST_WATCHED_COST 4e8
#define TRIALS_BUDGET 3e8
#define SCHEDULES 3
#define ROUNDING_TRIALS 3
// Rounding is blamed if it moves the element by this share of its error, and by more than is
// allowed.
#define ROUNDING_SHARE 0.25
// A loop may take this many instructions, and so many more for each unit of the case's cost.
#define LOOP_INSTRUCTIONS 5e6
#define LOOP_INSTRUCTIONS_PER_COST 20

// How a trial ended, and what it left in the element that was wrong.
struct answer {
    enum ending ending;
    uint64_t wrong_count;
    double value;
};

struct inquiry {
    struct laboratory *lab;
    struct diagnosis *diagnosis;
    double budget;
    struct examination seen;
    struct suspect barrier;
    struct conditions calm; // watched, with zeros for every doubtful read
    struct answer calm_answer;
    const struct suspect *reads[TRIAL_MAX_FILLS]; // as in its fills
    struct unread unread[2 * PROBLEM_MAX_ARGUMENTS];
    size_t unread_count;
};

static bool is_race(const struct suspect *suspect)
{
    return suspect->kind == SUSPECT_READ_WRITE_RACE || suspect->kind == SUSPECT_WRITE_WRITE_RACE;
}

static const struct suspect *find(const struct examination *seen, enum suspect_kind kind,
                                  int first_line)
{
    for (uint32_t i = 0; i < seen->suspect_count; i++) {
        const struct suspect *suspect = &seen->suspects[i];
        if (suspect->kind == kind && (!first_line || suspect->first.line == first_line)) {
            return suspect;
        }
    }
    return NULL;
}

// A race that does harm on any GPU. Lanes of a warp mostly do run in step, and reading what others
// change with atomics is a common way to spare an atomic.
static bool is_grave(const struct suspect *race)
{
    return race->kind == SUSPECT_WRITE_WRITE_RACE || (race->reach && !race->atomic);
}

// The gravest, and of those the first; or NULL.
static const struct suspect *find_race(const struct examination *seen)
{
    const struct suspect *best = NULL;
    int best_rank = 0;
    for (uint32_t i = 0; i < seen->suspect_count; i++) {
        const struct suspect *race = &seen->suspects[i];
        int rank = 1 + 4 * is_grave(race) + 2 * (race->reach > 0) +
                   (race->kind == SUSPECT_WRITE_WRITE_RACE);
        if (is_race(race) && race->first.line && rank > best_rank) {
            best = race;
            best_rank = rank;
        }
    }
    return best;
}

static void blame(struct diagnosis *diagnosis, enum cause_kind kind, const struct suspect *suspect)
{
    diagnosis->kind = kind;
    diagnosis->suspect = *suspect;
}

// A barrier that some threads miss leaves races behind it.
static void blame_race(struct inquiry *inquiry, const struct suspect *race)
{
    const struct examination *seen = &inquiry->seen;
    if (inquiry->barrier.first.line && race->shared) {
        blame(inquiry->diagnosis, CAUSE_DIVERGENT_BARRIER, &inquiry->barrier);
        return;
    }
    blame(inquiry->diagnosis, CAUSE_RACE, race);
    for (uint32_t i = 0; race->kind == SUSPECT_WRITE_WRITE_RACE && i < seen->suspect_count; i++) {
        const struct suspect *other = &seen->suspects[i];
        inquiry->diagnosis->loses_updates |=
            other->kind == SUSPECT_READ_WRITE_RACE && other->shared == race->shared &&
            !race->atomic && race->first.line == race->second.line &&
            other->second.line == race->first.line && other->first.line == race->first.line;
    }
}

static bool run_trial(struct inquiry *inquiry, const struct conditions *conditions,
                      struct answer *answer, struct error *err)
{
    struct attempt attempt = {.ending = ENDING_NONE};
    if (inquiry->lab->spent < inquiry->budget &&
        !attempt_run(inquiry->lab, conditions, &attempt, err)) {
        return false;
    }
    *answer = (struct answer){attempt.ending, attempt.wrong_count, NAN};
    return attempt.ending >= ENDING_FAULT ||
           attempt_read_element(inquiry->lab, &inquiry->diagnosis->attempt, &answer->value, err);
}

static bool answers_differ(struct answer a, struct answer b, double allowed)
{
    if (a.ending == ENDING_NONE || b.ending == ENDING_NONE) {
        return false;
    }
    return a.ending != b.ending || isnan(a.value) != isnan(b.value) ||
           fabs(a.value - b.value) > allowed;
}

static bool calm_reads(struct inquiry *inquiry, struct error *err)
{
    const struct attempt *attempt = &inquiry->diagnosis->attempt;
    struct trial *trial = &inquiry->calm.trial;
    for (uint32_t i = 0; i < inquiry->seen.suspect_count && trial->fill_count < TRIAL_MAX_FILLS;
         i++) {
        const struct suspect *read = &inquiry->seen.suspects[i];
        if (read->kind == SUSPECT_UNSET_READ || read->kind == SUSPECT_OUTSIDE_READ) {
            inquiry->reads[trial->fill_count] = read;
            trial->fills[trial->fill_count++] =
                (struct trial_fill){read->kind, read->first.line, 0};
        }
    }
    inquiry->calm_answer = (struct answer){attempt->ending, attempt->wrong_count, attempt->got};
    return !trial->fill_count || run_trial(inquiry, &inquiry->calm, &inquiry->calm_answer, err);
}

static bool try_orders(struct inquiry *inquiry, struct error *err)
{
    struct diagnosis *diagnosis = inquiry->diagnosis;
    struct conditions conditions = inquiry->calm;
    for (conditions.schedule = 0; conditions.schedule < SCHEDULES && !diagnosis->changes_answer;
         conditions.schedule++) {
        struct answer answer;
        if (!run_trial(inquiry, &conditions, &answer, err)) {
            return false;
        }
        diagnosis->changes_answer =
            answers_differ(answer, inquiry->calm_answer, diagnosis->attempt.allowed);
    }
    return true;
}

// Leaves *culprit alone unless the answer depends on what some doubtful read sees.
static bool try_reads(struct inquiry *inquiry, const struct suspect **culprit, struct error *err)
{
    const struct attempt *attempt = &inquiry->diagnosis->attempt;
    uint32_t count = inquiry->calm.trial.fill_count;
    struct answer first = {attempt->ending, attempt->wrong_count, attempt->got};
    if (count == 1 && answers_differ(first, inquiry->calm_answer, 0)) {
        *culprit = inquiry->reads[0];
    }
    // A NaN, and then numbers far above and below zero.
    static const uint64_t turns[] = {0, 1, 3};
    for (size_t i = 0; !*culprit && i < ARRAY_COUNT(turns) * count; i++) {
        struct conditions conditions = inquiry->calm;
        struct answer answer;
        conditions.trial.fills[i % count].word = poison_of_turn(turns[i / count]);
        if (!run_trial(inquiry, &conditions, &answer, err)) {
            return false;
        }
        if (answers_differ(answer, inquiry->calm_answer, 0) ||
            (answer.ending == ENDING_WRONG &&
             answer.wrong_count != inquiry->calm_answer.wrong_count)) {
            *culprit = inquiry->reads[i % count];
        }
    }
    return true;
}

static bool try_rounding(struct inquiry *inquiry, enum rounding_class class, struct error *err)
{
    struct diagnosis *diagnosis = inquiry->diagnosis;
    const struct attempt *attempt = &diagnosis->attempt;
    const struct element_info *type =
        element_describe(inquiry->lab->round.problem->arguments[attempt->argument].type);
    double error = fabs(attempt->got - attempt->expected);
    struct conditions conditions = attempt->conditions;
    conditions.trial.rounding = class;
    for (int i = 0; i < ROUNDING_TRIALS && inquiry->seen.rounding_lines[class] > 0 &&
                    attempt->allowed > 0 && isfinite(error) && diagnosis->kind == CAUSE_WRONG_VALUE;
         i++) {
        struct answer answer;
        conditions.trial.rounding_seed = i + 1;
        if (!run_trial(inquiry, &conditions, &answer, err)) {
            return false;
        }
        double shift = fabs(answer.value - attempt->got);
        // The least change can tip the rounding of the output itself, in a right solution too.
        double step =
            type->integer ? 1 : type->epsilon * fmin(fabs(answer.value), fabs(attempt->got));
        if (isfinite(shift) && shift > fmax(attempt->allowed, step) &&
            shift >= ROUNDING_SHARE * error) {
            diagnosis->kind = CAUSE_PRECISION;
            diagnosis->rounding = class;
            diagnosis->rounding_line = inquiry->seen.rounding_lines[class];
            diagnosis->rounding_shift = shift;
        }
    }
    return true;
}

static bool find_unread(struct inquiry *inquiry, struct error *err)
{
    const struct round *round = &inquiry->lab->round;
    AUTO_FREE struct examination *seen = memory_new(1, sizeof *seen);
    for (size_t i = 0; !inquiry->seen.incomplete && i < round->problem->argument_count; i++) {
        if (!argument_is_read(&round->problem->arguments[i])) {
            continue;
        }
        if (!attempt_fetch_array(inquiry->lab, i, 0, seen, err)) {
            return false;
        }
        for (int end = 0; end < 1 + (seen->unread[0] != seen->unread[1]); end++) {
            if (seen->unread[end] < round->instance.arguments[i].elements) {
                inquiry->unread[inquiry->unread_count++] =
                    (struct unread){i, seen->unread[end], seen->readers[end]};
            }
        }
    }
    return true;
}

static bool try_unread(struct inquiry *inquiry, struct error *err)
{
    struct diagnosis *diagnosis = inquiry->diagnosis;
    bool matters = false;
    for (const struct unread *unread = inquiry->unread;
         unread < inquiry->unread + inquiry->unread_count && !matters &&
         inquiry->lab->spent < inquiry->budget;
         unread++) {
        if (!attempt_try_input(inquiry->lab, &diagnosis->attempt, unread->argument, unread->index,
                               &matters, err)) {
            return false;
        }
        diagnosis->unread = *unread;
    }
    diagnosis->kind = matters ? CAUSE_NOT_READ : diagnosis->kind;
    return true;
}

static void blame_read(struct inquiry *inquiry, const struct suspect *read)
{
    // A read that comes too early also finds nothing written.
    const struct suspect *race = find(&inquiry->seen, SUSPECT_READ_WRITE_RACE, read->first.line);
    if (race && read->kind == SUSPECT_UNSET_READ && race->shared == read->shared) {
        blame_race(inquiry, race);
        return;
    }
    blame(inquiry->diagnosis,
          read->kind == SUSPECT_UNSET_READ ? CAUSE_UNSET_MEMORY : CAUSE_OUT_OF_BOUNDS, read);
    inquiry->diagnosis->passes_with_zeros = inquiry->calm_answer.ending == ENDING_PASSED;
}

static bool find_why_wrong(struct inquiry *inquiry, struct error *err)
{
    struct diagnosis *diagnosis = inquiry->diagnosis;
    const struct examination *seen = &inquiry->seen;
    const struct suspect *race = find_race(seen);
    const struct suspect *early = find(seen, SUSPECT_EARLY_READ, 0);
    const struct suspect *read = NULL;
    if (early) {
        blame(diagnosis, CAUSE_MISSING_WAIT, early);
        return true;
    }
    if (!calm_reads(inquiry, err) || (race && !try_orders(inquiry, err))) {
        return false;
    }
    if (race && diagnosis->changes_answer) {
        blame_race(inquiry, race);
        return true;
    }
    if (seen->writer.kind == ACTOR_NOBODY && !seen->incomplete) {
        diagnosis->kind = CAUSE_NOT_WRITTEN;
        return true;
    }
    if (!try_reads(inquiry, &read, err)) {
        return false;
    }
    if (read) {
        blame_read(inquiry, read);
    } else if (race && is_grave(race)) {
        blame_race(inquiry, race);
    } else if (!isfinite(diagnosis->attempt.got) && !inquiry->calm.trial.fill_count) {
        diagnosis->infinity_line = MAX(seen->infinity_line, 0);
        diagnosis->nan_line = isnan(diagnosis->attempt.got) ? MAX(seen->nan_line, 0) : 0;
        if (diagnosis->infinity_line || diagnosis->nan_line) {
            diagnosis->kind = CAUSE_NOT_FINITE;
        }
    } else {
        return try_unread(inquiry, err) && try_rounding(inquiry, ROUNDING_FLOAT, err) &&
               try_rounding(inquiry, ROUNDING_NARROW, err);
    }
    return true;
}

static enum cause_kind kind_of_fault(const struct attempt *attempt)
{
    switch (attempt->fault) {
    case EMULATOR_ILLEGAL_ADDRESS:
        return CAUSE_OUT_OF_BOUNDS;
    case EMULATOR_MISALIGNED_ADDRESS:
        return CAUSE_MISALIGNED;
    case EMULATOR_DEADLOCK:
        return CAUSE_DEADLOCK;
    case EMULATOR_ENDLESS:
        return CAUSE_LONG_LOOP;
    default:
        return CAUSE_FAULT;
    }
}

static enum cause_kind plain_kind(const struct attempt *attempt)
{
    return attempt->ending == ENDING_FAULT     ? kind_of_fault(attempt)
           : attempt->ending == ENDING_CHANGED ? CAUSE_INPUT_CHANGED
                                               : CAUSE_WRONG_VALUE;
}

bool diagnose_failure(struct laboratory *lab, const struct attempt *failure,
                      struct diagnosis *diagnosis, struct result_cause *cause, struct error *err)
{
    *diagnosis = (struct diagnosis){plain_kind(failure), .attempt = *failure};
    struct conditions conditions = failure->conditions;
    conditions.watched = true;
    struct attempt watched = {.ending = ENDING_NONE};
    if (failure->ending != ENDING_FAULT && conditions.chosen.cost <= MOST_WATCHED_COST &&
        !attempt_run(lab, &conditions, &watched, err)) {
        return false;
    }
    if (watched.ending >= ENDING_FAULT) {
        diagnosis->kind = failure->got_poison ? CAUSE_UNSET_MEMORY : diagnosis->kind;
        return true;
    }
    AUTO_FREE struct inquiry *inquiry = memory_new(1, sizeof *inquiry);
    *inquiry = (struct inquiry){lab, diagnosis, lab->spent + TRIALS_BUDGET, .calm = conditions};
    if (!attempt_fetch(lab, &watched, &inquiry->seen, &inquiry->barrier, err)) {
        return false;
    }
    // Watched warps take longer turns, which is another order.
    if (watched.ending == ENDING_PASSED) {
        const struct suspect *race = find_race(&inquiry->seen);
        diagnosis->changes_answer = true;
        if (race) {
            blame_race(inquiry, race);
        }
        return true;
    }
    *diagnosis = (struct diagnosis){plain_kind(&watched), watched, .writer = inquiry->seen.writer,
                                    .neighbour = inquiry->seen.neighbour};
    return watched.ending == ENDING_CHANGED ||
           (attempt_show_arrays(lab, cause, err) && find_unread(inquiry, err) &&
            find_why_wrong(inquiry, err));
}

bool diagnose_hazards(struct laboratory *lab, struct conditions conditions,
                      struct diagnosis *diagnosis, struct error *err)
{
    *diagnosis = (struct diagnosis){.kind = CAUSE_UNKNOWN};
    conditions.watched = true;
    if (!attempt_run(lab, &conditions, &diagnosis->attempt, err)) {
        return false;
    }
    if (diagnosis->attempt.ending >= ENDING_FAULT) {
        return true;
    }
    AUTO_FREE struct inquiry *inquiry = memory_new(1, sizeof *inquiry);
    inquiry->diagnosis = diagnosis;
    if (!attempt_fetch(lab, &diagnosis->attempt, &inquiry->seen, &inquiry->barrier, err)) {
        return false;
    }
    const struct suspect *race = find_race(&inquiry->seen);
    if (race && (is_grave(race) || !race->atomic)) {
        blame_race(inquiry, race);
    }
    return true;
}

bool diagnose_loop(struct laboratory *lab, struct conditions conditions,
                   struct diagnosis *diagnosis, struct error *err)
{
    *diagnosis = (struct diagnosis){.kind = CAUSE_UNKNOWN};
    conditions.watched = true;
    conditions.trial.instructions =
        (uint64_t)(LOOP_INSTRUCTIONS + LOOP_INSTRUCTIONS_PER_COST * conditions.chosen.cost);
    if (!attempt_run(lab, &conditions, &diagnosis->attempt, err)) {
        return false;
    }
    if (diagnosis->attempt.ending == ENDING_FAULT) {
        diagnosis->kind = kind_of_fault(&diagnosis->attempt);
    }
    return true;
}
