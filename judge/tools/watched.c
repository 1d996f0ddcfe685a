#include "judge/tools/watched.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "base/source_text.h"
#include "judge/round/round.h"
#include "judge/tools/tool_box.h"

// A tool replays a kernel some forty times, or slows it as much.
#define LIMIT_IN_CALLS 6
// For a tool to write what it has, once the executor is told to leave.
#define LEAVE_MS 20000
// The same after a failed call, which may have left the executor unable to hear.
#define LEAVE_AFTER_FAILURE_MS 1500
#define REPORT_BYTES (64 * MIB)

void watched_free(struct watched *watched)
{
    buffer_free(&watched->text);
    buffer_free(&watched->report);
}

static bool start(struct judging *judging, const struct watching *watching, const int outputs[2],
                  struct error *err)
{
    AUTO_BUFFER struct buffer source = {0};
    source_text_clean(judging->job->source, judging->job->source_bytes, &source);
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
    struct sandbox_file file = {judging->job->language == LANGUAGE_TRITON ? TRITON_FILE_NAME
                                                                          : SOLUTION_FILE_NAME,
                                source_fd};
    struct sandbox_spec spec = tool_box_spec(&command, visible, &file);
    spec.fds = outputs;
    spec.fd_count = 2;
    return service_start_within(judging->executor, judging->judge->driver_folder, &spec, err);
}

// The executor gets none of the judge's own kernels, so all that the tool sees is the submission's.
static bool load(struct judging *judging, const struct compilation *compilation, struct error *err)
{
    struct control_request attach = {.call = CONTROL_ATTACH,
                                     .reserve.staging_bytes = judging->slot->staging_bytes};
    return service_ask(judging->executor, &attach, judging->slot->staging_fd, NULL, NULL, err) &&
           judging_load(judging, compilation, NULL, err);
}

// The answer is not checked, so nothing is copied back.
static bool separate_arrays(struct judging *judging, struct round *round, struct call *call,
                            struct error *err)
{
    struct control_request request = {.call = CONTROL_SEPARATE, .round = call->setup};
    struct control_reply reply;
    if (!service_ask(judging->executor, &request, -1, &reply, NULL, err)) {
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

static bool call_once(struct judging *judging, const struct watching *watching,
                      struct watched *watched, struct error *err)
{
    struct judge *judge = judging->judge;
    struct round *round = &watched->last;
    if (!round_plan(judging->job->problem, watching->cases[watched->cases_finished],
                    judging_next_seed(judging), round, err) ||
        !referee_make_inputs(judging->slot, round, err) ||
        !referee_stage(judging->slot, round, err)) {
        return false;
    }
    struct call call = {.limit_ms = LIMIT_IN_CALLS * judge->call_limit_ms,
                        .under_tool = true,
                        .observer = judging->observer};
    round_pass_arguments(round, &call);
    AUTO_OUTCOME struct call_outcome outcome = {0};
    watched->broken =
        (watching->separate && !separate_arrays(judging, round, &call, &watched->trouble)) ||
        !call_run(judging->executor, &call, &outcome, &watched->trouble);
    if (!watched->broken) {
        watched->ending = outcome.verdict;
        watched->own_ms += outcome.own_ms;
        watched->cases_finished += outcome.verdict == VERDICT_ACCEPTED;
        error_format(&watched->trouble, ERROR_NONE, "%s", outcome.message);
    }
    return true;
}

static bool call_all(struct judging *judging, const struct watching *watching,
                     struct watched *watched, struct error *err)
{
    do {
        judging_report(judging, "running", (int)watched->cases_finished, (int)watching->case_count);
        if (!call_once(judging, watching, watched, err)) {
            return false;
        }
    } while (!watched->broken && watched->ending == VERDICT_ACCEPTED &&
             watched->cases_finished < watching->case_count &&
             watched->own_ms < watching->soft_limit_ms);
    return true;
}

static bool let_leave(struct service *executor, const struct watched *watched, struct error *err)
{
    if (watched->ending == VERDICT_TIME_LIMIT || watched->ending == VERDICT_CANCELLED) {
        return true;
    }
    bool clean = !watched->broken && watched->ending == VERDICT_ACCEPTED;
    fd_close(&executor->socket);
    return service_await_end(executor->box, clean ? LEAVE_MS : LEAVE_AFTER_FAILURE_MS, err);
}

static bool watch(struct judging *judging, const struct watching *watching, const int outputs[2],
                  struct watched *watched, struct error *err)
{
    // It has compiled already, so this nearly always finds it among the recent builds.
    AUTO_BUILD struct build build = {0};
    build_start_submission(&build, judging);
    if (!build_finish_submission(&build, judging, err)) {
        return false;
    }
    if (result_is_decided(&judging->result)) {
        watched->ending = judging->result.verdict;
        return true;
    }
    watched->broken = !start(judging, watching, outputs, &watched->trouble);
    if (watched->broken) {
        return true;
    }
    watched->broken = !load(judging, &build.compilation, &watched->trouble);
    if (!watched->broken && !call_all(judging, watching, watched, err)) {
        return false;
    }
    if (watched->trouble.kind == ERROR_BUSY) {
        *err = watched->trouble;
        return false;
    }
    return let_leave(judging->executor, watched, err);
}

bool watched_run(struct judging *judging, const struct watching *watching, struct watched *watched,
                 struct error *err)
{
    AUTO_CLOSE int text = -1;
    AUTO_CLOSE int report = -1;
    struct service executor = {0};
    AUTO_JUDGING struct judging aside = *judging;
    aside.executor = &executor;
    aside.result = (struct result){0};
    bool ran = tool_output_make(&text, err) && tool_output_make(&report, err) &&
               watch(&aside, watching, (int[]){text, report}, watched, err);
    service_stop(&executor);
    if (watched->ending == VERDICT_CANCELLED) {
        result_decide(&judging->result, VERDICT_CANCELLED, "Cancelled.");
    }
    return ran && tool_output_read(text, TOOL_TEXT_BYTES, &watched->text, err) &&
           tool_output_read(report, REPORT_BYTES, &watched->report, err);
}
