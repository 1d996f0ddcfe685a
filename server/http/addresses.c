#include "server/http/addresses.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

#define MAPPED_BITS 96
#define IPV4_START (MAPPED_BITS / 8)

static struct in6_addr mapped(const struct in_addr *address)
{
    struct in6_addr whole = {.s6_addr = {[10] = 0xFF, [11] = 0xFF}};
    memcpy(&whole.s6_addr[IPV4_START], address, sizeof *address);
    return whole;
}

static bool parse_address(const char *text, struct in6_addr *address)
{
    struct in_addr short_form;
    if (inet_pton(AF_INET, text, &short_form) == 1) {
        *address = mapped(&short_form);
        return true;
    }
    return inet_pton(AF_INET6, text, address) == 1;
}

static bool parse_range(char *text, struct in6_addr *address, int *bits)
{
    const char *start = strsep(&text, "/");
    int skipped = strchr(start, ':') ? 0 : MAPPED_BITS;
    char *end = NULL;
    long given = text ? strtol(text, &end, 10) : 128 - skipped;
    if (!parse_address(start, address) || (text && (end == text || *end)) || given < 0 ||
        given > 128 - skipped) {
        return false;
    }
    *bits = (int)given + skipped;
    return true;
}

bool proxies_parse(const char *list, struct proxies *proxies, struct error *err)
{
    *proxies = (struct proxies){0};
    AUTO_FREE char *copy = string_copy(list ?: "");
    char *rest = NULL;
    for (char *item = strtok_r(copy, ", ", &rest); item; item = strtok_r(NULL, ", ", &rest)) {
        AUTO_FREE char *shown = string_copy(item);
        if (proxies->count == PROXIES_MAX) {
            return error_set(err, ERROR_INVALID, "there may be %d trusted proxies; use ranges",
                             PROXIES_MAX);
        }
        if (!parse_range(item, &proxies->ranges[proxies->count].address,
                         &proxies->ranges[proxies->count].bits)) {
            return error_set(err, ERROR_INVALID,
                             "the trusted proxy \"%s\" is no IP address, nor a range such as "
                             "10.0.0.0/8",
                             shown);
        }
        proxies->count++;
    }
    return true;
}

static bool is_trusted(const struct proxies *proxies, const struct in6_addr *address)
{
    for (size_t i = 0; i < proxies->count; i++) {
        const uint8_t *start = proxies->ranges[i].address.s6_addr;
        int whole = proxies->ranges[i].bits / 8;
        int part = proxies->ranges[i].bits % 8;
        if (memcmp(start, address->s6_addr, whole) == 0 &&
            (!part || (start[whole] ^ address->s6_addr[whole]) >> (8 - part) == 0)) {
            return true;
        }
    }
    return false;
}

// Some proxies add the port: "192.0.2.1:4711" or "[2001:db8::1]:4711".
static bool parse_hop(char *text, struct in6_addr *address)
{
    text += strspn(text, " \t[");
    bool one_colon = strchr(text, ':') == strrchr(text, ':');
    text[strcspn(text, one_colon ? " \t]:" : " \t]")] = '\0';
    return parse_address(text, address);
}

static struct in6_addr address_of_peer(const struct sockaddr *peer)
{
    return peer->sa_family == AF_INET ? mapped(&((const struct sockaddr_in *)peer)->sin_addr)
                                      : ((const struct sockaddr_in6 *)peer)->sin6_addr;
}

bool proxies_include(const struct proxies *proxies, const struct sockaddr *peer)
{
    struct in6_addr address = address_of_peer(peer);
    return is_trusted(proxies, &address);
}

char *address_of_client(const struct proxies *proxies, const struct sockaddr *peer,
                        const char *forwarded_for)
{
    struct in6_addr client = address_of_peer(peer);
    AUTO_FREE char *hops = string_format(",%s", forwarded_for ?: "");
    struct in6_addr earlier;
    for (char *comma; is_trusted(proxies, &client) && (comma = strrchr(hops, ',')) &&
                      parse_hop(comma + 1, &earlier);) {
        client = earlier;
        *comma = '\0';
    }
    char text[INET6_ADDRSTRLEN];
    if (IN6_IS_ADDR_V4MAPPED(&client)) {
        return string_copy(inet_ntop(AF_INET, &client.s6_addr[IPV4_START], text, sizeof text));
    }
    memset(&client.s6_addr[8], 0, 8);
    return string_format("%s/64", inet_ntop(AF_INET6, &client, text, sizeof text));
}
