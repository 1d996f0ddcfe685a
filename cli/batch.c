#include "cli/batch.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "catalogue/solutions.h"
#include "cli/local.h"
#include "cli/par_share.h"
#include "cli/report.h"
#include "cli/results_file.h"
#include "fleet/supervisor.h"

// The most entries that are under way, or wait for an earlier one to be printed.
#define WINDOW 1024
// So that results are collected while a long manifest is still being sent.
#define SENT_AT_ONCE 32

struct batch {
    const struct manifest *manifest;
    const struct batch_settings *settings;
    struct supervisor supervisor;
    int results_fd;
    bool *done;                 // by line, in an earlier run
    size_t next_line;           // the first that has no task yet
    struct task *tasks[WINDOW]; // in the manifest's order
    size_t task_count;

    size_t resumed;
    size_t unread;
    size_t verdicts[VERDICT_COUNT];
    struct par_share par;
};

static void task_free(struct task *task)
{
    manifest_entry_free(&task->entry);
    joined_source_free(&task->joined);
    result_free(&task->result);
    free(task);
}

static void batch_free(struct batch *batch)
{
    supervisor_stop(&batch->supervisor);
    while (batch->task_count) {
        task_free(batch->tasks[--batch->task_count]);
    }
    fd_close(&batch->results_fd);
    free(batch->done);
    par_share_free(&batch->par);
}

static void note_earlier_result(void *context, const struct manifest_entry *entry,
                                const struct result *result)
{
    struct batch *batch = context;
    if (!batch->done[entry->line]) {
        batch->done[entry->line] = true;
        batch->resumed++;
        batch->verdicts[result->verdict]++;
        par_share_add_entry(&batch->par, entry->problem, result);
    }
}

static void hear(void *context, void *owner, const cJSON *message)
{
    (void)context;
    struct task *task = owner;
    struct error err;
    if (!supervisor_message_ends_job(message)) {
        return;
    }
    result_free(&task->result);
    task->result = (struct result){0};
    bool has_result = message_is(message, "result");
    if (!has_result || !result_from_json(json_member(message, "result"), &task->result, &err)) {
        result_decide(&task->result, VERDICT_JUDGE_ERROR, "The judge failed: %s",
                      has_result ? err.message : json_string_or(message, "message", ""));
    }
    task->tries += !message_is(message, "returned");
    task->state = task->result.verdict == VERDICT_JUDGE_ERROR && task->tries < TASK_MOST_TRIES
                      ? TASK_WAITING
                      : TASK_ENDED;
}

static bool read_source(const struct batch *batch, const struct manifest_entry *entry,
                        struct joined_source *joined, struct error *err)
{
    struct buffer *source = &joined->text;
    if (entry->source) {
        buffer_puts(source, entry->source);
        return source->bytes <= SOURCE_MAX_BYTES ||
               error_set(err, ERROR_TOO_LARGE, "the source on line %zu is larger than %llu KiB",
                         entry->line, SOURCE_MAX_BYTES / KIB);
    }
    const char *folder = batch->settings->folder;
    AUTO_FREE char *path = folder && entry->file[0] != '/'
                               ? string_format("%s/%s", folder, entry->file)
                               : string_copy(entry->file);
    return local_read_source(path, source, err) &&
           (!memchr(buffer_text(source), '\0', source->bytes) ||
            error_set(err, ERROR_INVALID, "%s has NUL bytes, so it is not text", path)) &&
           (entry->language != LANGUAGE_CUDA ||
            headers_join(path, batch->settings->includes, joined, err));
}

// NULL once every line has had its task. A source is read once, since it may be standard input.
static struct task *add_task(struct batch *batch)
{
    while (batch->next_line <= batch->manifest->line_count && batch->task_count < WINDOW) {
        size_t line = batch->next_line++;
        struct task *task = memory_new(1, sizeof *task);
        struct buffer *source = &task->joined.text;
        struct error err;
        if (batch->done[line] || !manifest_read(batch->manifest, line, &task->entry)) {
            task_free(task);
        } else if (!read_source(batch, &task->entry, &task->joined, &err)) {
            report_error(&err);
            batch->unread++;
            task_free(task);
        } else {
            cJSON_DeleteItemFromObjectCaseSensitive(task->entry.json, "source");
            json_add_bytes(task->entry.json, "source", buffer_text(source), source->bytes);
            buffer_free(source);
            task->entry.source = json_string_or(task->entry.json, "source", "");
            return batch->tasks[batch->task_count++] = task;
        }
    }
    return NULL;
}

