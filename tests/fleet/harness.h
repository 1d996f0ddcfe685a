// Adds to the site's harness a real nats-server on loopback, and other processes of the test's own.
#pragma once

#include "tests/server/harness.h"

struct child {
    pid_t pid;
    int input;
    const char *log; // the file of its output, in the site's folder
};

// Ends whatever children are left, and then the site.
int fleet_teardown(void **state);
#define FLEET_TEST(test) cmocka_unit_test_setup_teardown(test, folder_setup, fleet_teardown)

struct child *child_start(const char *const *command);
#define START(...) child_start((const char *const[]){__VA_ARGS__, NULL})
// Sends the signal unless it is 0, and returns the wait status.
int child_stop(struct child *child, int signal);
// Returns all that it has printed, once that holds `wanted`.
const char *child_await(const struct child *child, const char *wanted);

// Starts nats-server with these settings besides JetStream, on `port` or with 0 a free one, and
// yields that. The test is skipped where the program is not installed.
struct child *broker_start(const char *settings, int *port);

const char *path_in_site(const char *name);
// As the problem own-add, in a folder within the site's, with more text in its reference.
void copy_vector_add(const char *into, const char *more_reference);
// Between two looks at a condition that a test waits for.
void yield_briefly(void);
// Asks until the member `key` of the judges, joined by spaces, is as wanted. Returns the queue.
struct reply await_judges(const char *admin, const char *key, const char *wanted);
