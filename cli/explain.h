// What the commands that say why a kernel is slow or wrong share. Each is named for its kind of
// job, and judges a file on this machine, or with --remote on the site.
#pragma once

#include "base/json.h"
#include "cli/command.h"
#include "cli/sizes.h"

#define EXPLAIN_OPTIONS                                                                            \
    OPTION_PROBLEMS, OPTION_SIZES, {"remote", NULL, "ask the site that you are logged in to"},     \
        OPTION_JSON

// A command's `run`. One without OPTION_DEVICE is judged on the emulator.
enum exit_status explain_run(const struct invocation *invocation, struct error *err);
// The same, and gives the caller the result that it printed, or NULL.
enum exit_status explain_result(const struct invocation *invocation, cJSON **result,
                                struct error *err);

// Prints whatever explanation a result has. It may come from a site, and so hold anything.
void explain_print(const cJSON *result, const char *source);
// Prints the `text` of each item under a heading, unless there are none.
void explain_print_texts(const char *heading, const cJSON *list);
void explain_print_advice(const cJSON *result);

// Each is in its command's file.
void analyse_print(const cJSON *result, const char *source);
void inspect_print(const cJSON *result, const char *source);
void profile_print(const cJSON *result, const char *source);
void check_print(const cJSON *result, const char *source);
