#include "cli/credentials.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

char *credentials_path(void)
{
    const char *folder = variable("XDG_CONFIG_HOME");
    const char *home = variable("HOME");
    return folder ? string_format("%s/warpjudge/login.json", folder)
                  : string_format("%s/.config/warpjudge/login.json", home ? home : "");
}

bool credentials_save(const struct remote *remote, bool made_by_login, struct error *err)
{
    AUTO_JSON cJSON *stored = cJSON_CreateObject();
    json_add_text(stored, "url", remote->url);
    json_add_text(stored, "token", remote->token);
    cJSON_AddBoolToObject(stored, "made_by_login", made_by_login);
    AUTO_FREE char *text = json_print(stored);
    AUTO_FREE char *path = credentials_path();
    AUTO_FREE char *folder = string_copy(path);
    return folder_make(dirname(folder), 0700, err) &&
           file_write(path, text, strlen(text), 0600, err);
}

bool credentials_load(struct remote *remote, bool *made_by_login, struct error *err)
{
    AUTO_FREE char *path = credentials_path();
    AUTO_BUFFER struct buffer text = {.limit_bytes = 64 * KIB};
    AUTO_JSON cJSON *stored = NULL;
    if (!file_read(path, &text, err)) {
        return false;
    }
    if (!json_parse(buffer_text(&text), text.bytes, &stored, err) ||
        !remote_set_url(remote, json_string_or(stored, "url", ""), err) ||
        !remote_set_token(remote, json_string_or(stored, "token", ""), err)) {
        return error_prefix(err, "log in again, since %s is damaged", path);
    }
    *made_by_login = json_bool_or(stored, "made_by_login", false);
    return true;
}

static bool fill_from_login(struct remote *remote, struct error *err)
{
    AUTO_REMOTE struct remote stored = {0};
    bool made_by_login = false;
    struct error failure = {0};
    if (!credentials_load(&stored, &made_by_login, &failure)) {
        return failure.kind == ERROR_NOT_FOUND ||
               error_set(err, failure.kind, "%s", failure.message);
    }
    if (!remote->url) {
        remote->url = string_copy(stored.url);
    }
    if (!remote->token && strcmp(remote->url, stored.url) == 0) {
        remote->token = TAKE(stored.token);
    }
    return true;
}

bool credentials_choose(enum credentials_need need, struct remote *remote, struct error *err)
{
    const char *url = variable("WARPJUDGE_URL");
    const char *token = variable("WARPJUDGE_TOKEN");
    if (url && !remote_set_url(remote, url, err)) {
        return error_prefix(err, "$WARPJUDGE_URL");
    }
    if (token && !remote_set_token(remote, token, err)) {
        return error_prefix(err, "$WARPJUDGE_TOKEN");
    }
    if (!(url && token) && !fill_from_login(remote, err)) {
        return false;
    }
    if (!remote->url) {
        return error_set(err, ERROR_INVALID,
                         "no site is chosen: run warpjudge login URL NAME, or set $WARPJUDGE_URL");
    }
    return need == AS_ANYONE || remote->token ||
           error_set(err, ERROR_UNAUTHENTICATED,
                     "not logged in: run warpjudge login %s NAME, or set $WARPJUDGE_TOKEN",
                     remote->url);
}
