#include "judge/tools/watched.h"

#include <poll.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "base/source_text.h"
#include "base/words.h"
#include "judge/pipeline/round.h"
#include "judge/tools/attend.h"

// A tool replays a kernel some forty times, or slows it as much.
#define LIMIT_IN_CALLS 6
// For a tool to write what it has, once the executor is told to leave.
#define LEAVE_MS 20000
// The same after a failed call, which may have left the executor unable to hear.
#define LEAVE_AFTER_FAILURE_MS 1500
#define TEXT_BYTES (32 * MIB)
#define REPORT_BYTES (64 * MIB)
#define FOLDER_BYTES (1 * GIB)

// A box has no network, not even to itself; and nothing to gain from copies of the stock sections.
static const char *const environment[] = {
    "HOME=/tmp",
    "NV_COMPUTE_PROFILER_LOCAL_CONNECTION_OVERRIDE=uds",
    "NV_COMPUTE_SANITIZER_LOCAL_CONNECTION_OVERRIDE=uds",
    "NV_COMPUTE_PROFILER_DISABLE_STOCK_FILE_DEPLOYMENT=1",
    NULL,
};

void watched_free(struct watched *watched)
{
    buffer_free(&watched->text);
    buffer_free(&watched->report);
}

static bool make_output(int *fd, struct error *err)
{
    *fd = memfd_create("tool output", MFD_CLOEXEC);
    return *fd >= 0 || error_errno(err, "cannot make a file for a tool's output");
}

static bool read_output(int fd, size_t limit_bytes, struct buffer *into, struct error *err)
{
    into->limit_bytes = limit_bytes;
    return (lseek(fd, 0, SEEK_SET) == 0 || error_errno(err, "cannot read a tool's output")) &&
           (fd_read_all(fd, into, err) || into->overflowed);
}

static struct sandbox_spec tool_box(const struct words *command, const char *const *visible,
                                    const struct sandbox_file *file)
{
    return (struct sandbox_spec){
        .policy = SANDBOX_TOOL,
        .helper = "attend",
        .arguments = (const char *const *)command->items,
        .environment = environment,
        .visible = visible,
        .files = file,
        .file_count = 1,
        .limits = {.file_bytes = FOLDER_BYTES, .folder_bytes = FOLDER_BYTES},
    };
}

static bool start(struct trial *trial, const struct watching *watching, const int outputs[2],
                  struct error *err)
{
    AUTO_BUFFER struct buffer source = {0};
    source_text_clean(trial->job->source, trial->job->source_bytes, &source);
    buffer_puts(&source, "\n");
    AUTO_CLOSE int source_fd = -1;
    if (!memfd_from("source", source.data, source.bytes, &source_fd, err)) {
        return false;
    }
    AUTO_FREE char *executor = path_of_helper("executor");
    AUTO_WORDS struct words command = {0};
    words_add(&command, watching->tool->program, "--target-processes", "application-only");
    words_add_list(&command, watching->options);
    words_add(&command, executor);
    const char *visible[] = {watching->tool->folder, NULL};
    struct sandbox_file file = {WATCHED_SOURCE, source_fd};
    struct sandbox_spec spec = tool_box(&command, visible, &file);
    spec.fds = outputs;
    spec.fd_count = 2;
    return station_start_within(trial->executor, trial->judge->driver_folder, &spec, err);
}

// The executor gets none of the judge's own kernels, so all that the tool sees is the submission's.
static bool load(struct trial *trial, const struct compilation *compilation, struct error *err)
{
    struct control_request attach = {.call = CONTROL_ATTACH,
                                     .reserve.staging_bytes = trial->judge->staging_bytes};
    return station_ask(trial->executor, &attach, trial->judge->staging_fd, NULL, NULL, err) &&
           job_load_submission(trial, compilation, NULL, err);
}

// The answer is not checked, so nothing is copied back.
static bool separate_arrays(struct trial *trial, struct round *round, struct call *call,
                            struct error *err)
{
    struct control_request request = {.call = CONTROL_SEPARATE, .round = call->setup};
    struct control_reply reply;
    if (!station_ask(trial->executor, &request, -1, &reply, NULL, err)) {
        return false;
    }
    const uint64_t *address = reply.addresses;
    for (size_t i = 0; i < round->problem->argument_count; i++) {
        if (argument_is_array(&round->problem->arguments[i])) {
            call->request.values[i].address = round->places[i].staged = *address++;
        }
    }
    call->setup.region_count = 0;
    return true;
}

static bool call_once(struct trial *trial, const struct watching *watching, struct watched *watched,
                      struct error *err)
{
    struct judge *judge = trial->judge;
    struct round *round = &watched->last;
    if (!round_plan(trial->job->problem, watching->cases[watched->cases_finished],
                    trial_next_seed(trial), round, err) ||
        !referee_make_inputs(judge, round, err) || !referee_stage(judge, round, false, err)) {
        return false;
    }
    struct call call = {.limit_ms = LIMIT_IN_CALLS * judge->call_limit_ms,
                        .observer = trial->observer};
    round_pass_arguments(round, &call);
    AUTO_OUTCOME struct call_outcome outcome = {0};
    watched->broken =
        (watching->separate && !separate_arrays(trial, round, &call, &watched->trouble)) ||
        !call_run(trial->executor, &call, &outcome, &watched->trouble);
    if (!watched->broken) {
        watched->ending = outcome.verdict;
        watched->cases_finished += outcome.verdict == VERDICT_ACCEPTED;
        error_format(&watched->trouble, ERROR_NONE, "%s", outcome.message);
    }
    return true;
}

