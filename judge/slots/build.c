#include "judge/slots/build.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/clock.h"
#include "base/embed.h"
#include "catalogue/catalogue.h"
#include "judge/languages/cuda/entry.h"
#include "judge/languages/languages.h"
#include "judge/languages/triton/orders.h"
#include "protocol/nvcc_options.h"

EMBED(support_source, "checker/kernels.cu");
EMBED(support_header, "checker/kernels.h");
EMBED(element_header, "catalogue/element.h");

static void *compile(void *argument)
{
    struct build *build = argument;
    int cancel_fd = build->observer ? build->observer->cancel_fd : -1;
    build->succeeded = build->recent
                           ? recent_compile(build->recent, build->toolchain, &build->request,
                                            cancel_fd, &build->compilation, &build->err)
                           : languages_compile(build->toolchain, &build->request, cancel_fd,
                                               &build->compilation, &build->err);
    return NULL;
}

static void name_architecture(struct build *build, const struct judge *judge)
{
    int major = judge->device.attributes[cudaDevAttrComputeCapabilityMajor];
    int minor = judge->device.attributes[cudaDevAttrComputeCapabilityMinor];
    // From Hopper on, the suffix admits the instructions that only this GPU has.
    snprintf(build->architecture, sizeof build->architecture, "%d%d%s", major, minor,
             major >= 9 ? "a" : "");
}

void build_prepare(const struct judge *judge)
{
    struct build build;
    name_architecture(&build, judge);
    compiler_prepare(&judge->toolchain, build.architecture);
}

static void start(struct build *build, const struct judge *judge,
                  const struct job_observer *observer)
{
    name_architecture(build, judge);
    build->toolchain = &judge->toolchain;
    build->observer = observer;
    build->request.entry = build->entry;
    build->request.headers = build->headers;
    build->request.architecture = build->architecture;
    if (judge->device.emulated && build->request.device_code == DEVICE_CODE_CUBIN) {
        build->request.device_code = DEVICE_CODE_PTX;
    }
    build->running = pthread_create(&build->thread, NULL, compile, build) == 0;
    if (!build->running) {
        error_format(&build->err, ERROR_SYSTEM, "cannot start a thread for the compiler");
    }
}

static struct compile_request own_file(const char *name, const char *source, size_t header_count)
{
    return (struct compile_request){.file_name = name,
                                    .source = source,
                                    .source_bytes = strlen(source),
                                    .header_count = header_count,
                                    .keep = true};
}

void build_start_support(struct build *build, const struct judge *judge)
{
    build->request = own_file("kernels.cu", support_source, 2);
    build->headers[0] = (struct compile_header){"kernels.h", support_header};
    build->headers[1] = (struct compile_header){"element.h", element_header};
    build->entry = entry_for_nothing();
    start(build, judge, NULL);
}

void build_start_reference(struct build *build, const struct judge *judge,
                           const struct problem *problem)
{
    build->request = own_file("reference.cu", problem->reference, 1);
    if (catalogue_read_helpers(&build->helpers, &build->err)) {
        build->headers[0] = (struct compile_header){"reference.cuh", buffer_text(&build->helpers)};
        build->entry = entry_for_reference(problem);
        start(build, judge, NULL);
    }
}

// Each case is drawn from one seed, so that a source's orders, and so its build, come again.
static void add_rehearsed_call(cJSON *calls, const struct problem *problem,
                               struct foreseen_case foreseen)
{
    struct instance instance;
    if (instance_draw(problem, foreseen.chosen, 1, &instance, &(struct error){0})) {
        cJSON *call = orders_for_call(problem, &instance, NULL, foreseen.timed, NULL);
        json_add_text(call, "label", foreseen.chosen->label);
        cJSON_AddItemToArray(calls, call);
    }
}

