// warpjudge problem mutate: finds the small mistakes that problems let through.
#include "base/file.h"
#include "cli/campaign.h"
#include "cli/commands.h"
#include "cli/report.h"
#include "judge/mutate.h"

#define USUAL_LIMIT 40
#define MOST_LIMIT 100000

struct tally {
    size_t outcomes[MUTANT_OUTCOME_COUNT];
    size_t judged;
    size_t not_compiled;
    size_t same_code;
    size_t errors;
};

struct mutating {
    struct mutate_settings settings;
    struct mutation **mutations; // by problem
    struct tally total;
};

static void tally_add(struct tally *tally, const struct mutation_report *report)
{
    if (report->error) {
        tally->errors++;
        return;
    }
    FOR_ITEMS (mutant, &report->mutants) {
        tally->outcomes[mutant->outcome]++;
    }
    tally->judged += report->mutants.count;
    tally->not_compiled += (size_t)report->not_compiled;
    tally->same_code += (size_t)report->same_code;
}

static void print_tally(const struct tally *tally)
{
    printf("%zu judged: %zu rejected, %zu timed out, %zu explained, %zu survived", tally->judged,
           tally->outcomes[MUTANT_REJECTED], tally->outcomes[MUTANT_TIMED_OUT],
           tally->outcomes[MUTANT_EXPLAINED], tally->outcomes[MUTANT_SURVIVED]);
}

static void print_place(int64_t line, const char *function, int64_t nth, const char *what)
{
    printf("  line %d%s%s", (int)line, *function ? ", in " : "", function);
    if (nth > 1) {
        printf(" (nth: %d)", (int)nth);
    }
    printf(": %s", what);
}

static void print_change(const char *before, const char *after)
{
    printf("\n    - %s\n    + %s\n", before, after);
}

static void print_survivor(const struct mutation_report *report, const struct judged_mutant *mutant)
{
    print_place(mutant->line, mutant->function, mutant->nth,
                mutation_operator_names[mutant->made_by]);
    if (mutant->tolerance_used > 0) {
        printf(", %.3g%% of the tolerance", 100 * mutant->tolerance_used);
    }
    if (mutant->cost > 0 && report->cost > 0) {
        printf(", cost %g against %g", mutant->cost, report->cost);
    }
    if (mutant->time_us > 0) {
        printf(", %g µs against %g", mutant->time_us, report->time_us);
    }
    print_change(mutant->before, mutant->after);
}

static void print_report(const struct mutation_report *report)
{
    if (report->error) {
        printf("ERROR  %s: %s\n", report->problem, report->error);
        return;
    }
    struct tally tally = {0};
    tally_add(&tally, report);
    printf("%s %s (%.1f s) ", tally.outcomes[MUTANT_SURVIVED] ? "FAILED" : "ok    ",
           report->problem, report->seconds);
    print_tally(&tally);
    putchar('\n');
    FOR_ITEMS (mutant, &report->mutants) {
        if (mutant->outcome == MUTANT_SURVIVED) {
            print_survivor(report, mutant);
        }
    }
    FOR_ITEMS (stale, &report->stale) {
        printf("  a stale entry of %s.survivors.json: %s", report->solution, stale->reason);
        print_change(stale->explanation.before, stale->explanation.after);
    }
}

static bool write_survivors(const char *folder, const struct mutation_report *report,
                            struct error *err)
{
    FOR_ITEMS (mutant, &report->mutants) {
        AUTO_FREE char *path =
            string_format("%s/%s.%s.%s-%s.cu", folder, report->problem, report->solution,
                          mutation_operator_names[mutant->made_by], mutant->id);
        if (mutant->source &&
            !file_write(path, mutant->source, strlen(mutant->source), 0644, err)) {
            return false;
        }
    }
    return true;
}

static void work_on(struct campaign *campaign, struct judge *judge, size_t problem)
{
    struct mutating *mutating = campaign->context;
    const struct mutation_report *report =
        mutation_work(mutating->mutations[problem], judge->first_slot);
    if (!report) {
        return;
    }
    pthread_mutex_lock(&campaign->lock);
    if (invocation_has(campaign->invocation, "json")) {
        AUTO_JSON cJSON *json = record_to_json(&mutation_report_type, report);
        report_json(json);
    } else {
        print_report(report);
    }
    fflush(stdout);
    tally_add(&mutating->total, report);
    const char *folder = invocation_value(campaign->invocation, "survivors", NULL);
    struct error err;
    if (folder && !write_survivors(folder, report, &err)) {
        campaign->trouble = err;
    }
    pthread_mutex_unlock(&campaign->lock);
}

// A thread takes problems of its own while there are any, and then helps with the others'.
static void work(struct campaign *campaign, struct judge *judge)
{
    for (size_t i; (i = campaign->next++) < campaign->catalogue.count;) {
        work_on(campaign, judge, i);
    }
    for (size_t i = 0; i < campaign->catalogue.count; i++) {
        work_on(campaign, judge, i);
    }
}

