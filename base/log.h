// One line a message on standard error, with the time and level. Safe from any thread.
// Never log a password, a token or a person's source.
#pragma once

#include "base/attributes.h"

void log_write(const char *level, const char *format, ...) PRINTF_LIKE(2);

#define log_info(...) log_write("info", __VA_ARGS__)
#define log_warning(...) log_write("warning", __VA_ARGS__)
#define log_error(...) log_write("error", __VA_ARGS__)