// The solutions wait for the last entry, so that only a problem which was solved costs their time.
static struct task *add_solution(struct batch *batch)
{
    const struct problem *problem = NULL;
    const char *name = NULL;
    bool has_entries = batch->next_line <= batch->manifest->line_count ||
                       (batch->task_count && !batch->tasks[0]->solution);
    if (!batch->settings->with_par || has_entries || batch->task_count == WINDOW ||
        !par_share_next_solution(&batch->par, &problem, &name)) {
        return NULL;
    }
    AUTO_BUFFER struct buffer source = {0};
    problem_read_solution(problem, name, &source);
    struct task *task = memory_new(1, sizeof *task);
    task->solution = name;
    task->entry.line = batch->manifest->line_count + batch->par.asked;
    task->entry.problem = problem;
    task->entry.json = cJSON_CreateString(buffer_text(&source));
    task->entry.source = task->entry.json->valuestring;
    return batch->tasks[batch->task_count++] = task;
}

static struct task *next_task(struct batch *batch)
{
    for (size_t i = 0; i < batch->task_count; i++) {
        if (batch->tasks[i]->state == TASK_WAITING) {
            return batch->tasks[i];
        }
    }
    return add_task(batch) ?: add_solution(batch);
}

// A job that has failed goes alone, so that it cannot take others down with it again.
static void hand_out(struct batch *batch)
{
    struct supervisor *supervisor = &batch->supervisor;
    for (size_t i = 0; i < supervisor->count; i++) {
        const struct supervised_judge *judge = &supervisor->judges[i];
        for (struct task *task; judge->report.state == JUDGE_UP && !judge->report.paused &&
                                judge->job_count < judge->report.slots &&
                                (task = next_task(batch));) {
            const struct manifest_entry *entry = &task->entry;
            struct job job = {.kind = entry->sizes ? JOB_RUN : JOB_SUBMIT,
                              .has_kind = true,
                              .language = entry->language,
                              .source = entry->source,
                              .problem_slug = entry->problem->slug,
                              .problem_version = entry->problem->version,
                              .problem_folder = catalogue_is_bundled(entry->problem)
                                                    ? NULL
                                                    : entry->problem->folder,
                              .sizes = entry->sizes};
            task->state = TASK_RUNNING;
            supervisor_give(supervisor, i, job_message(&job, (int64_t)entry->line), task->tries > 0,
                            task);
        }
    }
}

// The results file gets no judge_error, so that the next run tries that entry again.
static bool record(struct batch *batch, struct task *task, struct error *err)
{
    if (task->state == TASK_REFUSED) {
        batch->unread++;
        return true;
    }
    origins_restore(&task->joined, &task->result);
    const struct result *result = &task->result;
    if (task->solution) {
        par_share_add_solution(&batch->par, task->entry.problem, task->solution, result);
        return true;
    }
    par_share_add_entry(&batch->par, task->entry.problem, result);
    AUTO_FREE char *title = task->entry.file ? string_copy(task->entry.file)
                                             : string_format("line %zu", task->entry.line);
    AUTO_JSON cJSON *json = results_record(&task->entry, result);
    if (task->submission_id) {
        json_add_integer(json, "submission", task->submission_id);
    }
    batch->verdicts[result->verdict]++;
    if (batch->results_fd >= 0 && result->verdict != VERDICT_JUDGE_ERROR) {
        return results_file_add(batch->results_fd, json, err);
    }
    if (batch->results_fd >= 0) {
        report_result(stderr, title, result);
    } else if (batch->settings->json) {
        report_json(json);
    } else {
        report_result(stdout, title, result);
        fflush(stdout);
    }
    return true;
}

