// A temporary folder of problems that holds one fresh package, "sample", made from the template.
#pragma once

#include "catalogue/problem.h"
#include "tests/test.h"

struct fixture {
    char *parent;
    char folder[80];
};

int fixture_set_up(void **state);
int fixture_tear_down(void **state);
#define FIXTURE_TEST(name) cmocka_unit_test_setup_teardown(name, fixture_set_up, fixture_tear_down)

void fixture_write(const struct fixture *fixture, const char *file, const char *text);
// Replaces every `old`, of which there must be one. In both, ' stands for ".
void fixture_edit(const struct fixture *fixture, const char *file, const char *old,
                  const char *replacement);
// Replaces problem.json with `members` and the usual wording. ' stands for ".
void fixture_define(const struct fixture *fixture, const char *members);
struct problem *fixture_load(const struct fixture *fixture);
void fixture_assert_refused(const struct fixture *fixture, const char *message);
// The values that the case writes for an input, in the round with that seed. The caller frees them.
double *fixture_written(const struct problem *problem, const struct problem_case *chosen,
                        size_t argument, uint64_t seed);
