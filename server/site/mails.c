#include "server/site/mails.h"

#include <inttypes.h>
#include <time.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/text.h"
#include "db/notices.h"
#include "db/tokens.h"
#include "server/accounts/secret.h"
#include "server/outbound/smtp.h"
#include "server/site/mailer.h"
#include "server/site/site.h"

struct date {
    char text[48];
};

static struct date date_of(const cJSON *object, const char *key)
{
    struct date date;
    time_t seconds = json_integer(object, key) / 1000;
    strftime(date.text, sizeof date.text, "%A %F at %R UTC", gmtime_r(&seconds, &(struct tm){0}));
    return date;
}

bool mails_check_possible(const struct site *site, struct error *err)
{
    return site->mailer || error_set(err, ERROR_CONFLICT, "this site has no mail server");
}

bool mails_check_address(const char *address, struct error *err)
{
    return mail_address_is_valid(address) ||
           error_set(err, ERROR_INVALID, "the address must be like name@example.org, in ASCII");
}

// `secret` is that of the link in the text, or NULL.
static bool add(struct site *site, struct mail mail, const char *secret, struct error *err)
{
    struct secret hash = secret_hash(secret ? secret : "");
    mail.link_hash = secret ? hash.text : NULL;
    mailer_wake(site);
    return outbox_add(site->db, &mail, secret_new().text, site->settings->now_ms(), err);
}

// The link follows the text.
static bool add_with_link(struct site *site, struct mail mail, const cJSON *link, struct error *err)
{
    AUTO_FREE char *text =
        string_format("%s\n\n%s%s\n\nThe link works once, until %s.\n"
                      "If you did not expect this mail, you can ignore it.\n",
                      mail.text, site->settings->url, json_string_or(link, "path", ""),
                      date_of(link, "expires_ms").text);
    mail.text = text;
    return add(site, mail, json_string_or(link, "code", ""), err);
}

bool mails_add_invitation(struct site *site, const char *to, const cJSON *link, struct error *err)
{
    struct mail mail = {.recipient = to,
                        .subject = "Your invitation to warpjudge",
                        .text = "You are invited to a warpjudge site. Create your account here:"};
    return add_with_link(site, mail, link, err);
}

static struct mail mail_to(const cJSON *person, const char *subject, const char *text)
{
    return (struct mail){json_integer(person, "id"), json_string_or(person, "email", ""), subject,
                         text, NULL};
}

bool mails_add_reset(struct site *site, const cJSON *account, const cJSON *link, struct error *err)
{
    AUTO_FREE char *text = string_format(
        "Somebody asked to reset the password of your account, %s. Choose a new one here:",
        json_string_or(account, "name", ""));
    return add_with_link(site, mail_to(account, "Reset your warpjudge password", text), link, err);
}

bool mails_add_confirmation(struct site *site, const cJSON *account, const cJSON *link,
                            struct error *err)
{
    AUTO_FREE char *text =
        string_format("To confirm that this address is yours, sign in as %s and open this link:",
                      json_string_or(account, "name", ""));
    return add_with_link(site, mail_to(account, "Confirm your address for warpjudge", text), link,
                         err);
}

static bool add_for_candidate(struct site *site, const cJSON *candidate, const char *subject,
                              const char *secret, struct error *err)
{
    AUTO_FREE char *text = string_format(
        "Hello %s,\n\nYou are invited to a CUDA programming exercise, \"%s\". It takes %" PRId64
        " minutes. Opening the link does not start the clock: you do that on the page.\n\n"
        "%s/screen#%s\n\nPlease start before %s. The link is yours alone, so do not pass it on.\n",
        json_string_or(candidate, "name", ""), json_string_or(candidate, "title", ""),
        json_integer(candidate, "minutes"), site->settings->url, secret,
        date_of(candidate, "expires_ms").text);
    return add(site, mail_to(candidate, subject, text), secret, err);
}

static int64_t reminder_ms(const cJSON *candidate)
{
    return json_integer(candidate, "expires_ms") - DAY_MS;
}

bool mails_add_candidate_link(struct site *site, int64_t candidate_id, const char *secret,
                              struct error *err)
{
    AUTO_JSON cJSON *candidate = NULL;
    return notice_read_candidate(site->db, candidate_id, &candidate, err) &&
           (json_member(candidate, "email") ||
            error_set(err, ERROR_CONFLICT, "the candidate has no address")) &&
           add_for_candidate(site, candidate, "Your CUDA programming exercise", secret, err) &&
           (reminder_ms(candidate) <= site->settings->now_ms() ||
            notice_add_reminder(site->db, candidate_id, reminder_ms(candidate), err));
}

// Only the first link's hash is kept, so the reminder has a second. They end together.
static bool remind(struct site *site, int64_t id, const cJSON *candidate, int64_t now_ms,
                   struct error *err)
{
    if (!json_integer(candidate, "may_start") || !json_member(candidate, "email") ||
        now_ms >= json_integer(candidate, "expires_ms")) {
        return true;
    }
    if (now_ms < reminder_ms(candidate)) {
        return notice_add_reminder(site->db, id, reminder_ms(candidate), err);
    }
    struct secret secret = secret_new();
    struct token token = {.user_id = json_integer(candidate, "id"), .kind = TOKEN_API};
    return token_insert(site->db, &token, secret_hash(secret.text).text, "", now_ms, err) &&
           add_for_candidate(site, candidate, "Reminder: your CUDA programming exercise",
                             secret.text, err);
}

// It names nobody, since the staff may review blind.
static bool tell_staff(struct site *site, int64_t id, const cJSON *candidate, struct error *err)
{
    AUTO_JSON cJSON *list = cJSON_CreateObject();
    AUTO_FREE char *text =
        string_format("Candidate %" PRId64
                      " has finished \"%s\". The report is here:\n\n%s/candidates/%" PRId64 "\n",
                      id, json_string_or(candidate, "title", ""), site->settings->url, id);
    bool ok = notice_list_staff(site->db, id, list, err);
    const cJSON *person = NULL;
    cJSON_ArrayForEach (person, json_member(list, "staff")) {
        ok = ok && add(site, mail_to(person, "A candidate has finished", text), NULL, err);
    }
    return ok;
}

bool mails_add_notice(struct site *site, int64_t now_ms, struct error *err)
{
    AUTO_JSON cJSON *notice = NULL;
    AUTO_JSON cJSON *candidate = NULL;
    AUTO_ROLLBACK struct txn txn = {0};
    if (!txn_begin(site->db, &txn, err) || !notice_take_due(site->db, now_ms, &notice, err)) {
        return false;
    }
    if (!notice) {
        return true;
    }
    mailer_wake(site);
    int64_t id = json_integer(notice, "entrant_id");
    bool is_reminder = strcmp(json_string_or(notice, "kind", ""), "reminder") == 0;
    // Notices pile up while a site has no mail server.
    bool is_news = now_ms - json_integer(notice, "due_ms") < DAY_MS;
    return notice_read_candidate(site->db, id, &candidate, err) &&
           (is_reminder ? remind(site, id, candidate, now_ms, err)
                        : !is_news || tell_staff(site, id, candidate, err)) &&
           txn_commit(&txn, err);
}
