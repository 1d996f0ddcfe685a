// Whose request it is behind proxies, and what becomes of slow and surplus connections.
#include <arpa/inet.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "server/http/addresses.h"
#include "server/http/connections.h"
#include "tests/test.h"

#define PATIENCE_MS 60000

static void assert_client(const char *peer, const char *forwarded_for, const char *wanted)
{
    struct proxies proxies;
    struct error err;
    assert_ok(proxies_parse("127.0.0.1, 10.64.0.0/10,fd00::/8", &proxies, &err), err);
    struct sockaddr_in four = {.sin_family = AF_INET};
    struct sockaddr_in6 six = {.sin6_family = AF_INET6};
    bool is_four = inet_pton(AF_INET, peer, &four.sin_addr);
    assert_true(is_four || inet_pton(AF_INET6, peer, &six.sin6_addr));
    AUTO_FREE char *client =
        address_of_client(&proxies, is_four ? (void *)&four : (void *)&six, forwarded_for);
    assert_string_equal(client, wanted);
}

static void only_a_trusted_proxy_names_the_client(NO_STATE)
{
    assert_client("192.0.2.1", "198.51.100.7", "192.0.2.1");
    assert_client("127.0.0.1", "198.51.100.7", "198.51.100.7");
    assert_client("::ffff:127.0.0.1", "198.51.100.7", "198.51.100.7");
    assert_client("127.0.0.1", NULL, "127.0.0.1");
    assert_client("10.128.0.1", "198.51.100.7", "10.128.0.1");
}

static void what_a_client_says_of_itself_is_not_believed(NO_STATE)
{
    assert_client("127.0.0.1", "203.0.113.9, 198.51.100.7, 10.127.3.4", "198.51.100.7");
    assert_client("127.0.0.1", "127.0.0.1,198.51.100.7", "198.51.100.7");
    assert_client("127.0.0.1", "203.0.113.9, unknown, 10.64.0.1", "10.64.0.1");
    assert_client("127.0.0.1", ",,", "127.0.0.1");
}

static void ports_and_the_low_half_of_ipv6_make_no_new_client(NO_STATE)
{
    assert_client("fd12::1", "198.51.100.7:4711", "198.51.100.7");
    assert_client("fd12::1", " [2001:db8:1:2::9]:4711", "2001:db8:1:2::/64");
    assert_client("2001:db8:1:2:a:b:c:d", NULL, "2001:db8:1:2::/64");
}

static void a_wrong_proxy_is_named(NO_STATE)
{
    const char *const lists[] = {"localhost", "10.0.0.0/33", "10.0.0.0/", "::1/129",
                                 "10.0.0/8",  "/8",          "::1/-1"};
    for (size_t i = 0; i < ARRAY_COUNT(lists); i++) {
        struct proxies proxies;
        struct error err;
        assert_false(proxies_parse(lists[i], &proxies, &err));
        assert_contains(err.message, lists[i]);
    }
}

struct client {
    int socket;
    struct connection *connection;
};

static struct client connect_from(struct connections *connections, const char *address,
                                  int64_t now_ms)
{
    int pair[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, pair), 0);
    return (struct client){pair[0], connection_add(connections, pair[1], address, now_ms)};
}

static struct client connect_at(struct connections *connections, int64_t now_ms)
{
    return connect_from(connections, NULL, now_ms);
}

static void hang_up(struct connections *connections, struct client client)
{
    close(client.socket);
    close(client.connection->socket);
    connection_remove(connections, client.connection);
}

// "open", or what it was sent before its end.
static const char *fate_of(struct client client)
{
    static char sent[512];
    ssize_t bytes = read(client.socket, sent, sizeof sent - 1);
    sent[bytes < 0 ? 0 : bytes] = '\0';
    return bytes < 0 ? "open" : sent;
}

