#include "cli/site_batch.h"

#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <sodium.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "cli/report.h"

#define POLL_MS 100
#define FULL_PAUSE_MS 1000
#define OUTAGE_LIMIT_MS 60000

// A file that is deleted and made again may have the same inode, but was born later.
void site_batch_begin(struct site_batch *site, int results_fd)
{
    struct statx file = {0};
    if (results_fd < 0 ||
        statx(results_fd, "", AT_EMPTY_PATH, STATX_INO | STATX_BTIME, &file) != 0) {
        randombytes_buf(&file.stx_ino, sizeof file.stx_ino);
    }
    snprintf(site->salt, sizeof site->salt, "%llx %llx %x", file.stx_ino, file.stx_btime.tv_sec,
             file.stx_btime.tv_nsec);
}

bool site_batch_has_room(const struct site_batch *site)
{
    return clock_monotonic_ms() - site->full_ms >= FULL_PAUSE_MS;
}

// The same for the same line of the same batch. Only a try after the site's failure gets a new one.
static char *key_of(const struct site_batch *site, const struct task *task, const cJSON *body)
{
    AUTO_FREE char *request = json_print(body);
    AUTO_FREE char *whole = string_format("%s %zu %" PRIu32 " %s", site->salt, task->entry.line,
                                          task->tries ? randombytes_random() : 0, request);
    unsigned char hash[16];
    char hex[2 * sizeof hash + 1];
    crypto_generichash(hash, sizeof hash, (const unsigned char *)whole, strlen(whole), NULL, 0);
    return string_copy(sodium_bin2hex(hex, sizeof hex, hash, sizeof hash));
}

static cJSON *request_of(const struct site_batch *site, const struct manifest_entry *entry)
{
    cJSON *body = cJSON_CreateObject();
    json_add_text(body, "kind", entry->sizes ? "run" : "submit");
    json_add_text(body, "problem", json_string_or(entry->json, "problem", ""));
    json_add_text(body, "language", language_names[entry->language]);
    json_add_text(body, "source", entry->source);
    cJSON_AddItemToObject(body, "sizes", cJSON_Duplicate(entry->sizes, true));
    if (site->device) {
        json_add_text(body, "device", site->device);
    }
    if (site->contest) {
        json_add_integer(body, "contest", site->contest);
    }
    return body;
}

static bool outlast(struct site_batch *site, const struct error *failure, struct error *err)
{
    site->failing_ms = site->failing_ms ?: clock_monotonic_ms();
    *err = *failure;
    return failure->kind == ERROR_SYSTEM &&
           clock_monotonic_ms() - site->failing_ms < OUTAGE_LIMIT_MS;
}

static bool send_task(struct site_batch *site, struct task *task, struct error *err)
{
    AUTO_JSON cJSON *body = request_of(site, &task->entry);
    AUTO_FREE char *key = key_of(site, task, body);
    struct remote_request request = {
        .method = "POST", .path = "/submissions", .body = body, .idempotency_key = key};
    AUTO_JSON cJSON *reply = NULL;
    return remote_call(site->remote, &request, &reply, err) &&
           json_get_integer(reply, "id", 1, INT64_MAX, &task->submission_id, err);
}

// Whether the failure is about this one task, which it then reports.
static bool refuse(struct task *task, struct error *failure)
{
    if (failure->kind != ERROR_INVALID && failure->kind != ERROR_NOT_FOUND) {
        return false;
    }
    error_format_prefix(failure, "entry on line %zu", task->entry.line);
    report_error(failure);
    task->state = TASK_REFUSED;
    return true;
}

bool site_batch_send(struct site_batch *site, struct task *task, struct error *err)
{
    struct error failure = {0};
    if (send_task(site, task, &failure)) {
        task->state = TASK_RUNNING;
    } else if (failure.kind == ERROR_TOO_MANY) {
        site->full_ms = clock_monotonic_ms();
    } else if (!refuse(task, &failure)) {
        site->full_ms = clock_monotonic_ms();
        return outlast(site, &failure, err);
    }
    site->failing_ms = 0;
    return true;
}

static bool look_at(const struct site_batch *site, struct task *task, bool *is_queued,
                    struct error *err)
{
    AUTO_FREE char *path = string_format("/submissions/%" PRId64, task->submission_id);
    AUTO_JSON cJSON *submission = NULL;
    if (!remote_call(site->remote, &(struct remote_request){.path = path}, &submission, err)) {
        return false;
    }
    *is_queued = strcmp(json_string_or(submission, "status", ""), "queued") == 0;
    if (!json_member(submission, "result")) {
        return true;
    }
    result_free(&task->result);
    if (!result_from_json(json_member(submission, "result"), &task->result, err)) {
        return false;
    }
    bool failed = task->result.verdict == VERDICT_JUDGE_ERROR;
    task->state = failed && ++task->tries < TASK_MOST_TRIES ? TASK_WAITING : TASK_ENDED;
    return true;
}

// A person's jobs start in the order sent, so there is no need to look past one that is queued.
bool site_batch_collect(struct site_batch *site, struct task *const *tasks, size_t count,
                        struct error *err)
{
    bool is_queued = false;
    bool any_ended = false;
    for (size_t i = 0; i < count && !is_queued; i++) {
        struct error failure = {0};
        if (tasks[i]->state != TASK_RUNNING) {
            continue;
        }
        if (!look_at(site, tasks[i], &is_queued, &failure) && !refuse(tasks[i], &failure)) {
            return outlast(site, &failure, err);
        }
        site->failing_ms = 0;
        any_ended |= tasks[i]->state != TASK_RUNNING;
    }
    poll(NULL, 0, any_ended ? 0 : POLL_MS);
    return true;
}
