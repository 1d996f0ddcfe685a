// From an HTTP exchange to a handler and back: runs it where it asks to run, keeps the audit log,
// and turns an error into application/problem+json.
#pragma once

#include "server/site/request.h"

// The two halves of a struct http_handler whose context is the site.
size_t router_body_limit(void *site, struct http_exchange *exchange);
void router_answer(void *site, struct http_exchange *exchange);
