// warpjudge doctor: proves the toolchain, the sandbox and the device with a real kernel.
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "catalogue/catalogue.h"
#include "cli/commands.h"
#include "cli/local.h"
#include "cli/report.h"
#include "host/driver.h"
#include "host/gpus.h"
#include "host/python.h"
#include "judge/languages/cuda/compiler.h"
#include "sandbox/sandbox.h"

#define PROBE_PROBLEM "vector-add"

struct checkup {
    const char *device;
    cJSON *findings; // of {check, status, detail}
    bool quiet;
    struct judge *judge;
};

static void record(struct checkup *checkup, const char *check, const char *status,
                   const char *detail)
{
    cJSON *finding = cJSON_CreateObject();
    cJSON_AddStringToObject(finding, "check", check);
    cJSON_AddStringToObject(finding, "status", status);
    json_add_text(finding, "detail", detail);
    cJSON_AddItemToArray(checkup->findings, finding);
    if (!checkup->quiet) {
        printf("%-7s %-10s %s\n", status, check, detail);
        fflush(stdout);
    }
}

// Each check leaves in `found` what it found, or why it failed.

static bool check_sandbox(struct checkup *checkup, struct error *found)
{
    (void)checkup;
    struct sandbox_choice choice;
    if (!sandbox_choose(&choice, found)) {
        return false;
    }
    error_format(found, ERROR_NONE, "programs run under %s", choice.description);
    return true;
}

static bool compile_nothing(const struct toolchain *toolchain, struct error *err)
{
    static const char source[] = "__global__ void nothing() {}\n";
    struct compile_request request = {
        .file_name = "probe.cu",
        .source = source,
        .source_bytes = strlen(source),
        .entry = "extern \"C\" int " COMPILER_ENTRY_SYMBOL "() { return 0; }\n",
        .architecture = "80",
    };
    CLEANUP(compilation_free) struct compilation compilation = {0};
    return compiler_run(toolchain, &request, -1, &compilation, err) &&
           (compilation.outcome == COMPILE_DONE ||
            error_set(err, ERROR_SYSTEM, "%s", buffer_text(&compilation.output)));
}

// For the GPU that `device` will take. Where NVML cannot tell which that is, that check says more.
static struct target choose_target(const char *device)
{
    struct target target = {0};
    if (strcmp(device, "emulator") != 0) {
        target = gpus_survey();
        target.count = target.count == 1;
    }
    return target;
}

static bool check_toolchain(struct checkup *checkup, struct error *found)
{
    struct toolchain toolchain;
    struct target target = choose_target(checkup->device);
    if (!toolchain_find(&target, &toolchain, found)) {
        return false;
    }
    AUTO_FREE char *pair =
        string_format("CUDA %s at %s, with g++ %s at %s", toolchain.version, toolchain.nvcc,
                      toolchain.host_compiler_version, toolchain.host_compiler);
    if (!compile_nothing(&toolchain, found)) {
        return error_prefix(found,
                            "%s, cannot compile an empty kernel. Name another nvcc in "
                            "WARPJUDGE_NVCC, or another g++ in WARPJUDGE_HOST_COMPILER. It says",
                            pair);
    }
    AUTO_FREE char *cutlass = toolchain.cutlass.version[0]
                                  ? string_format("CUTLASS %s in %s", toolchain.cutlass.version,
                                                  toolchain.cutlass.folders[0])
                                  : string_copy("no CUTLASS, since WARPJUDGE_CUTLASS is not set");
    error_format(found, ERROR_NONE, "%s%s; %s", pair,
                 toolchain.clashes_with_glibc
                     ? "; glibc's C23 math functions are hidden, as they clash with its headers"
                     : "",
                 cutlass);
    return true;
}

static bool check_limits(struct checkup *checkup, struct error *found)
{
    (void)checkup;
    const char *cgroup;
    if (sandbox_find_cgroup(&cgroup, found)) {
        error_format(found, ERROR_NONE, "for each process, and for each box in %s", cgroup);
    } else {
        error_format_prefix(found, "for each process, without cgroups");
    }
    return true;
}

static bool check_device(struct checkup *checkup, struct error *found)
{
    if (!judge_open(&(struct judge_settings){.device = checkup->device}, &checkup->judge, found)) {
        return false;
    }
    error_format(found, ERROR_NONE, "%s", checkup->judge->notice ?: checkup->judge->device.name);
    return true;
}

static bool run_sample(struct checkup *checkup, struct job job, struct result *result,
                       struct error *err)
{
    AUTO_PROBLEM struct problem *problem = NULL;
    AUTO_BUFFER struct buffer source = {0};
    if (!catalogue_load_one(NULL, PROBE_PROBLEM, &problem, err)) {
        return false;
    }
    AUTO_FREE char *path =
        string_format("%s/solutions/%s", problem->folder,
                      job.language == LANGUAGE_TRITON ? "triton.accepted.py" : "plain.accepted.cu");
    if (!file_read(path, &source, err)) {
        return false;
    }
    job.problem = problem;
    job.source = source.data;
    job.source_bytes = source.bytes;
    *result = judge_run(checkup->judge, &job, NULL);
    return true;
}