static void each_stage_has_its_deadline(NO_STATE)
{
    struct connections connections = {.most = 3, .patience_ms = PATIENCE_MS};
    struct client asking = connect_at(&connections, 0);
    struct client reading = connect_at(&connections, 0);
    struct client streaming = connect_at(&connections, 0);
    connection_enter(reading.connection, CONNECTION_READING, 0);
    connection_enter(streaming.connection, CONNECTION_SERVED, 0);

    connections_sweep(&connections, PATIENCE_MS - 1000);
    assert_string_equal(fate_of(asking), "open");
    connections_sweep(&connections, PATIENCE_MS);
    assert_contains(fate_of(asking), "408 Request Timeout");
    assert_string_equal(fate_of(reading), "open");
    connections_sweep(&connections, (int64_t)CONNECTION_PATIENCE_FOR_ANSWERS * PATIENCE_MS);
    assert_string_equal(fate_of(reading), "");
    assert_string_equal(fate_of(streaming), "open");
    assert_int_equal(connections.timed_out, 2);

    hang_up(&connections, asking);
    hang_up(&connections, reading);
    assert_int_equal(connections.count, 1);
    hang_up(&connections, streaming);
}

static void the_slowest_makes_room_and_the_busy_do_not(NO_STATE)
{
    struct connections connections = {.most = 3, .patience_ms = PATIENCE_MS};
    struct client clients[6];
    for (int i = 0; i < 3; i++) {
        clients[i] = connect_at(&connections, i);
    }
    connection_enter(clients[0].connection, CONNECTION_SERVED, 0);
    clients[3] = connect_at(&connections, 5000);
    assert_false(clients[3].connection->surplus);
    assert_string_equal(fate_of(clients[1]), "");
    assert_string_equal(fate_of(clients[2]), "open");

    clients[4] = connect_at(&connections, 5000);
    clients[5] = connect_at(&connections, 5001);
    assert_true(clients[5].connection->surplus);
    assert_string_equal(fate_of(clients[0]), "open");
    assert_string_equal(fate_of(clients[3]), "open");
    assert_int_equal(connections.count, 3);
    for (size_t i = 0; i < ARRAY_COUNT(clients); i++) {
        hang_up(&connections, clients[i]);
    }
    assert_int_equal(connections.count, 0);
}

static void an_address_leaves_an_eighth_of_the_connections(NO_STATE)
{
    struct connections connections = {.most = 80, .patience_ms = PATIENCE_MS};
    struct client clients[204];
    for (int i = 0; i < 200; i++) {
        clients[i] = connect_from(&connections, "hall", 0);
        assert_int_equal(clients[i].connection->surplus,
                         i < 70 ? SURPLUS_NONE : SURPLUS_FOR_ADDRESS);
        assert_string_equal(fate_of(clients[i]), i < 70 + 128 ? "open" : "");
        connection_enter(clients[i].connection, i == 9 ? CONNECTION_ASKING : CONNECTION_SERVED, 0);
    }
    clients[200] = connect_from(&connections, "home", 0);
    assert_int_equal(clients[200].connection->surplus, SURPLUS_NONE);

    // Its own idle one makes room, and nobody else's.
    clients[201] = connect_from(&connections, "hall", 5000);
    assert_int_equal(clients[201].connection->surplus, SURPLUS_NONE);
    assert_string_equal(fate_of(clients[9]), "");
    assert_string_equal(fate_of(clients[200]), "open");

    for (int i = 202; i < 204; i++) {
        clients[i] = connect_at(&connections, 5000);
        connection_assign(&connections, clients[i].connection, i == 202 ? "hall" : "home", 5000);
    }
    assert_int_equal(clients[202].connection->surplus, SURPLUS_FOR_ADDRESS);
    assert_int_equal(clients[203].connection->surplus, SURPLUS_NONE);
    assert_int_equal(connections.count, 72);
    for (size_t i = 0; i < ARRAY_COUNT(clients); i++) {
        hang_up(&connections, clients[i]);
    }
    assert_int_equal(connections.count + connections.total, 0);
    assert_null(connections.addresses.tree);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_trusted_proxy_names_the_client),
        cmocka_unit_test(what_a_client_says_of_itself_is_not_believed),
        cmocka_unit_test(ports_and_the_low_half_of_ipv6_make_no_new_client),
        cmocka_unit_test(a_wrong_proxy_is_named),
        cmocka_unit_test(each_stage_has_its_deadline),
        cmocka_unit_test(the_slowest_makes_room_and_the_busy_do_not),
        cmocka_unit_test(an_address_leaves_an_eighth_of_the_connections),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
