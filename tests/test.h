// cmocka, with the headers that it needs first.
#pragma once

#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

// Fails with the error's own message.
#define assert_ok(call, err)                                                                       \
    do {                                                                                           \
        if (!(call)) {                                                                             \
            fail_msg("%s: %s", #call, (err).message);                                              \
            __builtin_unreachable();                                                               \
        }                                                                                          \
    } while (0)

// Passes on a descriptor that a call has just made, and fails if it made none.
static inline int assert_fd(int fd)
{
    if (fd < 0) {
        fail_msg("there is no descriptor: %s", strerror(errno));
        __builtin_unreachable();
    }
    return fd;
}

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        const char *text_ = (text);                                                                \
        if (!text_ || !strstr(text_, part)) {                                                      \
            fail_msg("\"%s\" lacks \"%s\"", text_ ? text_ : "(null)", part);                       \
        }                                                                                          \
    } while (0)

// The parameter of a test that has no fixture.
#define NO_STATE void **state __attribute__((unused)) // NOLINT(bugprone-macro-parentheses)
