#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Formats apart from `err`, so that an argument may point into its old message.
static void compose(struct error *err, const char *cause, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

static void compose(struct error *err, const char *cause, const char *format, va_list arguments)
{
    char message[sizeof err->message];
    vsnprintf(message, sizeof message, format, arguments);
    if (*cause) {
        size_t length = strlen(message);
        snprintf(message + length, sizeof message - length, ": %s", cause);
    }
    memcpy(err->message, message, sizeof message);
}

void error_format(struct error *err, enum error_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    compose(err, "", format, arguments);
    va_end(arguments);
    err->kind = kind;
}

void error_format_errno(struct error *err, const char *format, ...)
{
    char text[128];
    const char *cause = strerror_r(errno, text, sizeof text);
    va_list arguments;
    va_start(arguments, format);
    compose(err, cause, format, arguments);
    va_end(arguments);
    err->kind = ERROR_SYSTEM;
}

void error_format_prefix(struct error *err, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    compose(err, err->message, format, arguments);
    va_end(arguments);
}

void bug_abort(const char *file, int line, const char *condition)
{
    fprintf(stderr, "warpjudge: bug at %s:%d: expected %s\n", file, line, condition);
    abort();
}
