// Which back end this host allows. Kernels, containers and security modules forbid namespaces in
// too many ways to ask them, so each back end is tried with a real box.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sandbox/landlock.h"
#include "sandbox/launch.h"

#define SETTING "WARPJUDGE_SANDBOX"
#define TRIAL_MS 60000

static const struct {
    const char *name;
    const char *remedy;
} back_ends[] = {
    [SANDBOX_NAMESPACES] = {"namespaces",
                            "install bubblewrap and allow user namespaces (on Ubuntu, by loading "
                            "warpjudge's AppArmor profile)"},
    [SANDBOX_LANDLOCK] =
        {"landlock", "use Linux 5.14 or later with landlock in its lsm= list, in a container "
                     "that allows its calls (Docker does from version 23), as an ordinary user"},
};

static bool try_back_end(enum sandbox_back_end back_end, struct error *err)
{
    // An executor asks the most of the host: a /proc.
    struct sandbox_spec spec = {
        .policy = SANDBOX_EXECUTOR, .helper = BOX_INIT_HELPER, .limits.wall_ms = TRIAL_MS};
    AUTO_SANDBOX struct sandbox *box = NULL;
    if (!sandbox_start_in(back_end, &spec, &box, err)) {
        return false;
    }
    struct sandbox_state state = sandbox_wait(box, -1);
    AUTO_BUFFER struct buffer output = {0};
    sandbox_take_output(box, &output);
    const char *text = buffer_text(&output);
    return (state.ending == SANDBOX_EXITED && state.code == 0) ||
           error_set(err, ERROR_SYSTEM, "%.*s", (int)strcspn(text, "\n"),
                     *text ? text : "a trial box did not finish");
}

static void describe(struct sandbox_choice *choice, const char *passed_over)
{
    if (choice->back_end == SANDBOX_NAMESPACES) {
        snprintf(choice->description, sizeof choice->description,
                 "namespaces (bubblewrap) and seccomp");
    } else {
        snprintf(choice->description, sizeof choice->description,
                 "Landlock (ABI %d) and seccomp, since %s%s", landlock_abi(),
                 passed_over ? "namespaces fail: " : SETTING " says so", passed_over ?: "");
    }
}

static bool choose(struct sandbox_choice *choice, struct error *err)
{
    const char *wanted = getenv(SETTING);
    bool any = !wanted || !*wanted || strcmp(wanted, "auto") == 0;
    AUTO_BUFFER struct buffer failures = {0};
    struct error failure;
    for (size_t i = 0; i < ARRAY_COUNT(back_ends); i++) {
        if (!any && strcmp(wanted, back_ends[i].name) != 0) {
            continue;
        }
        if (try_back_end(i, &failure)) {
            choice->back_end = i;
            describe(choice, failures.bytes ? failure.message : NULL);
            return true;
        }
        buffer_printf(&failures, "\n  %s: %.250s\n    To mend it, %s.", back_ends[i].name,
                      failure.message, back_ends[i].remedy);
    }
    if (!failures.bytes) {
        return error_set(err, ERROR_INVALID,
                         SETTING " is '%s', but must be auto, namespaces or landlock", wanted);
    }
    return error_set(err, ERROR_SYSTEM, "nothing is judged without a sandbox, and %s:%s",
                     any ? "this host allows neither kind"
                         : "the kind that " SETTING " names fails",
                     failures.data);
}

bool sandbox_choose(struct sandbox_choice *choice, struct error *err)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct sandbox_choice made;
    pthread_mutex_lock(&lock);
    bool known = *made.description || choose(&made, err);
    *choice = made;
    pthread_mutex_unlock(&lock);
    return known;
}

bool sandbox_start(const struct sandbox_spec *spec, struct sandbox **box, struct error *err)
{
    struct sandbox_choice choice;
    return sandbox_choose(&choice, err) && sandbox_start_in(choice.back_end, spec, box, err);
}
