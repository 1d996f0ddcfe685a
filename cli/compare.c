// warpjudge compare: times files against each other, in interleaved rounds.
#include <math.h>
#include <string.h>

#include "base/words.h"
#include "cli/commands.h"
#include "cli/local.h"
#include "cli/report.h"
#include "package/catalogue.h"

static void print_entry(const cJSON *entry, const char *name, bool first)
{
    double time_us = json_number_or(entry, "time_us", 0);
    double change = json_number_or(entry, "ratio", 1) - 1;
    double noise = json_number_or(entry, "ratio_noise", 0) * (1 + change);
    report_printf(stdout, "  %s: ", name);
    if (time_us <= 0) {
        report_printf(stdout, "%s, with no time\n", json_string_or(entry, "verdict", ""));
    } else if (first) {
        printf("%g µs\n", time_us);
    } else if (fabs(change) <= noise) {
        printf("%g µs, no different beyond the noise of %.1f%%\n", time_us, 100 * noise);
    } else {
        printf("%g µs, %.1f%% ± %.1f%% %s\n", time_us, 100 * fabs(change), 100 * noise,
               change < 0 ? "faster" : "slower");
    }
}

// `names` has one for each entry. Success is a time for them all.
static enum exit_status report_comparison(const struct invocation *invocation, const cJSON *result,
                                          char *const *names)
{
    bool as_json = invocation_has(invocation, "json");
    if (as_json) {
        report_json(result);
    } else {
        report_result(stdout, NULL, result);
    }
    enum exit_status status = report_status(result);
    const cJSON *entries = json_member(json_member(result, "comparison"), "entries");
    const cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, entries) {
        if (!as_json) {
            print_entry(entry, *names++, entry == entries->child);
        }
        status = json_member(entry, "time_us") ? status : EXIT_REJECTED;
    }
    return status;
}

static bool read_sources(const struct invocation *invocation, struct words *sources,
                         struct error *err)
{
    for (int i = 1; i < invocation->operand_count; i++) {
        AUTO_BUFFER struct buffer source = {0};
        if (!local_read_source(invocation->operands[i], &source, err)) {
            return false;
        }
        if (strlen(buffer_text(&source)) != source.bytes) {
            return error_set(err, ERROR_INVALID, "%s has NUL bytes: save it as UTF-8",
                             invocation->operands[i]);
        }
        words_add(sources, buffer_text(&source));
    }
    return true;
}

static enum exit_status run(const struct invocation *invocation, struct error *err)
{
    AUTO_PROBLEM struct problem *problem = NULL;
    AUTO_WORDS struct words sources = {0};
    AUTO_JUDGE struct judge *judge = NULL;
    if (!catalogue_load_one(invocation_value(invocation, "problems", NULL), invocation->operands[0],
                            &problem, err) ||
        !read_sources(invocation, &sources, err) || !local_open_judge(invocation, &judge, err)) {
        return EXIT_TROUBLE;
    }
    struct job job = {.kind = JOB_COMPARE,
                      .problem = problem,
                      .source = sources.items[0],
                      .source_bytes = strlen(sources.items[0]),
                      .rivals = (const char *const *)sources.items + 1};
    AUTO_JSON cJSON *result = local_run(judge, &job, NULL);
    return report_comparison(invocation, result, invocation->operands + 1);
}

const struct command command_compare = {
    .name = "compare",
    .operands = "PROBLEM FILE FILE...",
    .summary = "Time up to five files against the first, in interleaved rounds on a GPU",
    .least_operands = 3,
    .most_operands = 2 + JOB_MAX_RIVALS,
    .options = {OPTION_DEVICE, OPTION_PROBLEMS, OPTION_JSON},
    .run = run,
};
