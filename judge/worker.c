// Two threads. The caller's judges, and alone writes. The reader takes messages as they come, so
// that a cancel reaches a job that is under way.
#include "judge/worker.h"

#include <pthread.h>
#include <string.h>
#include <sys/eventfd.h>

#include "base/file.h"
#include "base/json_lines.h"
#include "base/words.h"
#include "judge/pipeline/result.h"
#include "package/catalogue.h"

struct worker {
    int input_fd;
    int output_fd;
    int cancel_fd;
    struct catalogue catalogue;
    struct judge *judge;

    pthread_mutex_t lock; // guards what follows
    pthread_cond_t changed;
    cJSON *job; // being judged, or about to be
    bool closed;
    struct error reason; // why the input closed
};

static bool is_type(const cJSON *message, const char *type)
{
    return strcmp(json_string_or(message, "type", ""), type) == 0;
}

// Takes the message.
static void accept_message(struct worker *worker, cJSON *message)
{
    pthread_mutex_lock(&worker->lock);
    if (is_type(message, "job")) {
        while (worker->job) {
            pthread_cond_wait(&worker->changed, &worker->lock);
        }
        eventfd_t stale = 0;
        eventfd_read(worker->cancel_fd, &stale);
        worker->job = message;
        pthread_cond_broadcast(&worker->changed);
    } else {
        if (is_type(message, "cancel") &&
            cJSON_Compare(json_member(message, "id"), json_member(worker->job, "id"), true)) {
            eventfd_write(worker->cancel_fd, 1);
        }
        cJSON_Delete(message);
    }
    pthread_mutex_unlock(&worker->lock);
}

static void *read_messages(void *argument)
{
    struct worker *worker = argument;
    AUTO_BUFFER struct buffer pending = {0};
    struct error reason;
    cJSON *message = NULL;
    while (json_line_take(&pending, &message, &reason) &&
           (message || json_line_fill(worker->input_fd, &pending, &reason))) {
        if (message) {
            accept_message(worker, message);
        }
    }
    pthread_mutex_lock(&worker->lock);
    worker->closed = true;
    worker->reason = reason;
    // Nobody is left to hear the result.
    eventfd_write(worker->cancel_fd, 1);
    pthread_cond_broadcast(&worker->changed);
    pthread_mutex_unlock(&worker->lock);
    return NULL;
}

static cJSON *message_new(const char *type, const cJSON *job)
{
    cJSON *message = cJSON_CreateObject();
    cJSON_AddStringToObject(message, "type", type);
    if (job) {
        cJSON_AddItemToObject(message, "id", cJSON_Duplicate(json_member(job, "id"), true));
    }
    return message;
}

// A server that has gone has closed our input too, and that ends the worker.
static void send_message(const struct worker *worker, const cJSON *message)
{
    struct error ignored;
    (void)!json_line_write(worker->output_fd, message, &ignored);
}

static void send_progress(void *context, const char *stage, int done, int total)
{
    const struct worker *worker = context;
    AUTO_JSON cJSON *message = message_new("progress", worker->job);
    cJSON_AddStringToObject(message, "stage", stage);
    cJSON_AddNumberToObject(message, "done", done);
    cJSON_AddNumberToObject(message, "total", total);
    send_message(worker, message);
}

static void send_output(void *context, const char *text, size_t bytes)
{
    const struct worker *worker = context;
    AUTO_JSON cJSON *message = message_new("output", worker->job);
    json_add_bytes(message, "text", text, bytes);
    send_message(worker, message);
}

static const char *const *read_words(const cJSON *array, struct words *words)
{
    const cJSON *word = NULL;
    cJSON_ArrayForEach (word, array) {
        words_add(words, cJSON_GetStringValue(word));
    }
    return (const char *const *)words->items;
}

