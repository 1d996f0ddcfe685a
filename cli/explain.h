// What the commands that say why a kernel is slow or wrong share. Each is named for its kind of
// job, and judges a file on this machine, or with --remote on the site.
#pragma once

#include "cli/command.h"
#include "cli/sizes.h"
#include "protocol/result.h"

#define EXPLAIN_OPTIONS                                                                            \
    OPTION_PROBLEMS, OPTION_SIZES, OPTION_INCLUDE,                                                 \
        {"remote", NULL, "ask the site that you are logged in to"}, OPTION_JSON

// A command's `run`. One without OPTION_DEVICE is judged on the emulator.
enum exit_status explain_run(const struct invocation *invocation, struct error *err);
// The same, and gives the caller the result that it printed, if any, in a zeroed one.
enum exit_status explain_result(const struct invocation *invocation, struct result *result,
                                struct error *err);

// Prints whatever explanation a result has. It may come from a site, and so hold anything.
void explain_print(const struct result *result, const char *source);
void explain_print_advice(const struct result *result);

// Each is in its command's file.
void analyse_print(const struct result *result, const char *source);
void inspect_print(const struct result *result);
void profile_print(const struct result *result);
void check_print(const struct result *result);
