// Sending a file to the site, for commands other than run and submit.
#pragma once

#include "base/json.h"
#include "cli/command.h"
#include "protocol/result.h"

// Sends the operands PROBLEM and FILE, and any --sizes, as a job of the kind that the command is
// named for. Prints the submission once it is done, and gives the caller its result, or NULL.
enum exit_status submit_for_result(const struct invocation *invocation, struct result *result,
                                   struct error *err);
