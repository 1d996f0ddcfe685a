// A site with people of every role and a private problem, for the tests of contests and screens.
#pragma once

#include "server/http/limiter.h"
#include "tests/server/harness.h"
#include "tests/server/scripted.h"

#define SECRET "secret-sum"
// On the site's clock, as site_set_clock takes them.
#define START_MS HOUR_MS
#define FREEZE_MS (2 * HOUR_MS)
#define END_MS (3 * HOUR_MS)
#define DURATION_MS HOUR_MS

// The members are dan, ada, bob and cy, and p0 to p299; rita and rex review; olga and oscar
// organise; root is the admin.
#define CROWD 300
int event_setup(void **state);
#define EVENT_TEST(test) cmocka_unit_test_setup_teardown(test, event_setup, site_teardown)

// Returns `who`.
const char *as(const char *name);
#define ADA as("ada")
#define BOB as("bob")
#define OLGA as("olga")
#define RITA as("rita")

// A moment on the site's clock, as the API gives it.
const char *moment(int64_t ms);
// Olga makes these, of the private problem. `members` is not empty, and goes before the usual ones.
struct reply make_contest(const char *members);
struct reply make_screen(const char *members);
// Sends what must be refused for its consequences, and returns those. Then confirms them, and
// asserts the status.
struct reply confirmed(long status, const char *who, const char *method, const char *path,
                       const char *json);
// Restarts the site, with the emulator or with another version of the private problem. As after an
// upgrade, there is then no revision of the old version for an event to keep.
void change_problem(void);
void use_emulator(void);
// The members of a result on the emulator.
const char *costing_units(int model, double units);
// These are for contest 1. submit_entry returns the submission's path.
void enter(const char *who);
const char *submit_entry(const char *who, const char *script);
// Submits and awaits an accepted entry with these members in its result.
const char *solve_entry(const char *who, const char *result);
// These two return a candidate's `who`.
const char *link_header(struct reply reply, const char *path);
const char *invite(int screen, const char *name);
// Returns once the worker has judged everything that is queued, reruns too.
void drain(void);