static void start_triton(struct build *build, const struct judging *judging,
                         enum device_code_kind device_code)
{
    const struct job *job = judging->job;
    AUTO_JSON cJSON *orders = orders_for_job(&judging->judge->device, &judging->judge->toolchain);
    cJSON_AddObjectToObject(orders, "kernels");
    cJSON *calls = cJSON_AddArrayToObject(orders, "calls");
    FOR_ITEMS (foreseen, &judging->foreseen) {
        add_rehearsed_call(calls, job->problem, *foreseen);
    }
    if (!calls->child) {
        add_rehearsed_call(calls, job->problem, (struct foreseen_case){job->problem->cases, false});
    }
    build->request = (struct compile_request){.file_name = TRITON_FILE_NAME,
                                              .source = job->source,
                                              .source_bytes = job->source_bytes,
                                              .device_code = device_code};
    build->entry = json_print(orders);
    start(build, judging->judge, judging->observer);
}

void build_start_late(struct build *build, const struct judge *judge,
                      const struct job_observer *observer, const struct triton_program *program,
                      const cJSON *orders)
{
    build->request = (struct compile_request){
        .file_name = TRITON_FILE_NAME,
        .source = program->source,
        .source_bytes = program->source_bytes,
        .wall_ms = MAX(judge->toolchain.wall_ms - program->late_compiles_ms, 1)};
    build->entry = json_print(orders);
    start(build, judge, observer);
}

void build_start_submission(struct build *build, const struct judging *judging)
{
    const struct job *job = judging->job;
    if (job->language == LANGUAGE_TRITON) {
        build->recent = &judging->judge->recent;
        start_triton(build, judging, DEVICE_CODE_CUBIN);
        return;
    }
    bool program = job_kind_traits(job->kind)->whole_program;
    build->request =
        (struct compile_request){.file_name = program ? "program.cu" : SOLUTION_FILE_NAME,
                                 .source = job->source,
                                 .source_bytes = job->source_bytes,
                                 .fast_math = program && job->fast_math,
                                 .debug = program && job->debug,
                                 .keep = job->bundled,
                                 .wall_ms = job->compile_limit_ms};
    build->request.forbids_cub_and_thrust =
        !program && job->kind != JOB_BASELINE && job->problem->forbids_cub_and_thrust;
    build->entry = program ? entry_for_main() : entry_for_solve(job->problem);
    build->recent = &judging->judge->recent;
    start(build, judging->judge, judging->observer);
}

void build_start_listing(struct build *build, const struct judging *judging)
{
    const struct job *job = judging->job;
    if (job->language == LANGUAGE_TRITON) {
        start_triton(build, judging, DEVICE_CODE_LISTING);
        return;
    }
    build->request = (struct compile_request){.file_name = SOLUTION_FILE_NAME,
                                              .source = job->source,
                                              .source_bytes = job->source_bytes,
                                              .device_code = DEVICE_CODE_LISTING};
    build->entry = entry_for_solve(job->problem);
    start(build, judging->judge, judging->observer);
}

void build_start_kernels(struct build *build, const struct judge *judge, const char *file_name,
                         const char *source, struct compile_header header)
{
    build->request = own_file(file_name, source, 1);
    build->headers[0] = header;
    build->entry = entry_for_nothing();
    start(build, judge, NULL);
}

bool build_wait(struct build *build, struct error *err)
{
    while (build->running) {
        struct timespec next_second = {.tv_sec = clock_unix_ms() / 1000 + 1};
        build->running = pthread_timedjoin_np(build->thread, NULL, &next_second) == ETIMEDOUT;
        observer_tell_waiting(build->observer);
    }
    if (!build->succeeded) {
        *err = build->err;
    }
    return build->succeeded;
}

bool build_finish_own(struct build *build, struct error *err)
{
    return build_wait(build, err) &&
           (build->compilation.outcome == COMPILE_DONE ||
            error_set(err, ERROR_SYSTEM, "%s does not compile:\n%s", build->request.file_name,
                      buffer_text(&build->compilation.output)));
}

