// The caller's thread reads messages as they come, so that a cancel reaches a job that is under
// way. Each slot has a thread of its own. A slot's GPU contexts are slow to make and
// take memory, so a judge starts with one, and keeps a spare ready as the load grows. Examinations
// have a further slot, so that no other job waits for one, even while it is being cancelled.
#include "judge/serve.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/json_lines.h"
#include "base/log.h"
#include "base/memory.h"
#include "host/driver.h"
#include "host/gpus.h"
#include "judge/jobs/jobs.h"
#include "judge/languages/languages.h"
#include "judge/serve_job.h"
#include "protocol/message.h"

// Past this, a server that ignores `slots` is made to wait.
#define MOST_HELD_JOBS (2 * JUDGE_MAX_SLOTS)
// The pause before a slot tries again to open, which doubles.
#define FIRST_PAUSE_MS 500
#define LONGEST_PAUSE_MS 60000
// On a busy host a stage can be long, and the server must not take that for a hang.
#define REPEAT_PROGRESS_MS 15000

struct held_job {
    struct serving *serving;
    cJSON *message;
    uint64_t arrival;
    int cancel_fd;
    bool examines;
    bool taken;      // by a slot, whose thread alone uses the next two
    cJSON *progress; // the last that was sent
    int64_t progress_ms;
    struct held_job *next;
};

struct slot_thread {
    struct serving *serving; // NULL until it is first needed
    pthread_t thread;
};

struct serving {
    int output_fd;
    int gpus;
    int failed_fd; // readable once the device has failed
    int closed_fd; // readable once no more jobs will come
    struct problem_sources problems;
    struct judge *judge;
    struct slot_thread threads[JUDGE_MAX_SLOTS];
    struct slot_thread examiner;

    pthread_mutex_t output_lock; // guards the output, and what follows
    bool failed;

    pthread_mutex_t lock; // guards what follows
    pthread_cond_t arrived;
    pthread_cond_t finished;
    struct held_job *jobs; // in order of arrival
    int job_count;
    uint64_t arrivals;
    bool closed;
};

static cJSON *message_about(const char *type, const struct held_job *job)
{
    cJSON *message = message_new(type);
    cJSON_AddItemToObject(message, "id", cJSON_Duplicate(json_member(job->message, "id"), true));
    return message;
}

// Nothing follows `failed`: the jobs that are held then get no verdict from this device. A server
// that has gone has closed our input too, and that ends the judge.
static void send_message(struct serving *serving, const cJSON *message)
{
    struct error ignored;
    pthread_mutex_lock(&serving->output_lock);
    if (!serving->failed) {
        (void)!json_line_write(serving->output_fd, message, &ignored);
        serving->failed = message_is(message, "failed");
    }
    pthread_mutex_unlock(&serving->output_lock);
}

static void withdraw(struct serving *serving, const struct error *reason)
{
    AUTO_JSON cJSON *failed = message_new("failed");
    json_add_text(failed, "message", reason->message);
    cJSON_AddNumberToObject(failed, "gpus", serving->gpus);
    send_message(serving, failed);
    eventfd_write(serving->failed_fd, 1);
}

static void send_progress(void *context, const char *stage, int done, int total)
{
    struct held_job *job = context;
    cJSON *message = message_about("progress", job);
    cJSON_AddStringToObject(message, "stage", stage);
    cJSON_AddNumberToObject(message, "done", done);
    cJSON_AddNumberToObject(message, "total", total);
    send_message(job->serving, message);
    cJSON_Delete(job->progress);
    job->progress = message;
    job->progress_ms = clock_monotonic_ms();
}

static void repeat_progress(void *context)
{
    struct held_job *job = context;
    if (job->progress && clock_monotonic_ms() - job->progress_ms >= REPEAT_PROGRESS_MS) {
        send_message(job->serving, job->progress);
        job->progress_ms = clock_monotonic_ms();
    }
}

static void send_output(void *context, const char *text, size_t bytes)
{
    const struct held_job *job = context;
    AUTO_JSON cJSON *message = message_about("output", job);
    json_add_bytes(message, "text", text, bytes);
    send_message(job->serving, message);
}

// NULL once the input has closed and no job is left.
static struct held_job *take_job(struct serving *serving, bool examines)
{
    pthread_mutex_lock(&serving->lock);
    struct held_job *job = NULL;
    for (;;) {
        for (job = serving->jobs; job && (job->taken || job->examines != examines);) {
            job = job->next;
        }
        if (job || serving->closed) {
            break;
        }
        pthread_cond_wait(&serving->arrived, &serving->lock);
    }
    if (job) {
        job->taken = true;
    }
    pthread_mutex_unlock(&serving->lock);
    return job;
}

