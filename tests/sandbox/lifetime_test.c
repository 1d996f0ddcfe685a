// How a box starts and ends. A pipe that only the box holds open shows whether any of it is left.
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "tests/sandbox/probing.h"

#define PATIENCE_MS 60000

static void assert_state(struct sandbox_state state, enum sandbox_ending ending, int code)
{
    assert_int_equal(state.ending, ending);
    assert_int_equal(state.code, code);
}

static void a_signal_is_told_from_an_exit_status(NO_STATE)
{
    assert_state(probe_run(IN_RUNNER, NULL, "exit", "139", NULL), SANDBOX_EXITED, 139);
    assert_state(probe_run(IN_RUNNER, NULL, "raise", "11", NULL), SANDBOX_SIGNALLED, SIGSEGV);
    assert_state(probe_run(IN_RUNNER, NULL, "exit", "1", NULL), SANDBOX_EXITED, 1);
}

static void assert_broken(const struct sandbox_spec *spec, const char *cause)
{
    AUTO_BUFFER struct buffer output = {0};
    assert_int_equal(probe_run(IN_RUNNER, spec, "identity", "probe ran", &output).ending,
                     SANDBOX_BROKEN);
    assert_contains(buffer_text(&output), cause);
    assert_null(strstr(buffer_text(&output), "probe ran"));
}

static void a_box_that_cannot_be_set_up_runs_nothing_and_says_why(NO_STATE)
{
    assert_broken(&(struct sandbox_spec){.visible = (const char *const[]){"/absent-folder", NULL}},
                  "absent-folder");
    assert_broken(&(struct sandbox_spec){.helper = "absent-helper"}, "absent-helper");
}

static void an_ended_box_stays_readable(NO_STATE)
{
    AUTO_SANDBOX struct sandbox *box = probe_start(IN_RUNNER, NULL, "exit", "7");
    assert_state(sandbox_wait(box, -1), SANDBOX_EXITED, 7);
    assert_int_equal(poll(&(struct pollfd){sandbox_fd(box), POLLIN, 0}, 1, PATIENCE_MS), 1);
    assert_state(sandbox_service(box), SANDBOX_EXITED, 7);
}

// Closes `writer`, so that the box has the only copy.
static struct sandbox *start_holding(int writer, const char *action, const char *argument)
{
    struct sandbox_spec spec = {.fds = &writer, .fd_count = 1};
    struct sandbox *box = probe_start(IN_RUNNER, &spec, action, argument);
    close(writer);
    return box;
}

static void await_running(int reader)
{
    char running;
    assert_int_equal(read(reader, &running, 1), 1);
}

static void assert_gone(int reader, int within_ms)
{
    assert_int_equal(poll(&(struct pollfd){reader, 0, 0}, 1, within_ms), 1);
    close(reader);
}

static void orphans_end_with_the_program(NO_STATE)
{
    int ends[2];
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    AUTO_SANDBOX struct sandbox *box = start_holding(ends[1], "fork", "3");
    assert_state(sandbox_wait(box, -1), SANDBOX_EXITED, 0);
    assert_gone(ends[0], PATIENCE_MS);
}

static void a_freed_box_is_gone_whether_or_not_it_had_started(NO_STATE)
{
    for (int round = 0; round < 10; round++) {
        int ends[2];
        assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
        struct sandbox *box = start_holding(ends[1], "stay", "!");
        if (round % 2) {
            await_running(ends[0]);
        }
        AUTO_CLOSE int cancel = eventfd(1, EFD_CLOEXEC);
        assert_state(sandbox_wait(box, cancel), SANDBOX_RUNNING, 0);
        sandbox_free(&box);
        assert_gone(ends[0], 0);
    }
    assert_true(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD);
}

static void a_box_dies_with_a_killed_caller(NO_STATE)
{
    for (int round = 0; round < 10; round++) {
        int ends[2];
        assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
        pid_t caller = fork();
        if (caller == 0) {
            start_holding(ends[1], "stay", "!");
            if (round % 2) {
                await_running(ends[0]);
            }
            raise(SIGKILL);
        }
        close(ends[1]);
        int status;
        assert_int_equal(waitpid(caller, &status, 0), caller);
        assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
        assert_gone(ends[0], PATIENCE_MS);
    }
}

static pid_t only_child(void)
{
    AUTO_BUFFER struct buffer children = {0};
    struct error err;
    assert_ok(file_read("/proc/thread-self/children", &children, &err), err);
    char *rest;
    pid_t child = strtol(buffer_text(&children), &rest, 10);
    assert_true(child > 0 && strcmp(rest, " ") == 0);
    return child;
}

static void a_box_dies_with_its_first_process_and_leaves_no_file(NO_STATE)
{
    AUTO_SCRATCH char *folder = scratch_new();
    setenv("TMPDIR", folder, true);
    int ends[2];
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    struct sandbox *box = start_holding(ends[1], "stay", "!");
    assert_int_equal(probe(IN_COMPILER, NULL, "write", "made"), 0);
    unsetenv("TMPDIR");
    await_running(ends[0]);
    assert_int_equal(kill(only_child(), SIGKILL), 0);
    assert_gone(ends[0], PATIENCE_MS);
    assert_state(sandbox_wait(box, -1), SANDBOX_BROKEN, 0);
    sandbox_free(&box);
    assert_true(rmdir(folder) == 0 && mkdir(folder, 0700) == 0);
}

static void *start_and_leave(void *pipe_ends)
{
    const int *ends = pipe_ends;
    struct sandbox *box = start_holding(ends[1], "stay", "!");
    await_running(ends[0]);
    return box;
}

static void a_box_dies_with_its_thread(NO_STATE)
{
    int ends[2];
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    pthread_t thread;
    void *started;
    assert_int_equal(pthread_create(&thread, NULL, start_and_leave, ends), 0);
    assert_int_equal(pthread_join(thread, &started), 0);
    AUTO_SANDBOX struct sandbox *box = started;
    assert_gone(ends[0], PATIENCE_MS);
    assert_state(sandbox_wait(box, -1), SANDBOX_BROKEN, 0);
}

int run_lifetime_tests(void)
{
    const struct CMUnitTest lifetime[] = {
        cmocka_unit_test(a_signal_is_told_from_an_exit_status),
        cmocka_unit_test(a_box_that_cannot_be_set_up_runs_nothing_and_says_why),
        cmocka_unit_test(an_ended_box_stays_readable),
        cmocka_unit_test(orphans_end_with_the_program),
        cmocka_unit_test(a_freed_box_is_gone_whether_or_not_it_had_started),
        cmocka_unit_test(a_box_dies_with_a_killed_caller),
        cmocka_unit_test(a_box_dies_with_its_first_process_and_leaves_no_file),
        cmocka_unit_test(a_box_dies_with_its_thread),
    };
    return cmocka_run_group_tests(lifetime, NULL, NULL);
}
