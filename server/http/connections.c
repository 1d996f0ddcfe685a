#include "server/http/connections.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>

#include "base/memory.h"

#define SWEEP_PERIOD_MS 1000
#define SURPLUS_PATIENCE_MS 2000
// With this many already on their way out, an address at its limit is not even told so: it could
// otherwise keep everybody else from being accepted.
#define MOST_LEAVING 128
// A request that is on its way must not lose its place to the next in a burst.
#define LEAST_STAY_MS 1000

static void end(struct connections *connections, struct connection *connection)
{
    shutdown(connection->socket, SHUT_RDWR);
    connections->count -= !connection->surplus;
    clients_give_back(&connections->addresses, TAKE(connection->address));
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

// Among those of one address, or with NULL among all.
static bool make_room(struct connections *connections, const struct client_use *address,
                      int64_t now_ms)
{
    struct connection *slowest = NULL;
    for (struct connection *each = LIST_FIRST(&connections->all); each;
         each = LIST_NEXT(each, neighbours)) {
        if (each->stage == CONNECTION_ASKING && !each->surplus &&
            (!address || each->address == address) &&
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

// A contest's hall may be one address, so it gets most.
size_t connections_most_per_address(const struct connections *connections)
{
    return MAX(connections->most - connections->most / 8, CONNECTIONS_LEAST_EACH);
}

static bool take_for_address(struct connections *connections, struct connection *connection,
                             const char *address, int64_t now_ms)
{
    struct client_use *use = clients_take(&connections->addresses, address);
    if (use->count > connections_most_per_address(connections) &&
        !make_room(connections, use, now_ms)) {
        clients_give_back(&connections->addresses, use);
        return false;
    }
    connection->address = use;
    return true;
}

struct connection *connection_add(struct connections *connections, int socket, const char *address,
                                  int64_t now_ms)
{
    struct connection *connection = memory_new(1, sizeof *connection);
    connection->socket = socket;
    connection->since_ms = now_ms;
    if (address && !take_for_address(connections, connection, address, now_ms)) {
        connection->surplus = SURPLUS_FOR_ADDRESS;
    } else if (connections->count >= connections->most && !make_room(connections, NULL, now_ms)) {
        connection->surplus = SURPLUS_FOR_SITE;
        clients_give_back(&connections->addresses, TAKE(connection->address));
    }
    connections->count += !connection->surplus;
    connections->total++;
    LIST_INSERT_HEAD(&connections->all, connection, neighbours);
    if (connection->surplus == SURPLUS_FOR_ADDRESS &&
        connections->total - connections->count > MOST_LEAVING) {
        end(connections, connection);
    }
    return connection;
}

void connection_assign(struct connections *connections, struct connection *connection,
                       const char *address, int64_t now_ms)
{
    clients_give_back(&connections->addresses, TAKE(connection->address));
    if (address && !connection->surplus && connection->stage != CONNECTION_ENDED &&
        !take_for_address(connections, connection, address, now_ms)) {
        connection->surplus = SURPLUS_FOR_ADDRESS;
        connections->count--;
    }
}

void connection_remove(struct connections *connections, struct connection *connection)
{
    connections->count -= !connection->surplus && connection->stage != CONNECTION_ENDED;
    clients_give_back(&connections->addresses, connection->address);
    connections->total--;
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