static void release_job(struct serving *serving, struct held_job *job)
{
    pthread_mutex_lock(&serving->lock);
    struct held_job **place = &serving->jobs;
    while (*place != job) {
        place = &(*place)->next;
    }
    *place = job->next;
    serving->job_count--;
    pthread_cond_signal(&serving->finished);
    pthread_mutex_unlock(&serving->lock);
    cJSON_Delete(job->message);
    cJSON_Delete(job->progress);
    fd_close(&job->cancel_fd);
    free(job);
}

static void judge_jobs(struct serving *serving, struct slot *slot)
{
    for (struct held_job *job; (job = take_job(serving, slot->aside));) {
        struct error reason;
        AUTO_RESULT struct result result = {0};
        struct job_observer observer = {send_progress, send_output, job, job->cancel_fd,
                                        repeat_progress};
        bool judged = serve_job(slot, &serving->problems, job->message, job->arrival, &observer,
                                &result, &reason);
        AUTO_JSON cJSON *message = message_about(judged ? "result" : "declined", job);
        if (judged) {
            cJSON_AddItemToObject(message, "result", result_to_json(&result));
        } else {
            json_add_text(message, "message", reason.message);
        }
        if (result.verdict == VERDICT_JUDGE_ERROR && !slot->aside && !slot_probe(slot, &reason)) {
            withdraw(serving, &reason);
        }
        release_job(serving, job);
        send_message(serving, message);
        slot_prepare_next(slot);
    }
}

// Tries until it works, since the server counts on the slot. False where the judge closes first.
static bool open_slot(const struct slot_thread *thread, struct slot **slot)
{
    const struct serving *serving = thread->serving;
    struct error err;
    for (int pause_ms = FIRST_PAUSE_MS; !slot_open(serving->judge, slot, &err);
         pause_ms = MIN(2 * pause_ms, LONGEST_PAUSE_MS)) {
        log_warning("the judge cannot open slot %td, and tries again in %g s: %s",
                    thread - serving->threads + 1, pause_ms / 1000.0, err.message);
        if (poll(&(struct pollfd){serving->closed_fd, POLLIN, 0}, 1, pause_ms) > 0) {
            return false;
        }
    }
    return true;
}

static void *run_slot(void *argument)
{
    struct slot_thread *thread = argument;
    struct serving *serving = thread->serving;
    AUTO_SLOT struct slot *own = NULL;
    if (thread == serving->threads || open_slot(thread, &own)) {
        judge_jobs(serving, own ?: serving->judge->first_slot);
    }
    return NULL;
}

static void *run_examiner(void *argument)
{
    struct serving *serving = argument;
    AUTO_JUDGE struct judge *emulator = NULL;
    AUTO_SLOT struct slot *own = NULL;
    struct error err;
    bool beside_gpu = !serving->judge->device.emulated;
    if (beside_gpu ? judge_open(&(struct judge_settings){.device = "emulator"}, &emulator, &err)
                   : slot_open(serving->judge, &own, &err)) {
        struct slot *slot = beside_gpu ? emulator->first_slot : own;
        slot->aside = true;
        judge_jobs(serving, slot);
        return NULL;
    }
    log_warning("the judge cannot examine submissions: %s", err.message);
    for (struct held_job *job; (job = take_job(serving, true));) {
        AUTO_JSON cJSON *declined = message_about("declined", job);
        json_add_text(declined, "message", err.message);
        release_job(serving, job);
        send_message(serving, declined);
    }
    return NULL;
}

static void open_slots(struct serving *serving, int wanted)
{
    for (int i = 0; i < wanted && i < serving->judge->slot_count; i++) {
        struct slot_thread *thread = &serving->threads[i];
        if (!thread->serving) {
            thread->serving = serving;
            BUG_UNLESS(pthread_create(&thread->thread, NULL, run_slot, thread) == 0);
        }
    }
}

// Takes the message.
static bool hold_job(struct serving *serving, cJSON *message, struct error *err)
{
    int cancel_fd = eventfd(0, EFD_CLOEXEC);
    if (cancel_fd < 0) {
        error_format_errno(err, "cannot make an eventfd");
        cJSON_Delete(message);
        return false;
    }
    struct held_job *job = memory_new(1, sizeof *job);
    pthread_mutex_lock(&serving->lock);
    while (serving->job_count == MOST_HELD_JOBS) {
        pthread_cond_wait(&serving->finished, &serving->lock);
    }
    bool examines = strcmp(json_string_or(message, "kind", ""), job_kind_names[JOB_EXAMINE]) == 0;
    *job =
        (struct held_job){serving, message, ++serving->arrivals, cancel_fd, .examines = examines};
    int held = !examines;
    struct held_job **last = &serving->jobs;
    while (*last) {
        held += !(*last)->examines;
        last = &(*last)->next;
    }
    *last = job;
    serving->job_count++;
    pthread_cond_broadcast(&serving->arrived);
    pthread_mutex_unlock(&serving->lock);
    open_slots(serving, held + 1);
    if (examines && !serving->examiner.serving) {
        serving->examiner.serving = serving;
        BUG_UNLESS(pthread_create(&serving->examiner.thread, NULL, run_examiner, serving) == 0);
    }
    return true;
}

