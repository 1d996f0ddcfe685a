// From an HTTP exchange to a handler and back: finds the route, learns who is calling, holds them
// to the route's rules, and turns an error into application/problem+json.
#pragma once

#include "server/request.h"

// The two halves of a struct http_handler whose context is the site.
size_t router_body_limit(void *site, struct http_exchange *exchange);
void router_answer(void *site, struct http_exchange *exchange);
