// What only admins do.
#include <string.h>

#include "db/erasure.h"
#include "db/quotas.h"
#include "db/reserve.h"
#include "db/settings.h"
#include "db/submissions.h"
#include "db/wal.h"
#include "server/accounts/links.h"
#include "server/api/events.h"
#include "server/api/handlers.h"

bool admin_users_get(struct request *request, struct error *err)
{
    const char *search = request_query(request, "search");
    const char *order = request_query(request, "order");
    bool largest_first = order && strcmp(order, "stored") == 0;
    if (order && !largest_first && strcmp(order, "name") != 0) {
        return error_set(err, ERROR_INVALID, "\"order\" must be name or stored");
    }
    struct page page;
    return request_page(request, &page, err) &&
           users_list(request->db, search ? search : "", largest_first, page, request->reply, err);
}

bool admin_user_update(struct request *request, struct error *err)
{
    struct user user;
    const char *role = NULL;
    int64_t quota_mib = -1;
    int64_t factor = 0;
    if (!request_user(request, request->parameter, &user, err) ||
        !request_text(request, "role", KIB, &role, err) ||
        !request_number(request, "quota_mib", 0, QUOTA_MAX_MIB, &quota_mib, err) ||
        !request_number(request, "limit_factor", 1, LIMIT_FACTOR_MAX, &factor, err) ||
        !request_flag(request, "disabled", &user.disabled, err)) {
        return false;
    }
    if (role && (!role_parse(role, &user.role) || user.role == ROLE_CANDIDATE)) {
        return error_set(err, ERROR_INVALID,
                         "\"role\" must be member, reviewer, organiser or admin");
    }
    reserve_release(request->db);
    AUTO_ROLLBACK struct txn txn = {0};
    return txn_begin(request->db, &txn, err) && user_update(request->db, &user, err) &&
           (quota_mib < 0 || quota_set(request->db, user.id, quota_mib, err)) &&
           (!factor || limit_factor_set(request->db, user.id, factor, err)) &&
           txn_commit(&txn, err);
}

bool admin_user_delete(struct request *request, struct error *err)
{
    struct user user;
    if (!request_user(request, request->parameter, &user, err)) {
        return false;
    }
    // That way asks for the password, and so takes more than a slip in a list.
    if (user.id == request->caller.id) {
        return error_set(err, ERROR_CONFLICT, "delete your own account on your account page");
    }
    if (!erase_account(request->db, user.id, request->now_ms, err)) {
        return false;
    }
    dispatch_forget_user(&request->site->dispatch, user.id);
    return true;
}

bool admin_reset_link_create(struct request *request, struct error *err)
{
    struct user user;
    return request_user(request, request->parameter, &user, err) &&
           link_issue(request->db, LINK_RESET, user.id, request->now_ms, request->reply, err);
}

bool admin_settings_get(struct request *request, struct error *err)
{
    bool invite_only = false;
    struct storage_settings storage;
    if (!request_needs_invitation(request, &invite_only, err) ||
        !storage_settings_read(request->db, &storage, err)) {
        return false;
    }
    cJSON_AddStringToObject(request->reply, "sign_up", invite_only ? "invite" : "open");
    json_add_integer(request->reply, "quota_mib", storage.quota_mib);
    json_add_integer(request->reply, "keep_runs_days", storage.keep_runs_days);
    return true;
}

static bool set_sign_up(struct request *request, struct error *err)
{
    const char *sign_up = json_string_or(request->body, "sign_up", "");
    bool invite_only = strcmp(sign_up, "invite") == 0;
    if (!invite_only && strcmp(sign_up, "open") != 0) {
        return error_set(err, ERROR_INVALID, "\"sign_up\" must be open or invite");
    }
    if (!invite_only && request->site->settings->is_private) {
        return error_set(err, ERROR_CONFLICT,
                         "the site is private, so signing up takes an invitation");
    }
    return settings_set_invite_only(request->db, invite_only, err);
}

static bool set_storage(struct request *request, struct error *err)
{
    struct storage_settings storage;
    return storage_settings_read(request->db, &storage, err) &&
           request_number(request, "quota_mib", 1, QUOTA_MAX_MIB, &storage.quota_mib, err) &&
           request_number(request, "keep_runs_days", 0, KEEP_RUNS_MAX_DAYS, &storage.keep_runs_days,
                          err) &&
           storage_settings_save(request->db, &storage, err);
}

bool admin_settings_set(struct request *request, struct error *err)
{
    bool sign_up = json_member(request->body, "sign_up");
    bool storage =
        json_member(request->body, "quota_mib") || json_member(request->body, "keep_runs_days");
    if (!sign_up && !storage) {
        return error_set(err, ERROR_INVALID,
                         "give \"sign_up\", \"quota_mib\" or \"keep_runs_days\"");
    }
    reserve_release_part(request->db, FEW_ROWS_BYTES);
    AUTO_ROLLBACK struct txn txn = {0};
    return txn_begin(request->db, &txn, err) && (!sign_up || set_sign_up(request, err)) &&
           (!storage || set_storage(request, err)) && txn_commit(&txn, err) &&
           admin_settings_get(request, err);
}

bool admin_storage_get(struct request *request, struct error *err)
{
    struct disk_use disk;
    bool deleting = false;
    if (!disk_use_read(request->db, &disk, err) ||
        !erasure_is_unfinished(request->db, 0, &deleting, err)) {
        return false;
    }
    json_add_integer(request->reply, "database_bytes", disk.database_bytes);
    json_add_integer(request->reply, "free_bytes", disk.free_bytes);
    cJSON_AddBoolToObject(request->reply, "full", disk.full);
    cJSON_AddBoolToObject(request->reply, "deleting", deleting || wal_scrub_is_owed(request->db));
    return true;
}

static bool add_unfinished(struct request *request, struct error *err)
{
    struct page page;
    return request_page(request, &page, err) &&
           submissions_unfinished(request->db, page, request->reply, err);
}

bool admin_queue_get(struct request *request, struct error *err)
{
    (void)err;
    dispatch_describe(&request->site->dispatch, AUDIENCE_ADMIN, request->reply);
    return request_use_reader(request, add_unfinished);
}

bool admin_drain_set(struct request *request, struct error *err)
{
    const char *judge = NULL;
    const cJSON *drained = json_member(request->body, "drained");
    return (cJSON_IsBool(drained) ||
            error_set(err, ERROR_INVALID, "\"drained\" must be true or false")) &&
           request_text(request, "judge", KIB, &judge, err) &&
           dispatch_drain(&request->site->dispatch, judge, cJSON_IsTrue(drained), err);
}

bool admin_audit_get(struct request *request, struct error *err)
{
    return request_audit(request, 0, err);
}
