#include "server/accounts/links.h"

#include "base/clock.h"
#include "base/memory.h"
#include "server/accounts/secret.h"

// The code follows a #, so that no log or Referer carries it.
static const struct {
    const char *page;
    int64_t life_ms;
} purposes[] = {
    [LINK_SETUP] = {"/sign-up#invite=", 7 * DAY_MS},
    [LINK_INVITE] = {"/sign-up#invite=", LINK_INVITE_DAYS *DAY_MS},
    [LINK_RESET] = {"/reset#code=", DAY_MS},
    [LINK_CONFIRM] = {"/account#confirm=", 7 * DAY_MS},
};

bool link_issue_as(struct db *db, const struct link *link, cJSON *into, struct error *err)
{
    struct secret code = secret_new();
    AUTO_FREE char *path = string_format("%s%s", purposes[link->purpose].page, code.text);
    cJSON_AddStringToObject(into, "code", code.text);
    cJSON_AddStringToObject(into, "path", path);
    cJSON_AddNumberToObject(into, "expires_ms", (double)link->expires_ms);
    return link_insert(db, link, secret_hash(code.text).text, err);
}

bool link_issue(struct db *db, enum link_purpose purpose, int64_t user_id, int64_t now_ms,
                cJSON *into, struct error *err)
{
    struct link link = {.purpose = purpose,
                        .user_id = user_id,
                        .expires_ms = now_ms + purposes[purpose].life_ms,
                        .uses = 1};
    return link_issue_as(db, &link, into, err);
}
