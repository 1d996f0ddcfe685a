// Keeps slow and idle clients from using up the site's connections. Each has a deadline for its
// part of an exchange, and when all are taken, the one that has kept us waiting longest makes room.
// A connection is ended by shutting its socket down; its owner then notices, and removes it.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/queue.h>

// For an answer, a client has this many times as long as for a request.
#define CONNECTION_PATIENCE_FOR_ANSWERS 5

enum connection_stage {
    CONNECTION_ASKING,  // its headers or its body are due
    CONNECTION_SERVED,  // the site has the next move, for as long as it likes
    CONNECTION_READING, // it has an answer to take
    CONNECTION_ENDED,
};

struct connection {
    int socket;
    enum connection_stage stage;
    int64_t since_ms;
    bool surplus; // there was no room for it, so it is only told so
    LIST_ENTRY(connection) neighbours;
};

// Set the first two, and zero the rest. Times are monotonic.
struct connections {
    size_t most;
    int64_t patience_ms;

    LIST_HEAD(, connection) all;
    size_t count; // without those that are ended or surplus
    int64_t sweep_ms;
    uint64_t timed_out;
    uint64_t displaced;
};

struct connection *connection_add(struct connections *connections, int socket, int64_t now_ms);
void connection_remove(struct connections *connections, struct connection *connection);
// Starts its clock again.
void connection_enter(struct connection *connection, enum connection_stage stage, int64_t now_ms);
// Ends those that are past their deadline. Call it at `sweep_ms` or sooner.
void connections_sweep(struct connections *connections, int64_t now_ms);
