// One's own account.
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "db/erasure.h"
#include "db/links.h"
#include "db/quotas.h"
#include "db/reserve.h"
#include "server/accounts/secret.h"
#include "server/api/handlers.h"
#include "server/api/sessions.h"
#include "server/site/passwords.h"

static const struct rate deletion_rate = {"deletions", 60, HOUR_MS};

bool tokens_get(struct request *request, struct error *err)
{
    return tokens_list(request->db, request->caller.id, request->reply, err);
}

bool token_revoke(struct request *request, struct error *err)
{
    int64_t id = 0;
    reserve_release_part(request->db, FEW_ROWS_BYTES);
    return request_id(request, &id, err) && token_delete(request->db, request->caller.id, id, err);
}

bool password_change(struct request *request, struct error *err)
{
    const char *new_password = NULL;
    return json_get_string(request->body, "new_password", &new_password, err) &&
           password_check(request, &request->caller, new_password, ERROR_FORBIDDEN, err) &&
           user_change_password(request->db, &request->caller, request->token.id, err);
}

bool password_reset(struct request *request, struct error *err)
{
    const char *code = NULL;
    const char *password = NULL;
    struct link link;
    if (!json_get_string(request->body, "code", &code, err) ||
        !json_get_string(request->body, "password", &password, err) ||
        !link_find(request->db, secret_hash(code).text, request->now_ms, &link, err)) {
        return false;
    }
    if (link.purpose != LINK_RESET) {
        return error_set(err, ERROR_FORBIDDEN, "the link is unknown, used or expired");
    }
    struct user user;
    if (!user_by_id(request->db, link.user_id, &user, err) ||
        !password_set(request, &user, password, err)) {
        return false;
    }
    reserve_release_part(request->db, FEW_ROWS_BYTES);
    if (!user_change_password(request->db, &user, 0, err)) {
        return false;
    }
    request_reply(request, user_json(&user));
    return true;
}

bool account_storage_get(struct request *request, struct error *err)
{
    struct quota quota;
    struct storage_settings settings;
    bool deleting = false;
    if (!quota_read(request->db, request->caller.id, &quota, err) ||
        !storage_settings_read(request->db, &settings, err) ||
        !erasure_is_unfinished(request->db, request->caller.id, &deleting, err)) {
        return false;
    }
    json_add_integer(request->reply, "stored_bytes", quota.stored_bytes);
    json_add_integer(request->reply, "quota_bytes", quota.quota_bytes);
    json_add_integer(request->reply, "keep_runs_days", settings.keep_runs_days);
    cJSON_AddBoolToObject(request->reply, "deleting", deleting);
    return true;
}

bool account_storage_delete(struct request *request, struct error *err)
{
    for (enum account_part part = 0; part < PART_COUNT; part++) {
        if (strcmp(request->parameter, account_part_name(part)) == 0) {
            return request_spend(request, &deletion_rate, request->caller.name, err) &&
                   erase_account_part(request->db, request->caller.id, part, request->now_ms, err);
        }
    }
    return error_set(err, ERROR_INVALID, "the part to delete must be runs, unranked or shares");
}

bool account_delete(struct request *request, struct error *err)
{
    if (!session_prove_owner(request, err) ||
        !erase_account(request->db, request->caller.id, request->now_ms, err)) {
        return false;
    }
    dispatch_forget_user(&request->site->dispatch, request->caller.id);
    // The audit log must not keep the name.
    snprintf(request->caller.name, sizeof request->caller.name, "Account %" PRId64,
             request->caller.id);
    return true;
}
