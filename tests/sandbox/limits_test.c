// Each limit, from both sides of it.
#include <errno.h>
#include <glob.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "sandbox/threads.h"
#include "tests/sandbox/probing.h"

static void wall_time_is_limited(NO_STATE)
{
    struct sandbox_spec spec = {.limits.wall_ms = 50};
    assert_int_equal(probe_run(IN_RUNNER, &spec, "hoard", "0", NULL).ending, SANDBOX_WALL_LIMIT);
}

static void a_program_that_stops_itself_uses_up_its_time(NO_STATE)
{
    struct sandbox_spec spec = {.limits.wall_ms = 200};
    assert_int_equal(probe_run(IN_CALL, &spec, "raise", "19", NULL).ending, SANDBOX_WALL_LIMIT);
}

static void note_stopped(const struct thread *thread, void *stopped)
{
    AUTO_BUFFER struct buffer status = {0};
    thread_read(thread, "status", &status);
    *(bool *)stopped |= *thread_status_field(&status, "State") == 'T';
}

// An executor runs no submitted host code, so whatever stops it is the host.
static void time_for_which_the_host_holds_a_box_is_not_counted(NO_STATE)
{
    AUTO_SANDBOX struct sandbox *box = probe_start(IN_GPU_EXECUTOR, NULL, "raise", "19");
    for (bool stopped = false; !stopped; sched_yield()) {
        assert_int_equal(sandbox_service(box).ending, SANDBOX_RUNNING);
        threads_visit(sandbox_processes(box).root, note_stopped, &stopped);
    }
    AUTO_STOPWATCH struct stopwatch watch =
        stopwatch_start(sandbox_processes(box), (struct process_tree){0});
    for (int i = 0; i < 10; i++) {
        struct error err;
        poll(NULL, 0, clock_timeout_ms(stopwatch_due_ms(&watch)));
        assert_ok(stopwatch_update(&watch, &err), err);
    }
    assert_in_range(stopwatch_ms(&watch), 0, 3 * OWN_TIME_INTERVAL_NS / 1000000);
}

static void output_is_limited(NO_STATE)
{
    struct sandbox_spec spec = {.limits.output_bytes = 200000};
    AUTO_BUFFER struct buffer output = {0};
    assert_int_equal(probe_run(IN_CALL, &spec, "print", "200000", &output).ending, SANDBOX_EXITED);
    assert_int_equal(output.bytes, 200000);
    assert_int_equal(probe_run(IN_CALL, &spec, "print", "200001", NULL).ending,
                     SANDBOX_OUTPUT_LIMIT);
    buffer_free(&output);
    assert_int_equal(probe_run(IN_CALL, &spec, "print", "-1", &output).ending,
                     SANDBOX_OUTPUT_LIMIT);
    assert_int_equal(output.bytes, 200000);
}

static void memory_is_limited(NO_STATE)
{
    struct sandbox_spec spec = {.limits = {.memory_bytes = 64 * MIB, .address_space_bytes = GIB}};
    assert_int_equal(probe(IN_CALL, &spec, "allocate", "48"), 0);
    assert_int_equal(probe(IN_CALL, &spec, "allocate", "65"), ENOMEM);
    assert_int_equal(probe(IN_CALL, &spec, "reserve", "900"), 0);
    assert_int_equal(probe(IN_CALL, &spec, "reserve", "1025"), ENOMEM);
}

static void memory_that_the_limit_would_miss_is_refused(NO_STATE)
{
    const char *ways[] = {"shared", "stack", "memfd", "sysv", "remap"};
    for (size_t i = 0; i < ARRAY_COUNT(ways); i++) {
        for (enum place place = 0; place <= IN_CALL; place++) {
            assert_int_equal(probe(place, NULL, "uncounted", ways[i]), EPERM);
        }
    }
    assert_int_equal(probe(IN_EXECUTOR, NULL, "uncounted", "memfd"), 0);
}

static void assert_killed(enum place place, size_t memory_bytes, const char *action,
                          const char *argument, int code, bool for_memory)
{
    struct sandbox_spec spec = {.limits.memory_bytes = memory_bytes};
    AUTO_SANDBOX struct sandbox *box = probe_start(place, &spec, action, argument);
    struct sandbox_state end = sandbox_wait(box, -1);
    assert_int_equal(end.ending, SANDBOX_EXITED);
    assert_int_equal(end.code, code);
    assert_int_equal(sandbox_killed_for_memory(box), for_memory);
}

