// warpjudge problem verify: proves that problems accept right kernels and reject wrong ones.
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/memory.h"
#include "catalogue/catalogue.h"
#include "cli/commands.h"
#include "cli/local.h"
#include "cli/report.h"
#include "judge/verify.h"

#define MAX_JOBS 64

struct campaign {
    const struct invocation *invocation;
    struct verify_settings settings;
    struct catalogue catalogue;
    atomic_size_t next;
    pthread_mutex_t printing; // guards what follows, too
    size_t passed;
    struct error trouble;
};

static void print_report(const struct verification *report)
{
    printf("%s %s (%.1f s)\n", report->passed ? "ok    " : "FAILED", report->problem,
           report->seconds);
    FOR_ITEMS (solution, &report->solutions) {
        printf("         %-34s %-14s", solution->name, verdict_name(solution->verdict));
        if (solution->has_tolerance_used) {
            printf(" %5.1f%% of the tolerance", 100 * solution->tolerance_used);
        }
        if (solution->time_us > 0) {
            printf("  %9g µs  %6g GB/s", solution->time_us, solution->gb_per_s);
        }
        putchar('\n');
    }
    FOR_ITEMS (finding, &report->findings) {
        printf("       ! %s\n", *finding);
    }
    fflush(stdout);
}

static void print_json(const struct verification *report)
{
    AUTO_JSON cJSON *json = record_to_json(&verification_type, report);
    report_json(json);
}

static void *work(void *argument)
{
    struct campaign *campaign = argument;
    AUTO_JUDGE struct judge *judge = NULL;
    struct error err;
    if (!local_open_judge(campaign->invocation, &judge, &err)) {
        pthread_mutex_lock(&campaign->printing);
        campaign->trouble = err;
        pthread_mutex_unlock(&campaign->printing);
        return NULL;
    }
    for (size_t i; (i = campaign->next++) < campaign->catalogue.count;) {
        struct verification report =
            verify_problem(judge, campaign->catalogue.problems[i], &campaign->settings);
        pthread_mutex_lock(&campaign->printing);
        (invocation_has(campaign->invocation, "json") ? print_json : print_report)(&report);
        campaign->passed += report.passed;
        pthread_mutex_unlock(&campaign->printing);
        record_free(&verification_type, &report);
    }
    return NULL;
}

static bool load_problems(const struct invocation *invocation, struct catalogue *catalogue,
                          struct error *err)
{
    const char *own_folder = invocation_value(invocation, "problems", NULL);
    if (invocation_has(invocation, "all") == (invocation->operand_count > 0)) {
        return error_set(err, ERROR_INVALID, "name the problems to verify, or give --all");
    }
    if (invocation_has(invocation, "all")) {
        return catalogue_load(own_folder, catalogue, err);
    }
    catalogue->problems = memory_new(invocation->operand_count, sizeof(struct problem *));
    for (; catalogue->count < (size_t)invocation->operand_count; catalogue->count++) {
        if (!catalogue_load_one(own_folder, invocation->operands[catalogue->count],
                                &catalogue->problems[catalogue->count], err)) {
            return false;
        }
    }
    return true;
}

static enum exit_status run_campaign(struct campaign *campaign, struct error *err)
{
    const struct invocation *invocation = campaign->invocation;
    long jobs = 1;
    long passes = 3;
    long seed = 1;
    if (!invocation_number(invocation, "jobs", 1, MAX_JOBS, &jobs, err) ||
        !invocation_number(invocation, "passes", 1, 1000, &passes, err) ||
        !invocation_number(invocation, "seed", 1, INT32_MAX, &seed, err) ||
        !load_problems(invocation, &campaign->catalogue, err)) {
        return EXIT_TROUBLE;
    }
    campaign->settings = (struct verify_settings){(int)passes, (uint64_t)seed};
    pthread_t threads[MAX_JOBS];
    for (long i = 0; i < jobs; i++) {
        BUG_UNLESS(pthread_create(&threads[i], NULL, work, campaign) == 0);
    }
    for (long i = 0; i < jobs; i++) {
        pthread_join(threads[i], NULL);
    }
    if (campaign->trouble.kind != ERROR_NONE) {
        *err = campaign->trouble;
        return EXIT_TROUBLE;
    }
    if (!invocation_has(invocation, "json")) {
        printf("%zu passed, %zu failed\n", campaign->passed,
               campaign->catalogue.count - campaign->passed);
    }
    return campaign->passed == campaign->catalogue.count ? EXIT_OK : EXIT_REJECTED;
}

static enum exit_status run(const struct invocation *invocation, struct error *err)
{
    struct campaign campaign = {.invocation = invocation, .printing = PTHREAD_MUTEX_INITIALIZER};
    enum exit_status status = run_campaign(&campaign, err);
    catalogue_free(&campaign.catalogue);
    return status;
}

const struct command command_problem_verify = {
    .name = "problem verify",
    .operands = "[SLUG...]",
    .summary = "Prove that problems accept their right solutions, and reject wrong and forged ones",
    .most_operands = -1,
    .options = {{"all", NULL, "every problem"},
                {"passes", "N", "through the cases for each right solution (3)"},
                {"seed", "N", "from which all inputs are drawn (1)"},
                {"jobs", "N", "problems at a time (1)"},
                OPTION_DEVICE,
                OPTION_PROBLEMS,
                {"json", NULL, "print each problem's report as a line of JSON"}},
    .run = run,
};