static bool check_kernel(struct checkup *checkup, struct error *found)
{
    AUTO_RESULT struct result result = {0};
    if (!run_sample(checkup, (struct job){.kind = JOB_SUBMIT}, &result, found)) {
        return false;
    }
    error_format(found, ERROR_NONE, PROBE_PROBLEM ": %s", result.message);
    return result.ranked;
}

// It is optional, but one that is there and does not work would fail every Triton submission.
static bool check_triton(struct checkup *checkup)
{
    const struct python *python;
    struct error err;
    AUTO_RESULT struct result result = {0};
    struct job job = {.kind = JOB_SUBMIT, .language = LANGUAGE_TRITON, .skips_cost = true};
    if (!python_find(&python, &err) || !run_sample(checkup, job, &result, &err)) {
        bool absent = err.kind == ERROR_NOT_FOUND;
        record(checkup, "triton", absent ? "advice" : "FAILED", err.message);
        return absent;
    }
    AUTO_FREE char *detail =
        string_format("Triton %s, with Python %s at %s. " PROBE_PROBLEM ": %s",
                      python->triton_version, python->version, python->program, result.message);
    record(checkup, "triton", result.ranked ? "ok" : "FAILED", detail);
    return result.ranked;
}

// NULL where the tool did all its work.
static const char *find_trouble(const struct result *result)
{
    if (!result->check) {
        return result->profile ? result->profile->incomplete : result->message;
    }
    const char *trouble = NULL;
    FOR_ITEMS (tool, &result->check->tools) {
        trouble = trouble ?: tool->incomplete;
    }
    return trouble;
}

// A site can do without these, so a failure is only advice.
static void try_tool(struct checkup *checkup, enum job_kind kind, const char *success)
{
    const char *name = job_kind_traits(kind)->name;
    AUTO_JSON cJSON *sizes = cJSON_Parse("{\"N\": 1000}");
    AUTO_RESULT struct result result = {0};
    struct error err;
    if (!run_sample(checkup, (struct job){.kind = kind, .sizes = sizes}, &result, &err)) {
        record(checkup, name, "advice", err.message);
        return;
    }
    const char *trouble = find_trouble(&result);
    record(checkup, name, trouble ? "advice" : "ok", trouble ?: success);
}

// WSL2 gets the emulator where its GPU cannot judge.
static void explain_unused_gpu(struct checkup *checkup)
{
    AUTO_JUDGE struct judge *judge = NULL;
    struct error why;
    if (checkup->judge->notice && driver_is_windows() &&
        !judge_open(&(struct judge_settings){.device = "cuda"}, &judge, &why)) {
        record(checkup, "gpu", "advice", why.message);
    }
}

static const struct {
    const char *name;
    bool (*run)(struct checkup *checkup, struct error *found);
} checks[] = {
    {"sandbox", check_sandbox}, {"toolchain", check_toolchain}, {"limits", check_limits},
    {"device", check_device},   {"kernel", check_kernel},
};

static enum exit_status run(const struct invocation *invocation, struct error *err)
{
    (void)err;
    AUTO_JSON cJSON *findings = cJSON_CreateArray();
    struct checkup checkup = {.device = invocation_value(invocation, "device", "auto"),
                              .findings = findings,
                              .quiet = invocation_has(invocation, "json")};
    bool healthy = true;
    for (size_t i = 0; healthy && i < ARRAY_COUNT(checks); i++) {
        struct error found = {0};
        healthy = checks[i].run(&checkup, &found);
        record(&checkup, checks[i].name, healthy ? "ok" : "FAILED", found.message);
    }
    if (healthy) {
        healthy = check_triton(&checkup);
        explain_unused_gpu(&checkup);
        try_tool(&checkup, JOB_PROFILE, "Nsight Compute reads the GPU's counters in a box");
        try_tool(&checkup, JOB_CHECK, "compute-sanitizer runs in a box");
    }
    if (checkup.judge && gpu_isolating_option(&checkup.judge->device)) {
        AUTO_FREE char *advice =
            string_format("The driver lets kernels reach all of their process's memory. For "
                          "untrusted people, load nvidia-uvm with %s.",
                          gpu_isolating_option(&checkup.judge->device));
        record(&checkup, "isolation", "advice", advice);
    }
    judge_close(&checkup.judge);
    if (checkup.quiet) {
        report_json(findings);
    }
    return healthy ? EXIT_OK : EXIT_REJECTED;
}

const struct command command_doctor = {
    .name = "doctor",
    .summary = "Prove the toolchain, the sandbox and the device, and say how to mend what fails",
    .options = {OPTION_DEVICE, OPTION_JSON},
    .run = run,
};
