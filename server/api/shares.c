// Links to playground programs.
#include "db/shares.h"

#include <string.h>

#include "base/memory.h"
#include "db/quotas.h"
#include "server/accounts/secret.h"
#include "server/api/handlers.h"
#include "server/api/submit.h"

#define CODE_LETTERS 20

static const struct rate share_rate = {"share links", 100, HOUR_MS};

bool share_create(struct request *request, struct error *err)
{
    struct secret code = secret_new();
    code.text[CODE_LETTERS] = '\0';
    struct share share = {
        .code = code.text, .user_id = request->caller.id, .created_ms = request->now_ms};
    AUTO_JSON cJSON *options = cJSON_CreateObject();
    if (!submit_read_source(request, &share.source, err) ||
        !submit_read_play_options(json_member(request->body, "options"), options, err) ||
        !quota_check(request->db, share.user_id, strlen(share.source), false, err) ||
        !request_spend(request, &share_rate, request->caller.name, err)) {
        return false;
    }
    AUTO_FREE char *options_text = json_print(options);
    share.options = options_text;
    cJSON_AddStringToObject(request->reply, "code", code.text);
    return share_insert(request->db, &share, err);
}

bool share_get(struct request *request, struct error *err)
{
    return share_read(request->db, request->parameter, request->reply, err);
}