// A results file takes each at once, so that an interruption loses none.
static bool record_ended(struct batch *batch, struct error *err)
{
    size_t kept = 0;
    bool recorded = true;
    for (size_t i = 0; i < batch->task_count; i++) {
        struct task *task = batch->tasks[i];
        if (recorded && task->state >= TASK_ENDED && (!kept || batch->results_fd >= 0)) {
            recorded = record(batch, task, err);
            task_free(task);
        } else {
            batch->tasks[kept++] = task;
        }
    }
    batch->task_count = kept;
    return recorded;
}

static size_t judged_count(const struct batch *batch)
{
    size_t count = 0;
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        count += batch->verdicts[verdict];
    }
    return count;
}

// Printed results show the progress themselves.
static void show_progress(const struct batch *batch, const char *end)
{
    if (isatty(STDERR_FILENO) && (batch->results_fd >= 0 || !isatty(STDOUT_FILENO))) {
        dprintf(STDERR_FILENO, "\r%zu of %zu judged, %zu accepted%s", judged_count(batch),
                batch->manifest->entry_count, batch->verdicts[VERDICT_ACCEPTED], end);
    }
}

static bool judge_all(struct batch *batch, struct error *err)
{
    struct supervisor *supervisor = &batch->supervisor;
    supervisor_start(supervisor,
                     &(struct supervisor_settings){.command = batch->settings->judge_command,
                                                   .silence_limit_ms = JUDGE_SILENCE_LIMIT_MS,
                                                   .hear = hear});
    while (batch->task_count || next_task(batch)) {
        hand_out(batch);
        struct pollfd watched[HOST_MAX_JUDGES];
        poll(watched, supervisor_watch(supervisor, watched),
             clock_timeout_ms(supervisor_deadline_ms(supervisor)));
        if (!supervisor_turn(supervisor, watched, err) || !record_ended(batch, err)) {
            return false;
        }
        show_progress(batch, "");
    }
    show_progress(batch, "\n");
    return true;
}

static bool send_all(struct batch *batch, struct error *err)
{
    struct site_batch *site = batch->settings->site;
    site_batch_begin(site, batch->results_fd);
    while (batch->task_count || next_task(batch)) {
        struct task *task = NULL;
        for (int i = 0; i < SENT_AT_ONCE && site_batch_has_room(site) && (task = next_task(batch));
             i++) {
            if (!site_batch_send(site, task, err)) {
                return false;
            }
        }
        if (!site_batch_collect(site, batch->tasks, batch->task_count, err) ||
            !record_ended(batch, err)) {
            return false;
        }
        show_progress(batch, "");
    }
    show_progress(batch, "\n");
    return true;
}

static enum exit_status summarise(const struct batch *batch, int64_t took_ms)
{
    size_t judged = judged_count(batch);
    fprintf(stderr, "Judged %zu of %zu in %.1f s", judged, batch->manifest->entry_count,
            (double)took_ms / 1000);
    if (batch->resumed) {
        fprintf(stderr, ", %zu of them in an earlier run", batch->resumed);
    }
    fputs(".\n", stderr);
    enum exit_status worst = batch->unread ? EXIT_TROUBLE : EXIT_OK;
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        size_t count = batch->verdicts[verdict];
        if (count) {
            fprintf(stderr, "%8zu %5.1f%%  %s\n", count, 100.0 * (double)count / (double)judged,
                    verdict_name(verdict));
            worst = report_status(verdict) > worst ? report_status(verdict) : worst;
        }
    }
    par_share_print(&batch->par, judged, stderr);
    return worst;
}

enum exit_status batch_run(const struct manifest *manifest, const struct batch_settings *settings,
                           struct error *err)
{
    int64_t start_ms = clock_monotonic_ms();
    CLEANUP(batch_free)
    struct batch batch = {.manifest = manifest,
                          .settings = settings,
                          .results_fd = -1,
                          .done = memory_new(manifest->line_count + 1, sizeof(bool)),
                          .next_line = 1};
    if ((settings->results_path &&
         !results_file_open(settings->results_path, manifest, note_earlier_result, &batch,
                            &batch.results_fd, err)) ||
        !(settings->site ? send_all : judge_all)(&batch, err)) {
        return EXIT_TROUBLE;
    }
    err->message[0] = '\0';
    return summarise(&batch, clock_monotonic_ms() - start_ms);
}
