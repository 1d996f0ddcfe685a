// Every route: who may call it, and how much they may send.
#pragma once

#include "server/accounts/rules.h"
#include "server/site/request.h"

struct route {
    const char *method;
    const char *path; // one segment may be a {name}
    enum access access;
    unsigned status; // on success
    route_handler *handle;
    size_t max_body_bytes; // 0 where it takes no body
    const char *audit;     // what the audit log says of a success, or NULL
};

// Ends with a row of zeros.
extern const struct route routes[];
// For any GET outside /api that the table lacks.
extern const struct route page_route;