static void memory_hidden_from_the_limit_is_fatal(NO_STATE)
{
    assert_killed(IN_CALL, 16 * MIB, "hoard", "160", 128 + SIGKILL, true);
    assert_killed(IN_CALL, 16 * MIB, "raise", "9", 128 + SIGKILL, false);
}

static void file_size_is_limited(NO_STATE)
{
    struct sandbox_spec spec = {.limits.file_bytes = 64 * KIB};
    assert_int_equal(probe(IN_COMPILER, &spec, "fill", "64"), 0);
    assert_int_equal(probe(IN_COMPILER, &spec, "fill", "65"), EFBIG);
}

static void the_working_folder_is_limited_as_a_whole(NO_STATE)
{
    struct sandbox_spec spec = {.limits = {.file_bytes = 2 * MIB, .folder_bytes = 4 * MIB}};
    assert_int_equal(probe(IN_COMPILER, &spec, "litter", "3"), 0);
    struct sandbox_state full = probe_run(IN_COMPILER, &spec, "litter", "5", NULL);
    assert_int_equal(full.ending, among_namespaces() ? SANDBOX_EXITED : SANDBOX_FOLDER_LIMIT);
    assert_int_equal(full.code, among_namespaces() ? ENOSPC : 0);
}

static void processes_that_have_ended_do_not_count(NO_STATE)
{
    struct sandbox_spec spec = {.limits.processes = 3};
    assert_int_equal(probe(IN_RUNNER, &spec, "fork_in_turn", "20"), 0);
}

// Each process keeps to its own limit.
static void a_cgroup_limits_the_memory_of_a_whole_box(NO_STATE)
{
    const char *cgroup;
    struct error err;
    if (!sandbox_find_cgroup(&cgroup, &err)) {
        skip();
    }
    assert_killed(IN_RUNNER, 128 * MIB, "crowd", "3", 0, false);
    assert_killed(IN_RUNNER, 128 * MIB, "crowd", "6", ENOMEM, true);
    AUTO_FREE char *boxes = string_format("%s/box-%d-*", cgroup, getpid());
    glob_t found;
    assert_int_equal(glob(boxes, 0, NULL, &found), GLOB_NOMATCH);
}

static void processes_are_limited_for_each_box_alone(NO_STATE)
{
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), 0);
    AUTO_CLOSE int ours = ends[0];
    struct sandbox_spec other = {.fds = &ends[1], .fd_count = 1};
    AUTO_SANDBOX struct sandbox *neighbour = probe_start(IN_RUNNER, &other, "stay", "!");
    close(ends[1]);
    char running;
    assert_int_equal(read(ours, &running, 1), 1);

    struct sandbox_spec spec = {.limits.processes = 5};
    assert_int_equal(probe(IN_RUNNER, &spec, "fork", "4"), 0);
    assert_int_equal(probe(IN_RUNNER, &spec, "fork", "5"), EAGAIN);
    assert_int_equal(probe(IN_CALL, &spec, "threads", "3"), 0);
    assert_int_equal(probe(IN_CALL, &spec, "threads", "4"), EAGAIN);
    assert_int_equal(sandbox_service(neighbour).ending, SANDBOX_RUNNING);
}

int run_limits_tests(void)
{
    const struct CMUnitTest limits[] = {
        cmocka_unit_test(wall_time_is_limited),
        cmocka_unit_test(a_program_that_stops_itself_uses_up_its_time),
        cmocka_unit_test(time_for_which_the_host_holds_a_box_is_not_counted),
        cmocka_unit_test(output_is_limited),
        cmocka_unit_test(memory_is_limited),
        cmocka_unit_test(memory_that_the_limit_would_miss_is_refused),
        cmocka_unit_test(memory_hidden_from_the_limit_is_fatal),
        cmocka_unit_test(file_size_is_limited),
        cmocka_unit_test(the_working_folder_is_limited_as_a_whole),
        cmocka_unit_test(processes_that_have_ended_do_not_count),
        cmocka_unit_test(a_cgroup_limits_the_memory_of_a_whole_box),
        cmocka_unit_test(processes_are_limited_for_each_box_alone),
    };
    return cmocka_run_group_tests(limits, NULL, NULL);
}
