// Passwords, as a handler uses them.
//
// Hashing takes too long for the event loop. So the first call pauses the request and is false,
// with no error; the handler returns, and is run again from its start when the answer is there.
// A handler therefore changes nothing before this call, and makes only one.
#pragma once

#include "server/site/request.h"

#define PASSWORD_MIN_LETTERS 8
#define PASSWORD_MAX_BYTES 1024

// Fails with ERROR_FORBIDDEN where the site has turned passwords off, as do the last two here.
MUST_USE bool passwords_check_on(const struct request *request, struct error *err);
// Whether the person has one, and the site takes it.
bool password_is_usable(const struct request *request, const struct user *user);

// Puts the hash of `new_password` in user->password_hash. Fails with ERROR_INVALID if it is unfit.
MUST_USE bool password_set(struct request *request, struct user *user, const char *new_password,
                           struct error *err);
// Fails with `refusal` unless the body's `password` is the person's, who may be nobody, and with
// ERROR_TOO_MANY after too many wrong ones. Then as password_set, unless `new_password` is NULL.
MUST_USE bool password_check(struct request *request, struct user *user, const char *new_password,
                             enum error_kind refusal, struct error *err);
