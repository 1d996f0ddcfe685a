// warpjudge profile: a file's kernels under Nsight Compute.
#include <stdio.h>

#include "base/file.h"
#include "base/memory.h"
#include "cli/commands.h"
#include "cli/credentials.h"
#include "cli/explain.h"
#include "protocol/attachment.h"

static const struct {
    const char *label;
    const char *key;
} shares[] = {
    {"Compute throughput", "compute_throughput"},
    {"Memory throughput", "memory_throughput"},
    {"DRAM throughput", "dram_throughput"},
    {"Achieved occupancy", "achieved_occupancy"},
    {"Possible occupancy", "theoretical_occupancy"},
    {"Load efficiency", "load_efficiency"},
    {"Store efficiency", "store_efficiency"},
    {"Active lanes", "active_lanes"},
    {"L1 hit rate", "l1_hit_rate"},
    {"L2 hit rate", "l2_hit_rate"},
};

static double volume_of(const cJSON *extent)
{
    double volume = 1;
    const cJSON *length = NULL;
    cJSON_ArrayForEach (length, extent) {
        volume *= length->valuedouble;
    }
    return volume;
}

static void print_excess(const cJSON *traffic, const char *what)
{
    double excess = json_number_or(traffic, "actual", 0) / json_number_or(traffic, "ideal", 1);
    if (excess >= 1.05) {
        printf("; %.1f times the ideal %s", excess, what);
    }
}

static void print_kernel(const cJSON *kernel)
{
    printf("\n%s: %g µs, %.0f blocks of %.0f threads, %.0f registers\n",
           json_string_or(kernel, "name", ""), json_number_or(kernel, "time_us", 0),
           volume_of(json_member(kernel, "grid")), volume_of(json_member(kernel, "block")),
           json_number_or(kernel, "registers", 0));
    for (size_t i = 0; i < ARRAY_COUNT(shares); i++) {
        if (json_member(kernel, shares[i].key)) {
            printf("  %3.0f%%  %s\n", 100 * json_number_or(kernel, shares[i].key, 0),
                   shares[i].label);
        }
    }
    const cJSON *stalls = json_member(kernel, "stalls");
    const cJSON *lines = json_member(kernel, "lines");
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, stalls) {
        printf("%s  %3.0f%%  %s\n", item == stalls->child ? "  Warps' time:\n" : "",
               100 * json_number_or(item, "share", 0), json_string_or(item, "text", ""));
    }
    cJSON_ArrayForEach (item, lines) {
        printf("%s  %3.0f%%  line %.0f, %s", item == lines->child ? "  By line:\n" : "",
               100 * json_number_or(item, "share", 0), json_number_or(item, "line", 0),
               json_string_or(item, "text", "at work"));
        print_excess(json_member(item, "sectors"), "sectors of global memory");
        print_excess(json_member(item, "passes"), "passes through shared memory");
        putchar('\n');
    }
}

void profile_print(const cJSON *result, const char *source)
{
    (void)source;
    const cJSON *profile = json_member(result, "profile");
    explain_print_advice(result);
    printf("\nThe first launch of each kernel, for %s:\n", json_string_or(profile, "case", ""));
    const cJSON *kernels = json_member(profile, "kernels");
    const cJSON *kernel = NULL;
    cJSON_ArrayForEach (kernel, kernels) {
        print_kernel(kernel);
    }
    if (json_member(profile, "incomplete")) {
        printf("\n%s\n", json_string_or(profile, "incomplete", ""));
    }
}

static bool fetch_report(const cJSON *result, struct buffer *report, struct error *err)
{
    const cJSON *about = json_member(json_member(result, "profile"), "report");
    if (!about) {
        return error_set(err, ERROR_NOT_FOUND, "there is no report to save");
    }
    if (json_member(result, "attachment")) {
        return attachment_decode(json_string_or(result, "attachment", ""), report, err);
    }
    AUTO_FREE char *path =
        string_format("/submissions/%.0f/ncu-rep", json_number_or(about, "submission", 0));
    AUTO_REMOTE struct remote remote = {0};
    return credentials_choose(AS_MEMBER, &remote, err) &&
           remote_call(&remote, &(struct remote_request){.path = path, .download = report}, NULL,
                       err);
}

static enum exit_status run(const struct invocation *invocation, struct error *err)
{
    AUTO_JSON cJSON *result = NULL;
    enum exit_status status = explain_result(invocation, &result, err);
    const char *path = invocation_value(invocation, "report", NULL);
    if (!path || !json_member(result, "profile")) {
        return status;
    }
    AUTO_BUFFER struct buffer report = {0};
    return fetch_report(result, &report, err) &&
                   file_write(path, report.data, report.bytes, 0644, err)
               ? status
               : EXIT_TROUBLE;
}

const struct command command_profile = {
    .name = "profile",
    .operands = "PROBLEM FILE",
    .summary = "Profile a file's kernels with Nsight Compute, on a GPU",
    .least_operands = 2,
    .most_operands = 2,
    .options = {OPTION_DEVICE,
                EXPLAIN_OPTIONS,
                {"report", "FILE", "save the report for ncu-ui, such as a.ncu-rep"}},
    .run = run,
};
