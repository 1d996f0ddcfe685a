// bench_causes GROUP COUNT SEED: judges and examines a sample of bundled wrong solutions, of
// mutants of plain solutions, or of right solutions, on the emulator. Prints a line for each:
//   name, true kind or operator, faulty line, milliseconds, kind, line, other line, text, next
//   step, new line, verdict with that line
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/file.h"
#include "catalogue/catalogue.h"
#include "catalogue/random.h"
#include "judge/judge.h"
#include "judge/mutation/mutants.h"
#include "protocol/examination.h"

// For a mutant that never ends.
#define LIMIT_MS 4000

struct specimen {
    const struct problem *problem;
    const char *name;
    const char *source;
    const char *made_by; // of a mutant, as is the next
    int line;
    bool right;
    enum language language;
};

static void print_plainly(const char *text)
{
    putchar('\t');
    for (const char *at = text ?: ""; *at; at++) {
        putchar(*at == '\n' || *at == '\t' ? ' ' : *at);
    }
}

static char *source_with_line(const char *source, int64_t line, const char *text)
{
    const char *start = source;
    while (--line > 0) {
        start += strcspn(start, "\n") + 1;
    }
    return string_format("%.*s%s%s", (int)(start - source), source, text,
                         start + strcspn(start, "\n"));
}

// The verdict of a whole Submit, once the advice is followed.
static const char *judge_repaired(struct judge *judge, const struct specimen *sample,
                                  const struct result_cause *cause)
{
    AUTO_FREE char *source = source_with_line(sample->source, cause->line, cause->new_line);
    struct job job = {
        .problem = sample->problem, .source = source, .source_bytes = strlen(source), .seed = 2};
    AUTO_RESULT struct result result = judge_run(judge, &job, NULL);
    return verdict_names[result.verdict];
}

// False where it does not count: it cannot be compiled here, or is a mutant that passes.
static bool examine(struct judge *judge, const struct specimen *sample)
{
    struct job job = {.problem = sample->problem,
                      .source = sample->source,
                      .source_bytes = strlen(sample->source),
                      .bundled = !sample->made_by,
                      .skips_cost = sample->right || sample->made_by,
                      .language = sample->language,
                      .seed = 1};
    AUTO_RESULT struct result judged = {0};
    if (!sample->right) {
        judged =
            slot_run_within(judge->first_slot, &job, NULL, sample->made_by ? LIMIT_MS : INT64_MAX);
    }
    if (!result_wants_examining(JOB_SUBMIT, &judged) ||
        result_is_decided(&judged) == sample->right) {
        return false;
    }
    AUTO_JSON cJSON *told = result_for_examining(&judged);
    job.kind = JOB_EXAMINE;
    job.judged = told;
    job.repairs = true;
    int64_t start_ms = clock_monotonic_ms();
    AUTO_RESULT struct result found = judge_run(judge, &job, NULL);
    if (sample->right && result_is_decided(&found)) {
        return false;
    }
    const struct result_cause *cause = found.cause ?: found.warning;
    AUTO_JSON cJSON *json = result_to_json(&found);
    const cJSON *shown = json_member(json, "cause") ?: json_member(json, "warning");
    printf("%s/%s\t%s\t%d\t%lld\t%s\t%lld\t%lld", sample->problem->slug, sample->name,
           sample->made_by ?: "-", sample->line, (long long)(clock_monotonic_ms() - start_ms),
           json_string_or(shown, "kind", "none"), (long long)json_integer(shown, "line"),
           (long long)json_integer(shown, "other_line"));
    print_plainly(cause ? cause->text : found.message);
    print_plainly(cause ? cause->next_step : NULL);
    print_plainly(cause ? cause->new_line : NULL);
    print_plainly(cause && cause->new_line ? judge_repaired(judge, sample, cause) : NULL);
    putchar('\n');
    fflush(stdout);
    return true;
}

static size_t pick(uint64_t *random, size_t count)
{
    return (size_t)(random_next_share(random) * (double)count);
}

// The operators take turns at the head of the list, so each is as likely as another.
static bool examine_mutant(struct judge *judge, struct specimen plain, uint64_t *random)
{
    AUTO_MUTANTS struct mutants mutants = {0};
    if (!mutants_make(plain.source, &mutants, &(struct error){0}) || !mutants.count) {
        return false;
    }
    size_t head = (size_t)2 * MUTATION_OPERATOR_COUNT;
    const struct mutant *mutant =
        &mutants.items[pick(random, mutants.count < head ? mutants.count : head)];
    AUTO_FREE char *source = mutant_apply(mutant, plain.source);
    AUTO_FREE char *name = string_format("%s => %s", mutant->before, mutant->after);
    return examine(judge, &(struct specimen){plain.problem, name, source,
                                             mutation_operator_names[mutant->made_by], mutant->line,
                                             .right = false});
}

static bool examine_solution(struct judge *judge, const char *group, const struct problem *problem,
                             uint64_t *random)
{
    bool mutates = strcmp(group, "mutants") == 0;
    bool right = strcmp(group, "right") == 0;
    const struct problem_solution *chosen = NULL;
    size_t count = 0;
    for (size_t i = 0; i < problem->solution_count; i++) {
        const struct problem_solution *solution = &problem->solutions[i];
        bool suits = mutates ? strcmp(solution->name, "plain") == 0
                             : (solution->verdict == VERDICT_ACCEPTED) == right;
        chosen = suits && pick(random, ++count) == 0 ? solution : chosen;
    }
    AUTO_BUFFER struct buffer source = {0};
    if (!chosen || !file_read(chosen->path, &source, &(struct error){0})) {
        return false;
    }
    struct specimen sample = {problem, chosen->name, buffer_text(&source), .right = right,
                              language_of_path(chosen->path)};
    return mutates ? examine_mutant(judge, sample, random) : examine(judge, &sample);
}

int main(int argc, char **argv)
{
    struct error err = {0};
    CLEANUP(catalogue_free) struct catalogue catalogue = {0};
    AUTO_JUDGE struct judge *judge = NULL;
    if (argc != 4 || !catalogue_load(NULL, &catalogue, &err) ||
        !judge_open(&(struct judge_settings){.device = "emulator"}, &judge, &err)) {
        fprintf(stderr, "usage: bench_causes wrong|mutants|right COUNT SEED\n%s\n", err.message);
        return 2;
    }
    // Each problem comes once at most, in an order that the seed draws.
    uint64_t random = strtoull(argv[3], NULL, 10);
    long wanted = strtol(argv[2], NULL, 10);
    for (size_t left = catalogue.count; left > 0 && wanted > 0; left--) {
        struct problem **drawn = &catalogue.problems[pick(&random, left)];
        struct problem *problem = *drawn;
        *drawn = catalogue.problems[left - 1];
        catalogue.problems[left - 1] = problem;
        wanted -= examine_solution(judge, argv[1], problem, &random);
        slot_prepare_next(judge->first_slot);
    }
    return 0;
}
