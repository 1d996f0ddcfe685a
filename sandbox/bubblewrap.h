// The command line that has bubblewrap make a box's namespaces and file tree.
#pragma once

#include "base/words.h"
#include "sandbox/control.h"

struct launch_command {
    struct words words;
    struct words environment;
};

// Fills a zeroed command, up to where box-init's path follows. Init gets `environment`.
void bubblewrap_start_command(const struct box_orders *orders, bool changes_user,
                              const struct words *grants, const struct words *environment,
                              struct launch_command *command);
