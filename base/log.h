// One line an entry on standard error, with the time and level. Safe from any thread. Entries are
// JSON objects where $WARPJUDGE_LOG_FORMAT is "json", and otherwise plain text.
// Never log a password, a token, a path that may hold one, or a person's source.
#pragma once

#include "base/json.h"

// `fields` is an object of strings and numbers, or NULL.
void log_write(const char *level, const cJSON *fields, const char *format, ...) PRINTF_LIKE(3);

#define log_info(...) log_write("info", NULL, __VA_ARGS__)
#define log_warning(...) log_write("warning", NULL, __VA_ARGS__)
#define log_error(...) log_write("error", NULL, __VA_ARGS__)

// For this process and its children. Call it before starting threads.
MUST_USE bool log_choose_format(const char *name, struct error *err);