// All of them, where `cancel` is NULL.
static void cancel_jobs(struct serving *serving, const cJSON *cancel)
{
    pthread_mutex_lock(&serving->lock);
    for (const struct held_job *job = serving->jobs; job; job = job->next) {
        if (!cancel ||
            cJSON_Compare(json_member(cancel, "id"), json_member(job->message, "id"), true)) {
            eventfd_write(job->cancel_fd, 1);
        }
    }
    pthread_mutex_unlock(&serving->lock);
}

// Returns when the input fails or ends, which is ERROR_NOT_FOUND, or when the device fails.
static void read_messages(struct serving *serving, int input_fd, struct error *err)
{
    AUTO_BUFFER struct buffer pending = {0};
    struct pollfd fds[] = {{input_fd, POLLIN, 0}, {serving->failed_fd, POLLIN, 0}};
    for (bool open = true; open;) {
        AUTO_JSON cJSON *message = NULL;
        open = json_line_take(&pending, &message, err);
        if (open && !message) {
            TEMP_FAILURE_RETRY(poll(fds, ARRAY_COUNT(fds), -1));
            open = !fds[1].revents && json_line_fill(input_fd, &pending, err);
        } else if (message_is(message, "job")) {
            open = hold_job(serving, TAKE(message), err);
        } else if (message_is(message, "cancel")) {
            cancel_jobs(serving, message);
        }
    }
}

static void serve(struct serving *serving, int input_fd, struct error *err)
{
    AUTO_JSON cJSON *ready = message_new("ready");
    cJSON_AddStringToObject(ready, "backend", judge_backend(serving->judge));
    json_add_text(ready, "device", serving->judge->device.name);
    cJSON_AddStringToObject(ready, "toolchain", serving->judge->toolchain.version);
    cJSON_AddItemToObject(ready, "languages", languages_to_json(languages_available()));
    cJSON_AddNumberToObject(ready, "cost_model", COST_MODEL);
    cJSON_AddNumberToObject(ready, "slots", serving->judge->slot_count);
    cJSON_AddNumberToObject(ready, "gpus", serving->gpus);
    if (serving->judge->notice) {
        cJSON_AddStringToObject(ready, "notice", serving->judge->notice);
    }
    send_message(serving, ready);

    open_slots(serving, 1);
    read_messages(serving, input_fd, err);
    // Nobody is left to hear the results.
    cancel_jobs(serving, NULL);
    pthread_mutex_lock(&serving->lock);
    serving->closed = true;
    pthread_cond_broadcast(&serving->arrived);
    pthread_mutex_unlock(&serving->lock);
    eventfd_write(serving->closed_fd, 1);
    for (int i = 0; i < JUDGE_MAX_SLOTS && serving->threads[i].serving; i++) {
        pthread_join(serving->threads[i].thread, NULL);
    }
    if (serving->examiner.serving) {
        pthread_join(serving->examiner.thread, NULL);
    }
}

static bool choose_gpu(const struct serve_settings *settings, int *gpus, struct error *err)
{
    if (strcmp(settings->device, "emulator") != 0 && driver_is_present()) {
        return gpus_choose(settings->gpu, gpus, err);
    }
    return settings->gpu == 0 ||
           error_set(err, ERROR_INVALID, "there is no GPU %d: this worker has none", settings->gpu);
}

bool judge_serve(const struct serve_settings *settings, int input_fd, int output_fd,
                 struct error *err)
{
    struct serving serving = {.output_fd = output_fd,
                              .problems.own_folder = settings->own_problems,
                              .failed_fd = eventfd(0, EFD_CLOEXEC),
                              .closed_fd = eventfd(0, EFD_CLOEXEC),
                              .output_lock = PTHREAD_MUTEX_INITIALIZER,
                              .lock = PTHREAD_MUTEX_INITIALIZER,
                              .arrived = PTHREAD_COND_INITIALIZER,
                              .finished = PTHREAD_COND_INITIALIZER};
    struct judge_settings judging = {.device = settings->device, .slots = settings->slots};
    if (((serving.failed_fd >= 0 && serving.closed_fd >= 0) ||
         error_errno(err, "cannot make an eventfd")) &&
        choose_gpu(settings, &serving.gpus, err) &&
        catalogue_load(NULL, &serving.problems.bundled, err) &&
        judge_open(&judging, &serving.judge, err)) {
        serve(&serving, input_fd, err);
    } else {
        withdraw(&serving, err);
    }
    judge_close(&serving.judge);
    catalogue_free(&serving.problems.bundled);
    fd_close(&serving.failed_fd);
    fd_close(&serving.closed_fd);
    if (serving.failed) {
        *err = (struct error){0};
    }
    return err->kind == ERROR_NOT_FOUND;
}
