// warpjudge backup and warpjudge restore.
#include "db/backup.h"

#include <stdio.h>

#include "base/memory.h"
#include "cli/commands.h"
#include "server/server.h"

static enum exit_status back_up(const struct invocation *invocation, struct error *err)
{
    const char *folder = invocation_value(invocation, "data", SERVER_DATA_FOLDER);
    return backup_write(folder, invocation->operands[0], err) ? EXIT_OK : EXIT_TROUBLE;
}

static enum exit_status restore(const struct invocation *invocation, struct error *err)
{
    const char *folder = invocation_value(invocation, "data", SERVER_DATA_FOLDER);
    AUTO_FREE char *set_aside = NULL;
    bool restored = backup_restore(invocation->operands[0], folder, &set_aside, err);
    if (set_aside) {
        printf("The database that was there is now in %s\n", set_aside);
    }
    return restored ? EXIT_OK : EXIT_TROUBLE;
}

const struct command command_backup = {
    .name = "backup",
    .operands = "FILE",
    .summary = "Copy a site's database to a new file; the server may be running",
    .least_operands = 1,
    .most_operands = 1,
    .options = {OPTION_DATA, OPTION_CONFIG},
    .settings_of = &command_serve,
    .run = back_up,
};

const struct command command_restore = {
    .name = "restore",
    .operands = "FILE",
    .summary = "Make a backup the database of a stopped site, and set the present one aside",
    .least_operands = 1,
    .most_operands = 1,
    .options = {OPTION_DATA, OPTION_CONFIG},
    .settings_of = &command_serve,
    .run = restore,
};
