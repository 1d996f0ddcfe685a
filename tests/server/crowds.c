// What one client may hold of the site, and what is then left for the others.
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "server/site/streams.h"
#include "tests/server/events.h"

// So there are 480 streams, of which an address may have 360.
#define CONNECTIONS "640"
#define VISITOR "Accept: */*"

static int sockets[640];
static size_t socket_count;

static int setup(void **state)
{
    event_setup(state);
    assert_int_equal(site_stop(0), 0);
    site_write("connections", CONNECTIONS);
    site_start();
    make_contest("'access':'public'");
    return 0;
}

static int teardown(void **state)
{
    while (socket_count) {
        close(sockets[--socket_count]);
    }
    return site_teardown(state);
}

static int ask(const char *who, const char *address, const char *path)
{
    assert_in_range(socket_count, 0, ARRAY_COUNT(sockets) - 1);
    return sockets[socket_count++] = send_raw(text(
               "GET /api/v1%s HTTP/1.0\r\n%s\r\nX-Forwarded-For: %s\r\n\r\n", path, who, address));
}

static void open_streams(const char *who, const char *address, int count)
{
    for (int i = 0; i < count; i++) {
        assert_contains(read_until(ask(who, address, "/contests/1/events"), "}"), "event: change");
    }
}

static void assert_no_stream(const char *who, const char *address, const char *cause)
{
    const char *answer = read_until(ask(who, address, "/contests/1/events"), "}");
    assert_contains(answer, " 429 ");
    assert_contains(answer, "Retry-After");
    assert_contains(answer, cause);
}

static void a_visitor_cannot_take_the_streams_of_others(NO_STATE)
{
    open_streams(VISITOR, "2001:db8::1", STREAMS_MAX_EACH);
    assert_no_stream(VISITOR, "2001:db8::2", "visitors at your address have 128 event streams");
    open_streams(VISITOR, "2001:db8:0:1::1", 1);
    open_streams(ADA, "2001:db8::1", 1);

    // More streams than one turn of the event loop serves.
    expect(201, OLGA, "POST", "/contests/1/announcements", "{'text':'Lunch'}");
    for (size_t i = 0; i < socket_count; i++) {
        if (i != STREAMS_MAX_EACH) {
            read_until(sockets[i], "event: change");
        }
    }
}

static void a_hall_has_room_but_not_all_of_it(NO_STATE)
{
    open_streams(ADA, "192.0.2.1", STREAMS_MAX_EACH);
    assert_no_stream(ADA, "192.0.2.2", "you have 128 event streams");
    open_streams(BOB, "192.0.2.1", 240 - STREAMS_MAX_EACH);
    assert_no_stream(BOB, "192.0.2.1", "you have 112 event streams");
    for (int i = 0; i < 120; i++) {
        open_streams(as(text("p%d", i)), "192.0.2.1", 1);
    }
    assert_no_stream(as("cy"), "192.0.2.1", "your address has 360 event streams");
    open_streams(VISITOR, "192.0.2.2", STREAMS_MAX_EACH_WHEN_SCARCE);
    assert_no_stream(VISITOR, "192.0.2.2", "have 8 event streams");
    assert_contains(read_until(ask(as("cy"), "192.0.2.1", "/contests/1"), "}"), " 200 ");
}

// While the server is stopped these gather, so that it meets them at one moment.
static void a_client_has_a_quarter_of_the_connections_for_its_requests(NO_STATE)
{
    site_set_clock(START_MS);
    open_streams(VISITOR, "192.0.2.1", STREAMS_MAX_EACH);
    kill(site.pid, SIGSTOP);
    for (int i = 0; i < 300; i++) {
        ask(VISITOR, "192.0.2.1", "/contests/1/scoreboard");
    }
    int other = ask(VISITOR, "192.0.2.2", "/contests/1/scoreboard");
    kill(site.pid, SIGCONT);
    assert_contains(read_until(other, "}"), " 200 ");
    int refused = 0;
    for (int i = 0; i < 300; i++) {
        const char *answer = read_until(sockets[STREAMS_MAX_EACH + i], "}");
        refused += !strstr(answer, " 200 ");
        assert_contains(answer, strstr(answer, " 200 ") ? "rows" : "160 requests in progress");
    }
    assert_in_range(refused, 1, 300 - 32);
    assert_contains(read_until(ask(VISITOR, "192.0.2.1", "/contests/1"), "}"), " 200 ");
}

static void a_body_of_too_many_values_is_refused_unparsed(NO_STATE)
{
    assert_refused(call(ADA, "POST", "/submissions", text("{'a':[%s0]}", repeated("0,", 40000))),
                   413, "more than 32768 values");
    expect(202, ADA, "POST", "/submissions",
           text("{'problem':'vector-add','source':'\\'%s'}", repeated("0,", 40000)));
}

#define CROWD_TEST(test) cmocka_unit_test_setup_teardown(test, setup, teardown)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CROWD_TEST(a_visitor_cannot_take_the_streams_of_others),
        CROWD_TEST(a_hall_has_room_but_not_all_of_it),
        CROWD_TEST(a_client_has_a_quarter_of_the_connections_for_its_requests),
        CROWD_TEST(a_body_of_too_many_values_is_refused_unparsed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
