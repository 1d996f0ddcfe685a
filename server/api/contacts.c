// One's full name and address, and the password resets that go to it.
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "db/contacts.h"
#include "db/identities.h"
#include "server/accounts/links.h"
#include "server/accounts/secret.h"
#include "server/api/entrants.h"
#include "server/api/handlers.h"
#include "server/api/sessions.h"
#include "server/site/mails.h"
#include "server/site/passwords.h"

static const struct rate mails_to_one = {"mails to that address", 3, HOUR_MS};
static const struct rate mails_from_one = {"requests for mail", 30, HOUR_MS};

// Nobody may flood a mailbox through the site.
static bool spend_mail(struct request *request, const char *email, struct error *err)
{
    AUTO_FREE char *client = request_client(request);
    AUTO_FREE char *mailbox = string_copy(email);
    for (char *letter = mailbox; *letter; letter++) {
        *letter = (char)tolower((unsigned char)*letter);
    }
    return request_spend(request, &mails_from_one, client, err) &&
           request_spend(request, &mails_to_one, mailbox, err);
}

bool contact_get(struct request *request, struct error *err)
{
    bool has_identity = false;
    bool ok = contact_read(request->db, request->caller.id, request->reply, err) &&
              identity_exists(request->db, request->caller.id, &has_identity, err);
    cJSON_AddBoolToObject(request->reply, "sso", has_identity);
    cJSON_AddBoolToObject(request->reply, "has_password",
                          password_is_usable(request, &request->caller));
    return ok;
}

static bool ask_to_confirm(struct request *request, const char *email, struct error *err)
{
    AUTO_JSON cJSON *link = cJSON_CreateObject();
    AUTO_JSON cJSON *account = user_json(&request->caller);
    json_add_integer(account, "id", request->caller.id);
    json_add_text(account, "email", email);
    return spend_mail(request, email, err) &&
           link_issue(request->db, LINK_CONFIRM, request->caller.id, request->now_ms, link, err) &&
           mails_add_confirmation(request->site, account, link, err);
}

bool contact_update(struct request *request, struct error *err)
{
    struct db *db = request->db;
    int64_t id = request->caller.id;
    AUTO_JSON cJSON *before = cJSON_CreateObject();
    const char *name = NULL;
    const char *email = NULL;
    if (!request_text(request, "full_name", FULL_NAME_MAX_BYTES, &name, err) ||
        !request_text(request, "email", KIB, &email, err) ||
        (email && *email && !mails_check_address(email, err)) ||
        !contact_read(db, id, before, err)) {
        return false;
    }
    if (name && !full_name_is_valid(name)) {
        return error_set(err, ERROR_INVALID, "a full name has no control characters");
    }
    // Whoever sets the address can reset the password.
    bool moves = email && strcasecmp(email, json_string_or(before, "email", "")) != 0;
    bool asks = email && *email && request->site->mailer &&
                (moves || !json_bool_or(before, "email_confirmed", false));
    AUTO_ROLLBACK struct txn txn = {0};
    return (!moves || session_prove_owner(request, err)) && txn_begin(db, &txn, err) &&
           (!name || contact_set_name(db, id, name, err)) &&
           (!email || contact_set_email(db, id, email, false, err)) &&
           (!asks || ask_to_confirm(request, email, err)) && txn_commit(&txn, err) &&
           contact_get(request, err);
}

bool address_confirm(struct request *request, struct error *err)
{
    const char *code = NULL;
    struct link link;
    if (!json_get_string(request->body, "code", &code, err) ||
        !link_find(request->db, secret_hash(code).text, request->now_ms, &link, err)) {
        return false;
    }
    if (link.purpose != LINK_CONFIRM || link.user_id != request->caller.id) {
        return error_set(err, ERROR_FORBIDDEN,
                         "the link is used or expired, or is another account's");
    }
    AUTO_ROLLBACK struct txn txn = {0};
    return txn_begin(request->db, &txn, err) && contact_confirm(request->db, link.user_id, err) &&
           reservations_take(request, &request->caller, err) &&
           link_use(request->db, secret_hash(code).text, err) && txn_commit(&txn, err);
}

// The reply is the same whether or not an account has the address.
bool password_reset_request(struct request *request, struct error *err)
{
    const char *email = NULL;
    AUTO_JSON cJSON *list = cJSON_CreateObject();
    AUTO_ROLLBACK struct txn txn = {0};
    bool ok = passwords_check_on(request, err) && mails_check_possible(request->site, err) &&
              json_get_string(request->body, "email", &email, err) &&
              mails_check_address(email, err) && spend_mail(request, email, err) &&
              txn_begin(request->db, &txn, err) &&
              contacts_list_resettable(request->db, email, list, err);
    const cJSON *account = NULL;
    cJSON_ArrayForEach (account, json_member(list, "accounts")) {
        AUTO_JSON cJSON *link = cJSON_CreateObject();
        ok = ok &&
             link_issue(request->db, LINK_RESET, json_integer(account, "id"), request->now_ms, link,
                        err) &&
             mails_add_reset(request->site, account, link, err);
    }
    return ok && txn_commit(&txn, err);
}

bool own_reset_link_create(struct request *request, struct error *err)
{
    return password_check(request, &request->caller, NULL, ERROR_FORBIDDEN, err) &&
           link_issue(request->db, LINK_RESET, request->caller.id, request->now_ms, request->reply,
                      err);
}
