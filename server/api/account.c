// One's own account.
#include "db/links.h"
#include "server/handlers.h"
#include "server/passwords.h"
#include "server/secret.h"

bool tokens_get(struct request *request, struct error *err)
{
    return tokens_list(request->db, request->caller.id, request->reply, err);
}

bool token_revoke(struct request *request, struct error *err)
{
    int64_t id = 0;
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
        !password_set(request, &user, password, err) ||
        !user_change_password(request->db, &user, 0, err)) {
        return false;
    }
    request_reply(request, user_json(&user));
    return true;
}

bool account_delete(struct request *request, struct error *err)
{
    if (!password_check(request, &request->caller, NULL, ERROR_FORBIDDEN, err) ||
        !user_erase(request->db, request->caller.id, err)) {
        return false;
    }
    dispatch_forget_user(&request->site->dispatch, request->caller.id);
    return true;
}
