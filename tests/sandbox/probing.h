// Runs test-probe in boxes, for the groups of tests that make up test_sandbox.
#pragma once

#include "sandbox/sandbox.h"
#include "tests/scratch.h"
#include "tests/test.h"

// Every situation in which code of ours or of a submission runs.
enum place {
    IN_COMPILER,
    IN_RUNNER,
    IN_CALL,
    IN_EXECUTOR,
    IN_GPU_EXECUTOR,
    PLACE_COUNT,
    IN_TOOL, // only among namespaces
};

// `extra` (NULL for none) gives the rest of the spec. All of these fail the test on an error.
struct sandbox *probe_start(enum place place, const struct sandbox_spec *extra, const char *action,
                            const char *argument);
// `output` may be NULL.
struct sandbox_state probe_run(enum place place, const struct sandbox_spec *extra,
                               const char *action, const char *argument, struct buffer *output);
// The errno with which the action failed, or 0.
int probe(enum place place, const struct sandbox_spec *extra, const char *action,
          const char *argument);

bool among_namespaces(void);
// The errno for what a box may not reach: this one among namespaces, and EACCES under Landlock.
int refusal(int error_among_namespaces);

int run_isolation_tests(void);
int run_neighbour_tests(void);
int run_limits_tests(void);
int run_lifetime_tests(void);