// Errors come first.
static const struct result_diagnostic *first_error(const struct result_diagnostic_list *list)
{
    return list->count && list->items->severity == SEVERITY_ERROR ? list->items : NULL;
}

static void explain_rejection(const char *output, struct judging *judging)
{
    struct result *result = &judging->result;
    AUTO_RESULT struct result in_entry = {.diagnostics =
                                              compiler_diagnostics(output, COMPILER_ENTRY_FILE)};
    const struct result_diagnostic *error = first_error(&result->diagnostics);
    const struct result_diagnostic *entry_error = first_error(&in_entry.diagnostics);
    if (error) {
        result_decide(result, VERDICT_COMPILE_ERROR, "Line %d: %s%s%s", (int)error->line,
                      error->message, error->fix ? "\n" : "", error->fix ?: "");
        ENSURE(result->failure);
        SET(result->failure, line, error->line);
    } else if (entry_error && judging->job->problem && strstr(output, "solve(warpjudge_")) {
        result_decide(result, VERDICT_COMPILE_ERROR,
                      "The file must define solve, a host function with these parameters in this "
                      "order:\n%s",
                      judging->job->problem->signature);
        // The compiler's words are about our entry, which the person has never seen.
        free((char *)TAKE(result->compiler_output));
    } else if (entry_error) {
        result_decide(result, VERDICT_COMPILE_ERROR,
                      "The file does not end cleanly (%s). Look for a brace, comment or #if that "
                      "is never closed, or a macro that redefines a keyword.",
                      entry_error->message);
    } else {
        result_decide(result, VERDICT_COMPILE_ERROR, "The file does not compile:\n%.600s", output);
    }
}

static void record_options(const struct job *job, struct result *result)
{
    AUTO_WORDS struct words options = {0};
    if (job->language == LANGUAGE_CUDA && !result->compiler_options.count &&
        nvcc_options_read(job->source, job->source_bytes, &options, &(int){0},
                          &(struct error){0})) {
        for (size_t i = 0; i < options.count; i++) {
            text_list_add(&result->compiler_options, "%s", options.items[i]);
        }
    }
}

bool build_finish_submission(struct build *build, struct judging *judging, struct error *err)
{
    if (!build_wait(build, err)) {
        return false;
    }
    struct result *result = &judging->result;
    record_options(judging->job, result);
    const char *output = buffer_text(&build->compilation.output);
    bool is_cuda = judging->job->language == LANGUAGE_CUDA;
    if (*output && !result->compiler_output) {
        SET(result, diagnostics, compiler_diagnostics(output, build->request.file_name));
        result->compiler_output = string_copy(output);
    }
    switch (build->compilation.outcome) {
    case COMPILE_DONE:
        break;
    case COMPILE_REJECTED:
        explain_rejection(output, judging);
        break;
    case COMPILE_TIME_LIMIT:
        result_decide(result, VERDICT_COMPILE_ERROR,
                      "Compiling was stopped at its limit of %d s. Unroll less, or %s.",
                      judging->judge->toolchain.wall_ms / 1000,
                      is_cuda ? "instantiate fewer templates"
                              : "use smaller blocks and fewer configs");
        break;
    case COMPILE_MEMORY_LIMIT:
        result_decide(result, VERDICT_COMPILE_ERROR,
                      "Compiling passed its limit of memory (%llu MiB) or of file size. Look for "
                      "%s that grows very large.",
                      judging->judge->toolchain.memory_bytes / MIB,
                      is_cuda ? "a macro, template or initialised array"
                              : "a block or an unrolled loop");
        break;
    case COMPILE_CANCELLED:
        result_decide(result, VERDICT_CANCELLED, "Cancelled.");
        break;
    }
    return true;
}

void build_free(struct build *build)
{
    struct error ignored;
    (void)!build_wait(build, &ignored);
    compilation_free(&build->compilation);
    buffer_free(&build->helpers);
    free(build->entry);
}
