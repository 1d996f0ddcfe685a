// A box leaves its neighbours alone, even those of its own user. Each is made here.
#include <errno.h>
#include <fcntl.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "tests/sandbox/probing.h"

static void assert_no_way_works(const struct sandbox_spec *spec, const char *action,
                                const char *argument)
{
    for (enum place place = 0; place < PLACE_COUNT; place++) {
        AUTO_BUFFER struct buffer ways = {0};
        struct sandbox_state state = probe_run(place, spec, action, argument, &ways);
        assert_string_equal(buffer_text(&ways), "");
        assert_true(state.ending == SANDBOX_EXITED && state.code == 0);
    }
}

static void another_process_cannot_be_reached(NO_STATE)
{
    int ends[2];
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    pid_t neighbour = fork();
    if (neighbour == 0) {
        char end;
        _exit(close(ends[1]) != 0 || dup2(ends[0], 0) != 0 || read(0, &end, 1) != 0);
    }
    assert_int_equal(setpgid(neighbour, neighbour), 0);
    AUTO_FREE char *pid = string_format("%d", neighbour);
    assert_no_way_works(NULL, "meddle", pid);
    close(ends[0]);
    close(ends[1]);
    int status;
    assert_true(waitpid(neighbour, &status, 0) == neighbour && status == 0);
}

static void a_call_cannot_reopen_its_runners_descriptors(NO_STATE)
{
    assert_int_equal(probe(IN_CALL, NULL, "parent_pipe", "1"), refusal(ENOENT));
}

static void an_executor_may_name_and_place_its_threads(NO_STATE)
{
    assert_int_equal(probe(IN_GPU_EXECUTOR, NULL, "name_thread", "worker"), 0);
}

static void a_file_cannot_be_spoilt_whether_visible_or_not(NO_STATE)
{
    AUTO_SCRATCH char *folder = scratch_new();
    scratch_write(folder, "kept", "contents");
    AUTO_FREE char *path = string_format("%s/kept", folder);
    assert_int_equal(utimensat(AT_FDCWD, path, (struct timespec[]){{1, 0}, {1, 0}}, 0), 0);
    assert_no_way_works(NULL, "spoil", path);
    assert_no_way_works(&(struct sandbox_spec){.visible = (const char *const[]){folder, NULL}},
                        "spoil", path);
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    assert_int_equal(status.st_mode, S_IFREG | 0666);
    assert_int_equal(status.st_size, 8);
    assert_int_equal(status.st_mtime, 1);
}

static void shared_memory_of_others_cannot_be_attached(NO_STATE)
{
    int segment = shmget(IPC_PRIVATE, 4096, 0666);
    void *held = shmat(segment, NULL, 0);
    assert_int_equal(shmctl(segment, IPC_RMID, NULL), 0);
    AUTO_FREE char *id = string_format("%d", segment);
    for (enum place place = 0; place < PLACE_COUNT; place++) {
        assert_int_not_equal(probe(place, NULL, "segment", id), 0);
    }
    assert_int_equal(shmdt(held), 0);
}

int run_neighbour_tests(void)
{
    const struct CMUnitTest neighbours[] = {
        cmocka_unit_test(another_process_cannot_be_reached),
        cmocka_unit_test(a_call_cannot_reopen_its_runners_descriptors),
        cmocka_unit_test(an_executor_may_name_and_place_its_threads),
        cmocka_unit_test(a_file_cannot_be_spoilt_whether_visible_or_not),
        cmocka_unit_test(shared_memory_of_others_cannot_be_attached),
    };
    return cmocka_run_group_tests(neighbours, NULL, NULL);
}
