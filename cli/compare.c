// warpjudge compare: times files, or two attempts on a site, in interleaved rounds.
#include "cli/compare.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/words.h"
#include "catalogue/catalogue.h"
#include "cli/commands.h"
#include "cli/credentials.h"
#include "cli/follow.h"
#include "cli/local.h"
#include "cli/report.h"

static void print_entry(const struct result_compared *entry, const char *name, bool first)
{
    double time_us = entry->time_us;
    double change = entry->has_ratio ? entry->ratio - 1 : 0;
    double noise = entry->ratio_noise * (1 + change);
    printf("  %s: ", name);
    if (time_us <= 0) {
        printf("%s, with no time\n", verdict_name(entry->verdict));
    } else if (first) {
        printf("%g µs\n", time_us);
    } else if (fabs(change) <= noise) {
        printf("%g µs, no different beyond the noise of %.1f%%\n", time_us, 100 * noise);
    } else {
        printf("%g µs, %.1f%% ± %.1f%% %s\n", time_us, 100 * fabs(change), 100 * noise,
               change < 0 ? "faster" : "slower");
    }
}

static struct result_compared_list entries_of(const struct result *result)
{
    return result->comparison ? result->comparison->entries : (struct result_compared_list){0};
}

void compare_print_attempts(const cJSON *submission, const struct result *result)
{
    const cJSON *ids = json_member(json_member(submission, "options"), "attempts");
    struct result_compared_list entries = entries_of(result);
    for (int i = 0; i < cJSON_GetArraySize(ids) && (size_t)i < entries.count; i++) {
        AUTO_FREE char *name = string_format("#%.0f", cJSON_GetArrayItem(ids, i)->valuedouble);
        print_entry(&entries.items[i], name, i == 0);
    }
}

// Success is a time for every entry.
static enum exit_status status_of(const struct result *result)
{
    enum exit_status status = report_status(result->verdict);
    struct result_compared_list entries = entries_of(result);
    FOR_ITEMS (entry, &entries) {
        status = entry->has_time_us ? status : EXIT_REJECTED;
    }
    return status;
}

// `names` has one for each entry.
static enum exit_status report_comparison(const struct invocation *invocation,
                                          const struct result *result, char *const *names)
{
    if (invocation_has(invocation, "json")) {
        report_result_json(result, NULL);
        return status_of(result);
    }
    report_result(stdout, NULL, result);
    struct result_compared_list entries = entries_of(result);
    FOR_ITEMS (entry, &entries) {
        print_entry(entry, *names++, entry == entries.items);
    }
    return status_of(result);
}

static bool add_id(const char *text, const char *key, cJSON *into, struct error *err)
{
    const char *digits = text + (*text == '#');
    cJSON_AddNumberToObject(into, key, strtod(digits, NULL));
    return (*digits && !digits[strspn(digits, "0123456789")]) ||
           error_set(err, ERROR_INVALID,
                     "\"%s\" is not a submission's number: give two of those, or a problem and at "
                     "least two files",
                     text);
}

static enum exit_status run_on_site(const struct invocation *invocation, struct error *err)
{
    AUTO_JSON cJSON *body = cJSON_CreateObject();
    AUTO_JSON cJSON *reply = NULL;
    AUTO_RESULT struct result result = {0};
    AUTO_REMOTE struct remote remote = {0};
    struct remote_request request = {.method = "POST", .path = "/comparisons", .body = body};
    long contest = 0;
    if (!invocation_number(invocation, "contest", 1, INT32_MAX, &contest, err)) {
        return EXIT_TROUBLE;
    }
    if (contest) {
        json_add_integer(body, "contest", contest);
    }
    if (!add_id(invocation->operands[0], "before", body, err) ||
        !add_id(invocation->operands[1], "after", body, err) ||
        !credentials_choose(AS_MEMBER, &remote, err) ||
        !remote_call(&remote, &request, &reply, err)) {
        return EXIT_TROUBLE;
    }
    enum exit_status status =
        follow_submission(&remote, json_integer(reply, "id"), invocation_has(invocation, "json"),
                          NULL, NULL, &result, err);
    return status == EXIT_OK ? status_of(&result) : status;
}

static bool read_sources(const struct invocation *invocation, struct words *sources,
                         struct error *err)
{
    for (int i = 1; i < invocation->operand_count; i++) {
        AUTO_JOINED_SOURCE struct joined_source source = {0};
        if (!local_read_solution(invocation->operands[i], invocation->includes, &source, err)) {
            return false;
        }
        if (strlen(buffer_text(&source.text)) != source.text.bytes) {
            return error_set(err, ERROR_INVALID, "%s has NUL bytes: save it as UTF-8",
                             invocation->operands[i]);
        }
        words_add(sources, buffer_text(&source.text));
    }
    return true;
}

static enum exit_status run(const struct invocation *invocation, struct error *err)
{
    if (invocation->operand_count <= 2) {
        return run_on_site(invocation, err);
    }
    AUTO_PROBLEM struct problem *problem = NULL;
    AUTO_WORDS struct words sources = {0};
    AUTO_JUDGE struct judge *judge = NULL;
    if (!catalogue_load_one(invocation_value(invocation, "problems", NULL), invocation->operands[0],
                            &problem, err) ||
        !read_sources(invocation, &sources, err) || !local_open_judge(invocation, &judge, err)) {
        return EXIT_TROUBLE;
    }
    enum language languages[1 + JOB_MAX_RIVALS];
    for (size_t i = 0; i < sources.count; i++) {
        languages[i] = language_of_path(invocation->operands[1 + i]);
    }
    struct job job = {.kind = JOB_COMPARE,
                      .language = language_of_path(invocation->operands[1]),
                      .rival_languages = {languages + 1, sources.count - 1},
                      .problem = problem,
                      .source = sources.items[0],
                      .source_bytes = strlen(sources.items[0]),
                      .rivals = {(const char **)sources.items + 1, sources.count - 1}};
    AUTO_RESULT struct result result = local_run(judge, &job, NULL);
    return report_comparison(invocation, &result, invocation->operands + 1);
}

const struct command command_compare = {
    .name = "compare",
    .operands = "PROBLEM FILE FILE... | ID ID",
    .summary = "Time up to five files, or two of your submissions, in interleaved rounds on a GPU",
    .least_operands = 2,
    .most_operands = 2 + JOB_MAX_RIVALS,
    .options = {OPTION_DEVICE, OPTION_PROBLEMS, OPTION_INCLUDE, OPTION_CONTEST, OPTION_JSON},
    .run = run,
};
