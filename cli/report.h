// A result (docs/reference/api.md) for people at a terminal, and as an exit status.
#pragma once

#include <stdio.h>

#include "cli/command.h"
#include "protocol/result.h"

// Writes the message, if there is one, on standard error.
void report_error(const struct error *err);
// `title` goes before the verdict, and may be NULL.
void report_result(FILE *stream, const char *title, const struct result *result);
// Its cause or its warning, if it has one.
void report_examination(FILE *stream, const struct result *result);
void report_json(const cJSON *json);
// Without its attachment. `file` is added as a member, unless it is NULL.
void report_result_json(const struct result *result, const char *file);
enum exit_status report_status(enum verdict verdict);
