// What a request passes before its handler sees it, in this order.
#pragma once

#include "server/routes.h"

// Also fills `parameter`.
MUST_USE bool admission_find_route(struct request *request, const struct route **found,
                                   struct error *err);
// Learns who is calling, and holds them to the route's rules.
MUST_USE bool admission_check_caller(struct request *request, const struct route *route,
                                     struct error *err);
// Fails with ERROR_TOO_MANY where the caller has too many in progress.
MUST_USE bool admission_count_request(struct request *request, struct error *err);
MUST_USE bool admission_read_body(struct request *request, const struct route *route,
                                  struct error *err);
// Whether its whole handler runs as the `read` of request_use_reader.
bool admission_is_slow_read(const struct route *route);
