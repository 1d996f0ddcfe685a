// warpjudge problem verify: proves that problems accept right kernels and reject wrong ones.
#include "base/text.h"
#include "cli/campaign.h"
#include "cli/commands.h"
#include "cli/report.h"
#include "judge/verify.h"

struct verifying {
    struct verify_settings settings;
    size_t passed;
};

// Later lines are indented under the first.
static void print_finding(const char *finding)
{
    for (const char *line = finding; *line; line = text_next_line(line)) {
        printf("       %c %.*s\n", line == finding ? '!' : ' ', (int)strcspn(line, "\n"), line);
    }
}

static void print_answer(const struct offered_answer *answer)
{
    printf("\n       The reference's answer to examples[%d], with %s:\n       \"outputs\": {",
           (int)answer->example, answer->case_name);
    const cJSON *output;
    cJSON_ArrayForEach (output, answer->outputs) {
        AUTO_FREE char *values = json_print(output);
        printf("\n         \"%s\": ", output->string);
        for (const char *at = values; *at; at++) {
            printf("%c%s", *at, *at == ',' ? " " : "");
        }
        printf("%s", output->next ? "," : "}\n");
    }
}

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
    FOR_ITEMS (saved, &report->known.saved) {
        printf("         saved/%-28s %-14s", saved->name,
               saved->passed      ? "agrees"
               : saved->case_name ? "differs"
                                  : "unreadable");
        if (saved->has_tolerance_used) {
            printf(" %5.1f%% of the tolerance", 100 * saved->tolerance_used);
        }
        putchar('\n');
    }
    FOR_ITEMS (finding, &report->findings) {
        print_finding(*finding);
    }
    FOR_ITEMS (answer, &report->known.offered) {
        print_answer(answer);
    }
    fflush(stdout);
}

static void print_json(const struct verification *report)
{
    AUTO_JSON cJSON *json = record_to_json(&verification_type, report);
    report_json(json);
}

static void work(struct campaign *campaign, struct judge *judge)
{
    struct verifying *verifying = campaign->context;
    for (size_t i; (i = campaign->next++) < campaign->catalogue.count;) {
        struct verification report = verify_problem(
            judge->first_slot, campaign->catalogue.problems[i], &verifying->settings);
        pthread_mutex_lock(&campaign->lock);
        (invocation_has(campaign->invocation, "json") ? print_json : print_report)(&report);
        verifying->passed += report.passed;
        pthread_mutex_unlock(&campaign->lock);
        record_free(&verification_type, &report);
    }
}

static enum exit_status run(const struct invocation *invocation, struct error *err)
{
    AUTO_CAMPAIGN struct campaign campaign = {0};
    long passes = 3;
    if (!invocation_number(invocation, "passes", 1, 1000, &passes, err) ||
        !campaign_open(invocation, "verify", &campaign, err)) {
        return EXIT_TROUBLE;
    }
    struct verifying verifying = {.settings = {.passes = (int)passes, .seed = campaign.seed}};
    if (!campaign_run(&campaign, work, &verifying, err)) {
        return EXIT_TROUBLE;
    }
    size_t failed = campaign.catalogue.count - verifying.passed;
    if (!invocation_has(invocation, "json")) {
        printf("%zu passed, %zu failed\n", verifying.passed, failed);
    }
    return failed ? EXIT_REJECTED : EXIT_OK;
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
