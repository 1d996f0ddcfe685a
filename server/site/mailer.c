#include "server/site/mailer.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/text.h"
#include "server/http/pool.h"
#include "server/outbound/smtp.h"
#include "server/site/mails.h"
#include "server/site/site.h"

#define LOOK_EVERY_MS 1000
#define FAILED_PAUSE_MS MINUTE_MS
#define GIVE_UP_MS (3 * DAY_MS)
#define KEPT_MS (30 * DAY_MS)

struct mailer {
    struct pool_task task;
    struct site *site;
    struct pool *pool;
    atomic_bool stopping;
    int64_t next_look_ms; // monotonic
    // The mail in hand, which is the thread's until it is done.
    cJSON *row;
    bool is_done;
    bool sent;
    struct error failure;
};

static void send_mail(struct pool_task *task)
{
    struct mailer *mailer = (struct mailer *)task;
    const cJSON *row = mailer->row;
    struct message message = {json_string_or(row, "recipient", ""),
                              json_string_or(row, "subject", ""), json_string_or(row, "text", ""),
                              json_string_or(row, "message_id", ""),
                              json_integer(row, "created_ms")};
    mailer->sent =
        smtp_send(&mailer->site->settings->smtp, &message, &mailer->stopping, &mailer->failure);
}

static void note_done(struct pool_task *task)
{
    struct mailer *mailer = (struct mailer *)task;
    mailer->is_done = true;
    mailer->next_look_ms = 0;
}

bool mailer_start(struct site *site, struct error *err)
{
    if (!site->settings->smtp.url) {
        return true;
    }
    site->mailer = memory_new(1, sizeof *site->mailer);
    site->mailer->site = site;
    return pool_start(1, &site->mailer->pool, err);
}

// Until this works the mail stays in hand, so a full disk does not have it sent again and again.
static bool record(struct mailer *mailer, struct error *err)
{
    int64_t now_ms = mailer->site->settings->now_ms();
    int64_t id = json_integer(mailer->row, "id");
    int64_t attempts = json_integer(mailer->row, "attempts");
    AUTO_FREE char *failure =
        text_from_bytes(mailer->failure.message, strlen(mailer->failure.message));
    struct mail_outcome outcome = {.state = "sent"};
    if (!mailer->sent) {
        bool gives_up = mailer->failure.kind == ERROR_INVALID ||
                        now_ms - json_integer(mailer->row, "created_ms") >= GIVE_UP_MS;
        outcome = (struct mail_outcome){gives_up ? "failed" : "waiting", failure,
                                        now_ms + (attempts < 6 ? MINUTE_MS << attempts : HOUR_MS)};
        log_warning("cannot send mail %" PRId64 ": %s", id, failure);
    }
    if (!outbox_record(mailer->site->db, id, outcome, err)) {
        return false;
    }
    cJSON_Delete(TAKE(mailer->row));
    mailer->is_done = mailer->sent = false;
    return true;
}

void mailer_stop(struct site *site)
{
    AUTO_FREE struct mailer *mailer = TAKE(site->mailer);
    if (!mailer) {
        return;
    }
    atomic_store(&mailer->stopping, true);
    pool_stop(&mailer->pool);
    struct error err = {0};
    if (mailer->sent && !record(mailer, &err)) {
        log_error("cannot record that a mail was sent: %s", err.message);
    }
    cJSON_Delete(mailer->row);
}

int mailer_fd(const struct site *site)
{
    return site->mailer ? pool_fd(site->mailer->pool) : -1;
}

int64_t mailer_deadline_ms(const struct site *site)
{
    return site->mailer ? site->mailer->next_look_ms : INT64_MAX;
}

void mailer_wake(struct site *site)
{
    if (site->mailer) {
        site->mailer->next_look_ms = 0;
    }
}

static bool take_next(struct mailer *mailer, struct error *err)
{
    struct site *site = mailer->site;
    int64_t now_ms = site->settings->now_ms();
    AUTO_JSON cJSON *row = NULL;
    if (!outbox_find_due(site->db, now_ms, &row, err)) {
        return false;
    }
    if (!row) {
        return outbox_prune(site->db, now_ms - KEPT_MS, err) && mails_add_notice(site, now_ms, err);
    }
    if (json_integer(row, "link_ended")) {
        mailer_wake(site);
        return outbox_record(site->db, json_integer(row, "id"),
                             (struct mail_outcome){"cancelled", "its link has ended", 0}, err);
    }
    mailer->row = TAKE(row);
    mailer->task = (struct pool_task){.perform = send_mail, .on_done = note_done};
    pool_add(mailer->pool, &mailer->task);
    return true;
}

void mailer_turn(struct site *site, bool readable)
{
    struct mailer *mailer = site->mailer;
    if (!mailer) {
        return;
    }
    if (readable) {
        pool_collect(mailer->pool);
    }
    if (clock_monotonic_ms() < mailer->next_look_ms) {
        return;
    }
    mailer->next_look_ms = clock_monotonic_ms() + LOOK_EVERY_MS;
    struct error err = {0};
    if ((mailer->is_done && !record(mailer, &err)) || (!mailer->row && !take_next(mailer, &err))) {
        log_error("cannot go on with the outbox: %s", err.message);
        mailer->next_look_ms = clock_monotonic_ms() + FAILED_PAUSE_MS;
    }
}
