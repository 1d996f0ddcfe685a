// warpjudge profile: a file's kernels under Nsight Compute.
#include <inttypes.h>
#include <stdio.h>

#include "base/file.h"
#include "base/memory.h"
#include "cli/commands.h"
#include "cli/credentials.h"
#include "cli/explain.h"

#define PRINT_SHARE(kernel, member, label)                                                         \
    print_share((kernel)->has_##member, (kernel)->member, label)

static void print_share(bool present, double share, const char *label)
{
    if (present) {
        printf("  %3.0f%%  %s\n", 100 * share, label);
    }
}

static void print_excess(const struct result_traffic *traffic, const char *what)
{
    if (traffic && traffic->actual / traffic->ideal >= 1.05) {
        printf("; %.1f times the ideal %s", traffic->actual / traffic->ideal, what);
    }
}

static void print_kernel(const struct result_profiled_kernel *kernel)
{
    printf("\n%s: %g µs, %.0f blocks of %.0f threads, %.0f registers\n", kernel->name,
           kernel->time_us, dim3_volume(kernel->grid), dim3_volume(kernel->block),
           kernel->registers);
    PRINT_SHARE(kernel, compute_throughput, "Compute throughput");
    PRINT_SHARE(kernel, memory_throughput, "Memory throughput");
    PRINT_SHARE(kernel, dram_throughput, "DRAM throughput");
    PRINT_SHARE(kernel, achieved_occupancy, "Achieved occupancy");
    PRINT_SHARE(kernel, theoretical_occupancy, "Possible occupancy");
    PRINT_SHARE(kernel, load_efficiency, "Load efficiency");
    PRINT_SHARE(kernel, store_efficiency, "Store efficiency");
    PRINT_SHARE(kernel, active_lanes, "Active lanes");
    PRINT_SHARE(kernel, l1_hit_rate, "L1 hit rate");
    PRINT_SHARE(kernel, l2_hit_rate, "L2 hit rate");
    FOR_ITEMS (stall, &kernel->stalls) {
        printf("%s  %3.0f%%  %s\n", stall == kernel->stalls.items ? "  Warps' time:\n" : "",
               100 * stall->share, stall->text);
    }
    FOR_ITEMS (line, &kernel->lines) {
        printf("%s  %3.0f%%  line %d, %s", line == kernel->lines.items ? "  By line:\n" : "",
               100 * line->share, (int)line->line, line->text ?: "at work");
        print_excess(line->sectors, "sectors of global memory");
        print_excess(line->passes, "passes through shared memory");
        putchar('\n');
    }
}

void profile_print(const struct result *result)
{
    const struct result_profile *profile = result->profile;
    explain_print_advice(result);
    printf("\nThe first launch of each kernel, for %s:\n", profile->case_name);
    FOR_ITEMS (kernel, &profile->kernels) {
        print_kernel(kernel);
    }
    if (profile->incomplete) {
        printf("\n%s\n", profile->incomplete);
    }
}

static bool fetch_report(const struct result *result, struct buffer *report, struct error *err)
{
    if (!result->profile->report) {
        return error_set(err, ERROR_NOT_FOUND, "there is no report to save");
    }
    if (result->attachment) {
        return attachment_decode(result->attachment, report, err);
    }
    AUTO_FREE char *path =
        string_format("/submissions/%" PRId64 "/ncu-rep", result->profile->report->submission);
    AUTO_REMOTE struct remote remote = {0};
    return credentials_choose(AS_MEMBER, &remote, err) &&
           remote_call(&remote, &(struct remote_request){.path = path, .download = report}, NULL,
                       err);
}

static enum exit_status run(const struct invocation *invocation, struct error *err)
{
    AUTO_RESULT struct result result = {0};
    enum exit_status status = explain_result(invocation, &result, err);
    const char *path = invocation_value(invocation, "report", NULL);
    if (!path || !result.profile) {
        return status;
    }
    AUTO_BUFFER struct buffer report = {0};
    return fetch_report(&result, &report, err) &&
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
