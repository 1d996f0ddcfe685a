// What the ways of signing in share.
#pragma once

#include "server/site/request.h"

// Another site's form cannot send JSON, so it cannot sign a browser in as somebody else.
MUST_USE bool session_check_type(const struct request *request, struct error *err);
// Gives the caller a session's cookie, and replies with a Session.
MUST_USE bool session_begin(struct request *request, struct error *err);
void session_set_cookie(struct request *request, const char *name, const char *value,
                        long long life_ms);
// Before what a stolen token must not do: checks the body's password, as password_check does, or
// for somebody who signs in without one, that they have only just done so.
MUST_USE bool session_prove_owner(struct request *request, struct error *err);
