// A result (docs/protocol.md) for people at a terminal, and as an exit status.
#pragma once

#include <stdio.h>

#include "base/json.h"
#include "cli/command.h"

// Writes the message, if there is one, on standard error.
void report_error(const struct error *err);
// `title` goes before the verdict, and may be NULL.
void report_result(FILE *stream, const char *title, const cJSON *result);
void report_json(const cJSON *json);
enum exit_status report_status(const cJSON *result);
