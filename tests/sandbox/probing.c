#include "tests/sandbox/probing.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/memory.h"

struct sandbox *probe_start(enum place place, const struct sandbox_spec *extra, const char *action,
                            const char *argument)
{
    const char *arguments[] = {"confined", action, argument, NULL};
    struct sandbox_spec spec = extra ? *extra : (struct sandbox_spec){0};
    spec.policy = place == IN_COMPILER ? SANDBOX_COMPILER
                  : place == IN_TOOL   ? SANDBOX_TOOL
                  : place <= IN_CALL   ? SANDBOX_RUNNER
                                       : SANDBOX_EXECUTOR;
    spec.gpu = place == IN_GPU_EXECUTOR;
    spec.arguments = place == IN_CALL ? arguments : arguments + 1;
    if (!spec.helper) {
        spec.helper = place == IN_EXECUTOR ? "test-probe-sanitized" : "test-probe";
    }
    if (!spec.limits.wall_ms) {
        spec.limits.wall_ms = 120000;
    }
    struct sandbox *box = NULL;
    struct error err;
    assert_ok(sandbox_start(&spec, &box, &err), err);
    return box;
}

struct sandbox_state probe_run(enum place place, const struct sandbox_spec *extra,
                               const char *action, const char *argument, struct buffer *output)
{
    AUTO_SANDBOX struct sandbox *box = probe_start(place, extra, action, argument);
    struct sandbox_state state = sandbox_wait(box, -1);
    if (output) {
        sandbox_take_output(box, output);
    }
    return state;
}

int probe(enum place place, const struct sandbox_spec *extra, const char *action,
          const char *argument)
{
    AUTO_BUFFER struct buffer output = {0};
    struct sandbox_state state = probe_run(place, extra, action, argument, &output);
    // No errno that a test expects is 127, which is the loader's failure.
    if (state.ending != SANDBOX_EXITED || state.code == 127) {
        fail_msg("%s %s in place %d ended as %d with %d: %s", action, argument, place, state.ending,
                 state.code, buffer_text(&output));
    }
    return state.code;
}

bool among_namespaces(void)
{
    struct sandbox_choice choice;
    struct error err;
    assert_ok(sandbox_choose(&choice, &err), err);
    return choice.back_end == SANDBOX_NAMESPACES;
}

int refusal(int error_among_namespaces)
{
    return among_namespaces() ? error_among_namespaces : EACCES;
}
