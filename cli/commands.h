// Every subcommand, in the order that help lists them. Each is defined in a file of its own.
#pragma once

#include "cli/command.h"

// clang-format off
#define COMMANDS(X) \
    /* the site */ \
    X(command_serve) \
    X(command_reset_link) \
    \
    /* judging on this machine */ \
    X(command_judge) \
    X(command_play) \
    X(command_doctor) \
    X(command_worker) \
    \
    /* problems */ \
    X(command_problem_list) \
    X(command_problem_verify) \
    X(command_problem_show) \
    X(command_problem_new) \
    \
    /* a site elsewhere */
// clang-format on

#define DECLARE_COMMAND(name) extern const struct command name;
COMMANDS(DECLARE_COMMAND)

// Ends with NULL.
extern const struct command *const commands[];
