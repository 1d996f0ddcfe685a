// What only admins do.
#include <string.h>

#include "db/audit.h"
#include "db/settings.h"
#include "db/submissions.h"
#include "server/handlers.h"
#include "server/links.h"

#define REASON_MAX_BYTES 500

bool admin_users_get(struct request *request, struct error *err)
{
    const char *search = request_query(request, "search");
    struct page page;
    return request_page(request, &page, err) &&
           users_list(request->db, search ? search : "", page, request->reply, err);
}

bool admin_user_update(struct request *request, struct error *err)
{
    struct user user;
    const char *role = NULL;
    if (!request_user(request, request->parameter, &user, err) ||
        !request_text(request, "role", KIB, &role, err) ||
        !request_flag(request, "disabled", &user.disabled, err)) {
        return false;
    }
    if (role && (!role_parse(role, &user.role) || user.role == ROLE_CANDIDATE)) {
        return error_set(err, ERROR_INVALID,
                         "\"role\" must be member, reviewer, organiser or admin");
    }
    return user_update(request->db, &user, err);
}

bool admin_reset_link_create(struct request *request, struct error *err)
{
    struct user user;
    return request_user(request, request->parameter, &user, err) &&
           link_issue(request->db, LINK_RESET, user.id, request->now_ms, request->reply, err);
}

bool admin_invitation_create(struct request *request, struct error *err)
{
    return link_issue(request->db, LINK_INVITE, 0, request->now_ms, request->reply, err);
}

bool admin_settings_get(struct request *request, struct error *err)
{
    bool invite_only = false;
    bool ok = settings_get_invite_only(request->db, &invite_only, err);
    cJSON_AddStringToObject(request->reply, "sign_up", invite_only ? "invite" : "open");
    return ok;
}

bool admin_settings_set(struct request *request, struct error *err)
{
    const char *sign_up = json_string_or(request->body, "sign_up", "");
    bool invite_only = strcmp(sign_up, "invite") == 0;
    if (!invite_only && strcmp(sign_up, "open") != 0) {
        return error_set(err, ERROR_INVALID, "\"sign_up\" must be open or invite");
    }
    return settings_set_invite_only(request->db, invite_only, err) &&
           admin_settings_get(request, err);
}

bool admin_queue_get(struct request *request, struct error *err)
{
    struct page page;
    dispatch_describe(&request->site->dispatch, AUDIENCE_ADMIN, request->reply);
    return request_page(request, &page, err) &&
           submissions_unfinished(request->db, page, request->reply, err);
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
    struct page page;
    return request_page(request, &page, err) &&
           audit_list(request->db, 0, page, request->reply, err);
}

static bool set_disqualified(struct request *request, const char *reason, struct error *err)
{
    int64_t id = 0;
    return request_own_submission(request, &id, err) &&
           submission_disqualify(request->db, id, reason, err);
}

bool admin_disqualify(struct request *request, struct error *err)
{
    const char *reason = "";
    return request_text(request, "reason", REASON_MAX_BYTES, &reason, err) &&
           (*reason || error_set(err, ERROR_INVALID, "give the author a \"reason\"")) &&
           set_disqualified(request, reason, err);
}

bool admin_reinstate(struct request *request, struct error *err)
{
    return set_disqualified(request, NULL, err);
}
