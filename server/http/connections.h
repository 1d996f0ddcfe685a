// Keeps slow and idle clients from using up the site's connections. Each has a deadline for its
// part of an exchange, and when all are taken, the one that has kept us waiting longest makes room.
// No address has all of them.
// A connection is ended by shutting its socket down; its owner then notices, and removes it.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/queue.h>

#include "server/http/clients.h"

// For an answer, a client has this many times as long as for a request.
#define CONNECTION_PATIENCE_FOR_ANSWERS 5
// However few the connections, no limit on one client is lower than this.
#define CONNECTIONS_LEAST_EACH 64

enum connection_stage {
    CONNECTION_ASKING,  // its headers or its body are due
    CONNECTION_SERVED,  // the site has the next move, for as long as it likes
    CONNECTION_READING, // it has an answer to take
    CONNECTION_ENDED,
};

// Why there was no room for a connection, which is then only told so.
enum surplus {
    SURPLUS_NONE,
    SURPLUS_FOR_SITE,
    SURPLUS_FOR_ADDRESS,
};

struct connection {
    int socket;
    enum connection_stage stage;
    int64_t since_ms;
    enum surplus surplus;
    struct client_use *address; // NULL while it counts for none
    LIST_ENTRY(connection) neighbours;
};

// Set the first two, and zero the rest. Times are monotonic.
struct connections {
    size_t most;
    int64_t patience_ms;

    LIST_HEAD(, connection) all;
    size_t count; // without those that are ended or surplus
    size_t total; // with them
    struct clients addresses;
    int64_t sweep_ms;
    uint64_t timed_out;
    uint64_t displaced;
};

size_t connections_most_per_address(const struct connections *connections);
// `address` is NULL for a proxy's, whose client is not known before its request.
struct connection *connection_add(struct connections *connections, int socket, const char *address,
                                  int64_t now_ms);
// Counts it for another address, or with NULL for none. It may become surplus.
void connection_assign(struct connections *connections, struct connection *connection,
                       const char *address, int64_t now_ms);
void connection_remove(struct connections *connections, struct connection *connection);
// Starts its clock again.
void connection_enter(struct connection *connection, enum connection_stage stage, int64_t now_ms);
// Ends those that are past their deadline. Call it at `sweep_ms` or sooner.
void connections_sweep(struct connections *connections, int64_t now_ms);