static bool read_job(const struct worker *worker, struct job *job, struct words *words,
                     struct error *err)
{
    const cJSON *message = worker->job;
    const char *kind = json_string_or(message, "kind", "submit");
    if (!json_get_string(message, "source", &job->source, err)) {
        return false;
    }
    job->source_bytes = strlen(job->source);
    if (!job_kind_parse(kind, &job->kind)) {
        return error_set(err, ERROR_UNSUPPORTED, "there is no kind of job \"%s\"", kind);
    }
    if (job->kind == JOB_PLAY) {
        job->arguments = read_words(json_member(message, "arguments"), words);
        job->fast_math = json_bool_or(message, "fast_math", false);
        job->debug = json_bool_or(message, "debug", false);
        return true;
    }
    const cJSON *sizes = json_member(message, "sizes");
    const char *slug = json_string_or(message, "problem", "");
    job->rivals = read_words(json_member(message, "rivals"), words);
    job->sizes = cJSON_IsObject(sizes) ? sizes : NULL;
    job->problem = catalogue_find(&worker->catalogue, slug);
    return job->problem || error_set(err, ERROR_NOT_FOUND, "there is no problem \"%s\"", slug);
}

static cJSON *judge_job(struct worker *worker)
{
    struct job job = {0};
    AUTO_WORDS struct words words = {0};
    struct error err;
    if (read_job(worker, &job, &words, &err)) {
        return judge_run(
            worker->judge, &job,
            &(struct job_observer){send_progress, send_output, worker, worker->cancel_fd});
    }
    struct result result = result_begin();
    judge_describe(worker->judge, result.members);
    result_decide(&result, VERDICT_JUDGE_ERROR, "The judge cannot read the job: %s.", err.message);
    return result_finish(&result);
}

static bool await_job(struct worker *worker)
{
    pthread_mutex_lock(&worker->lock);
    while (!worker->job && !worker->closed) {
        pthread_cond_wait(&worker->changed, &worker->lock);
    }
    bool arrived = worker->job != NULL;
    pthread_mutex_unlock(&worker->lock);
    return arrived;
}

static void serve(struct worker *worker)
{
    AUTO_JSON cJSON *ready = message_new("ready", NULL);
    judge_describe(worker->judge, ready);
    if (judge_notice(worker->judge)) {
        cJSON_AddStringToObject(ready, "notice", judge_notice(worker->judge));
    }
    send_message(worker, ready);

    pthread_t reader;
    BUG_UNLESS(pthread_create(&reader, NULL, read_messages, worker) == 0);
    while (await_job(worker)) {
        AUTO_JSON cJSON *message = message_new("result", worker->job);
        cJSON_AddItemToObject(message, "result", judge_job(worker));
        pthread_mutex_lock(&worker->lock);
        cJSON_Delete(worker->job);
        worker->job = NULL;
        pthread_cond_broadcast(&worker->changed);
        pthread_mutex_unlock(&worker->lock);
        send_message(worker, message);
        judge_rest(worker->judge);
    }
    pthread_join(reader, NULL);
}

bool worker_serve_jobs(const struct judge_settings *settings, const char *own_problems,
                       int input_fd, int output_fd, struct error *err)
{
    struct worker worker = {.input_fd = input_fd,
                            .output_fd = output_fd,
                            .cancel_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .changed = PTHREAD_COND_INITIALIZER};
    bool started = (worker.cancel_fd >= 0 || error_errno(err, "cannot make an eventfd")) &&
                   catalogue_load(own_problems, &worker.catalogue, err) &&
                   judge_open(settings, &worker.judge, err);
    if (started) {
        serve(&worker);
        *err = worker.reason;
    } else {
        AUTO_JSON cJSON *failed = message_new("failed", NULL);
        json_add_text(failed, "message", err->message);
        send_message(&worker, failed);
        *err = (struct error){0};
    }
    judge_close(&worker.judge);
    catalogue_free(&worker.catalogue);
    fd_close(&worker.cancel_fd);
    return started && err->kind == ERROR_NOT_FOUND;
}
