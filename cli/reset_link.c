// warpjudge reset-link: the way back in for an admin who has lost their password.
#include <stdio.h>

#include "base/clock.h"
#include "cli/commands.h"
#include "db/open.h"
#include "db/users.h"
#include "server/accounts/links.h"
#include "server/server.h"

static enum exit_status run(const struct invocation *invocation, struct error *err)
{
    const char *folder = invocation_value(invocation, "data", SERVER_DATA_FOLDER);
    AUTO_DB struct db *db = NULL;
    struct user user;
    if (!(db_open(folder, &db, err) ||
          (err->kind == ERROR_CONFLICT && db_join(folder, &db, err))) ||
        !user_by_name(db, invocation->operands[0], &user, err)) {
        return EXIT_TROUBLE;
    }
    if (!user.id) {
        error_format(err, ERROR_NOT_FOUND, "the site in %s has nobody named %s", folder,
                     invocation->operands[0]);
        return EXIT_TROUBLE;
    }
    AUTO_JSON cJSON *link = cJSON_CreateObject();
    if (!link_issue(db, LINK_RESET, user.id, clock_unix_ms(), link, err)) {
        return EXIT_TROUBLE;
    }
    const char *url = invocation_value(invocation, "url", "");
    printf("Open this %s: %s%s\n", *url ? "link" : "path on the site", url,
           json_string_or(link, "path", ""));
    return EXIT_OK;
}

const struct command command_reset_link = {
    .name = "reset-link",
    .operands = "NAME",
    .summary = "Make a password reset link, whether or not the server runs",
    .least_operands = 1,
    .most_operands = 1,
    .options = {OPTION_DATA,
                {"url", "URL", "the site's address, to start the link with"},
                OPTION_CONFIG},
    .settings_of = &command_serve,
    .run = run,
};
