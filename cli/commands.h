// Every subcommand, in the order that help lists them. Each is defined in a file of its own.
#pragma once

#include "cli/command.h"

// clang-format off
#define COMMANDS(X) \
    /* the site */ \
    X(command_serve) \
    X(command_backup) \
    X(command_restore) \
    X(command_reset_link) \
    \
    /* judging on this machine */ \
    X(command_judge) \
    X(command_analyse) \
    X(command_inspect) \
    X(command_compare) \
    X(command_baseline) \
    X(command_profile) \
    X(command_check) \
    X(command_export) \
    X(command_play) \
    X(command_doctor) \
    X(command_worker) \
    \
    /* problems */ \
    X(command_problem_list) \
    X(command_problem_verify) \
    X(command_problem_mutate) \
    X(command_problem_show) \
    X(command_problem_new) \
    X(command_problem_push) \
    \
    /* a site elsewhere */ \
    X(command_login) \
    X(command_logout) \
    X(command_get) \
    X(command_run) \
    X(command_submit) \
    X(command_submissions) \
    X(command_leaderboard) \
    \
    /* help */ \
    X(command_manual) \
    X(command_completion)
// clang-format on

#define DECLARE_COMMAND(name) extern const struct command name;
COMMANDS(DECLARE_COMMAND)

// Ends with NULL.
extern const struct command *const commands[];
// The command that `argv` starts with, or NULL. Sets *words to the length of its name.
const struct command *commands_find(int argc, char **argv, int *words);
