#include "server/connections.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "base/memory.h"

#define SWEEP_PERIOD_MS 1000
#define SURPLUS_PATIENCE_MS 2000
// A request that is on its way must not lose its place to the next in a burst.
#define LEAST_STAY_MS 1000

static void end(struct connections *connections, struct connection *connection)
{
    shutdown(connection->socket, SHUT_RDWR);
    connections->count -= !connection->surplus;
    connection->stage = CONNECTION_ENDED;
}

// libmicrohttpd has no way to answer before the request is whole.
static void say_too_slow(const struct connection *connection)
{
    static const char problem[] = "{\"title\":\"Request Timeout\",\"status\":408,\"detail\":\"the "
                                  "request took too long to arrive\"}";
    AUTO_FREE char *answer =
        string_format("HTTP/1.1 408 Request Timeout\r\nConnection: close\r\nContent-Type: "
                      "application/problem+json\r\nContent-Length: %zu\r\n\r\n%s",
                      strlen(problem), problem);
    send(connection->socket, answer, strlen(answer), MSG_DONTWAIT | MSG_NOSIGNAL);
}

static bool make_room(struct connections *connections, int64_t now_ms)
{
    struct connection *slowest = NULL;
    for (struct connection *each = LIST_FIRST(&connections->all); each;
         each = LIST_NEXT(each, neighbours)) {
        if (each->stage == CONNECTION_ASKING && !each->surplus &&
            each->since_ms <= (slowest ? slowest->since_ms : now_ms - LEAST_STAY_MS)) {
            slowest = each;
        }
    }
    if (slowest) {
        end(connections, slowest);
        connections->displaced++;
    }
    return slowest != NULL;
}

struct connection *connection_add(struct connections *connections, int socket, int64_t now_ms)
{
    struct connection *connection = memory_new(1, sizeof *connection);
    connection->socket = socket;
    connection->since_ms = now_ms;
    connection->surplus =
        connections->count >= connections->most && !make_room(connections, now_ms);
    connections->count += !connection->surplus;
    LIST_INSERT_HEAD(&connections->all, connection, neighbours);
    return connection;
}

void connection_remove(struct connections *connections, struct connection *connection)
{
    connections->count -= !connection->surplus && connection->stage != CONNECTION_ENDED;
    LIST_REMOVE(connection, neighbours);
    free(connection);
}

void connection_enter(struct connection *connection, enum connection_stage stage, int64_t now_ms)
{
    if (connection->stage != CONNECTION_ENDED) {
        connection->stage = stage;
        connection->since_ms = now_ms;
    }
}

static bool is_overdue(const struct connections *connections, const struct connection *connection,
                       int64_t now_ms)
{
    int64_t patience_ms = connection->surplus ? SURPLUS_PATIENCE_MS : connections->patience_ms;
    int64_t waited_ms = now_ms - connection->since_ms;
    return (connection->stage == CONNECTION_ASKING && waited_ms >= patience_ms) ||
           (connection->stage == CONNECTION_READING &&
            waited_ms >= CONNECTION_PATIENCE_FOR_ANSWERS * patience_ms);
}

void connections_sweep(struct connections *connections, int64_t now_ms)
{
    if (now_ms < connections->sweep_ms) {
        return;
    }
    connections->sweep_ms = now_ms + SWEEP_PERIOD_MS;
    for (struct connection *each = LIST_FIRST(&connections->all); each;
         each = LIST_NEXT(each, neighbours)) {
        if (is_overdue(connections, each, now_ms)) {
            if (each->stage == CONNECTION_ASKING) {
                say_too_slow(each);
            }
            end(connections, each);
            connections->timed_out++;
        }
    }
}
