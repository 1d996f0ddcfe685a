// Errors: a bad request or a failing machine. A wrong submission is a verdict, never an error.
#pragma once

#include <stdbool.h>

#include "base/attributes.h"

enum error_kind {
    ERROR_NONE,
    ERROR_INVALID,   // the input is malformed or breaks a rule
    ERROR_TOO_LARGE, // the input is past a stated size
    ERROR_TOO_MANY,  // past a stated rate or count
    ERROR_NOT_FOUND,
    ERROR_CONFLICT, // the state no longer allows it
    ERROR_UNAUTHENTICATED,
    ERROR_FORBIDDEN,
    ERROR_UNSUPPORTED, // valid, but something that we or the device lack
    ERROR_NO_SPACE,    // a disk is full
    ERROR_BUSY,        // the host has no processor time to spare; a later try may work
    ERROR_SYSTEM,      // our fault, or the machine's
};

// The message says what was tried, on what, and why it failed.
struct error {
    enum error_kind kind;
    char message[1024];
};

void error_format(struct error *err, enum error_kind kind, const char *format, ...) PRINTF_LIKE(3);
void error_format_errno(struct error *err, const char *format, ...) PRINTF_LIKE(2);
void error_format_prefix(struct error *err, const char *format, ...) PRINTF_LIKE(2);

// These three are false, so that a failing function ends with `return error_set(...)`. They are
// macros so that static analysis sees it.
#define error_set(err, kind, ...) (error_format(err, kind, __VA_ARGS__), error_false())
// An ERROR_SYSTEM whose message ends with ": " and the text of errno.
#define error_errno(err, ...) (error_format_errno(err, __VA_ARGS__), error_false())
// Puts context and ": " before the message that `err` holds.
#define error_prefix(err, ...) (error_format_prefix(err, __VA_ARGS__), error_false())

static inline bool error_false(void)
{
    return false;
}

// A broken invariant: prints where, and aborts.
_Noreturn void bug_abort(const char *file, int line, const char *condition);
#define BUG_UNLESS(condition) ((condition) ? (void)0 : bug_abort(__FILE__, __LINE__, #condition))