static bool judge_all(struct campaign *campaign, struct mutating *mutating, struct error *err)
{
    const struct catalogue *catalogue = &campaign->catalogue;
    AUTO_FREE struct mutation **mutations =
        memory_new(catalogue->count + 1, sizeof(struct mutation *));
    for (size_t i = 0; i < catalogue->count; i++) {
        mutations[i] = mutation_new(catalogue->problems[i], &mutating->settings);
    }
    mutating->mutations = mutations;
    bool ran = campaign_run(campaign, work, mutating, err);
    for (size_t i = 0; i < catalogue->count; i++) {
        mutation_free(&mutations[i]);
    }
    return ran;
}

static void list_mutant(const struct invocation *invocation, const struct problem *problem,
                        const struct mutant *mutant)
{
    const char *made_by = mutation_operator_names[mutant->made_by];
    if (!invocation_has(invocation, "json")) {
        print_place(mutant->line, mutant->function, mutant->nth, made_by);
        print_change(mutant->before, mutant->after);
        return;
    }
    AUTO_JSON cJSON *json = cJSON_CreateObject();
    json_add_text(json, "problem", problem->slug);
    json_add_text(json, "id", mutant->id);
    json_add_text(json, "operator", made_by);
    json_add_integer(json, "line", mutant->line);
    json_add_text(json, "function", mutant->function);
    json_add_text(json, "before", mutant->before);
    json_add_text(json, "after", mutant->after);
    json_add_integer(json, "nth", mutant->nth);
    report_json(json);
}

static bool list_all(const struct campaign *campaign, const struct mutate_settings *settings,
                     struct error *err)
{
    for (size_t i = 0; i < campaign->catalogue.count; i++) {
        const struct problem *problem = campaign->catalogue.problems[i];
        AUTO_BUFFER struct buffer source = {0};
        AUTO_MUTANTS struct mutants mutants = {0};
        if (!mutation_read_solution(problem, settings->solution, &source, err)) {
            return false;
        }
        if (!mutants_make(buffer_text(&source), &mutants, err)) {
            return error_prefix(err, "cannot mutate %s's %s", problem->slug, settings->solution);
        }
        if (!invocation_has(campaign->invocation, "json")) {
            printf("%s has %zu mutants\n", problem->slug, mutants.count);
        }
        for (size_t k = 0; k < mutants.count && k < settings->limit; k++) {
            list_mutant(campaign->invocation, problem, &mutants.items[k]);
        }
    }
    return true;
}

static enum exit_status run(const struct invocation *invocation, struct error *err)
{
    AUTO_CAMPAIGN struct campaign campaign = {0};
    const char *folder = invocation_value(invocation, "survivors", NULL);
    long limit = USUAL_LIMIT;
    if (!invocation_number(invocation, "limit", 1, MOST_LIMIT, &limit, err) ||
        !campaign_open(invocation, "mutate", &campaign, err)) {
        return EXIT_TROUBLE;
    }
    struct mutating mutating = {.settings = {invocation_value(invocation, "solution", "plain"),
                                             (size_t)limit, .seed = campaign.seed}};
    if (invocation_has(invocation, "list")) {
        return list_all(&campaign, &mutating.settings, err) ? EXIT_OK : EXIT_TROUBLE;
    }
    if ((folder && !folder_make(folder, 0755, err)) || !judge_all(&campaign, &mutating, err)) {
        return EXIT_TROUBLE;
    }
    const struct tally *total = &mutating.total;
    if (!invocation_has(invocation, "json")) {
        print_tally(total);
        printf("\nNot counted: %zu did not compile, %zu compiled to the same code as another\n",
               total->not_compiled, total->same_code);
    }
    if (total->errors) {
        error_format(err, ERROR_INVALID, "%zu of %zu problems could not be tested", total->errors,
                     campaign.catalogue.count);
        return EXIT_TROUBLE;
    }
    return total->outcomes[MUTANT_SURVIVED] ? EXIT_REJECTED : EXIT_OK;
}

const struct command command_problem_mutate = {
    .name = "problem mutate",
    .operands = "[SLUG...]",
    .summary = "Make small mistakes in a right solution, and list those that are still accepted",
    .most_operands = -1,
    .options = {{"all", NULL, "every problem"},
                {"solution", "NAME", "mutate solutions/NAME.accepted.cu (plain)"},
                {"limit", "N", "mutants to judge for each problem (40)"},
                {"survivors", "DIR", "write each unexplained survivor there, as a .cu file"},
                {"list", NULL, "print the mutants, and judge none"},
                {"seed", "N", "from which all inputs are drawn (1)"},
                {"jobs", "N", "mutants at a time (1)"},
                OPTION_DEVICE,
                OPTION_PROBLEMS,
                {"json", NULL, "print each problem's report as a line of JSON"}},
    .run = run,
};