static bool call_all(struct trial *trial, const struct watching *watching, struct watched *watched,
                     struct error *err)
{
    int64_t deadline_ms = clock_monotonic_ms() + watching->soft_limit_ms;
    do {
        trial_report(trial, "running", (int)watched->cases_finished, (int)watching->case_count);
        if (!call_once(trial, watching, watched, err)) {
            return false;
        }
    } while (!watched->broken && watched->ending == VERDICT_ACCEPTED &&
             watched->cases_finished < watching->case_count && clock_monotonic_ms() < deadline_ms);
    return true;
}

static void let_leave(struct station *executor, const struct watched *watched)
{
    if (watched->ending == VERDICT_TIME_LIMIT || watched->ending == VERDICT_CANCELLED) {
        return;
    }
    bool clean = !watched->broken && watched->ending == VERDICT_ACCEPTED;
    int64_t deadline_ms = clock_monotonic_ms() + (clean ? LEAVE_MS : LEAVE_AFTER_FAILURE_MS);
    fd_close(&executor->service_socket);
    struct pollfd box = {sandbox_fd(executor->service), POLLIN, 0};
    for (int64_t left_ms; sandbox_service(executor->service).ending == SANDBOX_RUNNING &&
                          (left_ms = deadline_ms - clock_monotonic_ms()) > 0;) {
        poll(&box, 1, (int)left_ms);
    }
}

static bool watch(struct trial *trial, const struct watching *watching, const int outputs[2],
                  struct watched *watched, struct error *err)
{
    // It has compiled already, so this nearly always finds it among the recent builds.
    AUTO_BUILD struct build build = {0};
    build_start_submission(&build, trial);
    if (!build_finish_submission(&build, trial, err)) {
        return false;
    }
    if (result_is_decided(&trial->result)) {
        watched->ending = trial->result.verdict;
        return true;
    }
    watched->broken = !start(trial, watching, outputs, &watched->trouble);
    if (watched->broken) {
        return true;
    }
    watched->broken = !load(trial, &build.compilation, &watched->trouble);
    if (!watched->broken && !call_all(trial, watching, watched, err)) {
        return false;
    }
    let_leave(trial->executor, watched);
    return true;
}

bool watched_run(struct trial *trial, const struct watching *watching, struct watched *watched,
                 struct error *err)
{
    AUTO_CLOSE int text = -1;
    AUTO_CLOSE int report = -1;
    struct station executor = {0};
    struct trial aside = *trial;
    aside.executor = &executor;
    aside.result = result_begin();
    bool ran = make_output(&text, err) && make_output(&report, err) &&
               watch(&aside, watching, (int[]){text, report}, watched, err);
    station_stop(&executor);
    cJSON_Delete(result_finish(&aside.result));
    if (watched->ending == VERDICT_CANCELLED) {
        result_decide(&trial->result, VERDICT_CANCELLED, "Cancelled.");
    }
    return ran && read_output(text, TEXT_BYTES, &watched->text, err) &&
           read_output(report, REPORT_BYTES, &watched->report, err);
}

bool watched_import(const struct trial *trial, const struct tool *profiler,
                    const struct buffer *report, const char *const *options, struct buffer *page,
                    struct error *err)
{
    AUTO_CLOSE int report_fd = -1;
    AUTO_CLOSE int text = -1;
    if (!memfd_from("report", report->data, report->bytes, &report_fd, err) ||
        !make_output(&text, err)) {
        return false;
    }
    struct sandbox_file file = {"given.ncu-rep", report_fd};
    AUTO_WORDS struct words command = {0};
    words_add(&command, profiler->program, "--import", file.path, "--csv");
    words_add_list(&command, options);
    const char *visible[] = {profiler->folder, NULL};
    struct sandbox_spec spec = tool_box(&command, visible, &file);
    // There is no executor, and its descriptors only hold the places.
    int fds[ATTEND_FD_TEXT - BOX_FD_CONTROL + 1];
    for (size_t i = 0; i < ARRAY_COUNT(fds); i++) {
        fds[i] = text;
    }
    spec.fds = fds;
    spec.fd_count = ARRAY_COUNT(fds);
    spec.limits.wall_ms = LEAVE_MS;
    spec.limits.memory_bytes = 4 * GIB;
    spec.limits.output_bytes = 1 * MIB;
    spec.limits.processes = 512;
    AUTO_SANDBOX struct sandbox *box = NULL;
    if (!sandbox_start(&spec, &box, err)) {
        return false;
    }
    sandbox_wait(box, trial->observer->cancel_fd);
    return read_output(text, TEXT_BYTES, page, err);
}
