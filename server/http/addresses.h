// Whose request it is, where reverse proxies stand between the client and the site.
#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include "base/error.h"

#define PROXIES_MAX 64

// IPv4 addresses are held as IPv6 maps them. A zeroed struct trusts nobody.
struct proxies {
    struct {
        struct in6_addr address;
        int bits;
    } ranges[PROXIES_MAX];
    size_t count;
};

// From a list such as "127.0.0.1, ::1, 10.0.0.0/8", or NULL.
MUST_USE bool proxies_parse(const char *list, struct proxies *proxies, struct error *err);
bool proxies_include(const struct proxies *proxies, const struct sockaddr *peer);

// The nearest hop that is not a trusted proxy, going back from `peer` through `forwarded_for`,
// which may be NULL. An IPv6 client has a whole /64 to choose from, and is named by that. The
// caller frees it.
MUST_USE char *address_of_client(const struct proxies *proxies, const struct sockaddr *peer,
                                 const char *forwarded_for);
