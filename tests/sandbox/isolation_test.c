// What a box can reach. Every file and listener that the probe tries is made here.
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/statvfs.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "tests/sandbox/probing.h"

static char *make_file(const char *folder)
{
    char *path = string_format("%s/secret", folder);
    struct error err;
    assert_ok(file_write(path, "answer", 6, 0666, &err), err);
    return path;
}

static void assert_probe_prints(enum place place, const struct sandbox_spec *spec,
                                const char *action, const char *argument, const char *expected)
{
    AUTO_BUFFER struct buffer output = {0};
    struct sandbox_state state = probe_run(place, spec, action, argument, &output);
    assert_string_equal(buffer_text(&output), expected);
    assert_int_equal(state.ending, SANDBOX_EXITED);
}

static void host_files_cannot_be_read_or_written(NO_STATE)
{
    AUTO_SCRATCH char *folder = scratch_new();
    AUTO_FREE char *path = make_file(folder);
    AUTO_FREE char *shared = path_in_root("share/warpjudge");
    for (enum place place = 0; place < PLACE_COUNT; place++) {
        assert_int_equal(probe(place, NULL, "read", path), refusal(ENOENT));
        assert_int_equal(probe(place, NULL, "write", path), refusal(ENOENT));
        assert_int_equal(probe(place, NULL, "read", shared), refusal(ENOENT));
    }
}

static void visible_folders_are_read_only(NO_STATE)
{
    AUTO_SCRATCH char *folder = scratch_new();
    AUTO_FREE char *path = make_file(folder);
    struct sandbox_spec spec = {.visible = (const char *const[]){folder, NULL}};
    for (enum place place = 0; place < PLACE_COUNT; place++) {
        assert_int_equal(probe(place, &spec, "write", path), refusal(EROFS));
        assert_probe_prints(place, &spec, "read", path, "answer");
    }
}

// As where nvcc is /usr/bin/nvcc, so that its toolkit's lib holds /usr/lib/warpjudge.
static void problems_stay_hidden_in_a_visible_folder(NO_STATE)
{
    AUTO_FREE char *shared = path_in_root("share/warpjudge");
    AUTO_FREE char *root =
        string_format("%.*s", (int)(strlen(shared) - strlen("/share/warpjudge")), shared);
    AUTO_FREE char *beside = path_in_root("tests");
    struct sandbox_spec spec = {.visible = (const char *const[]){root, NULL}};
    assert_int_equal(probe(IN_COMPILER, &spec, "read", beside), EISDIR);
    assert_int_equal(probe(IN_COMPILER, &spec, "read", shared), refusal(ENOENT));
}

static void only_the_compiler_has_a_folder_to_write_and_it_vanishes(NO_STATE)
{
    // Where the host's root is read-only, as under the systemd unit, Landlock is not even asked.
    struct statvfs root;
    assert_int_equal(statvfs("/", &root), 0);
    int at_root = root.f_flag & ST_RDONLY ? EROFS : refusal(EROFS);
    for (enum place place = 0; place < PLACE_COUNT; place++) {
        assert_int_equal(probe(place, NULL, "write", "/made"), at_root);
        assert_int_equal(probe(place, NULL, "write", "made"),
                         place == IN_COMPILER ? 0 : refusal(EROFS));
    }
    assert_int_equal(probe(IN_COMPILER, NULL, "read", "made"), ENOENT);
}

static void a_given_file_is_whole_and_read_only(NO_STATE)
{
    AUTO_CLOSE int fd = -1;
    struct error err;
    assert_ok(memfd_from("given", "contents", 8, &fd, &err), err);
    assert_int_equal(lseek(fd, 3, SEEK_SET), 3);
    struct sandbox_spec spec = {.files = &(struct sandbox_file){"deep/given", fd}, .file_count = 1};
    assert_probe_prints(IN_CALL, &spec, "read", "deep/given", "contents");
    assert_int_not_equal(probe(IN_CALL, &spec, "write", "deep/given"), 0);
    assert_int_equal(lseek(fd, 0, SEEK_CUR), 3);
}

static int listen_at(void *address, socklen_t bytes)
{
    int fd = socket(((struct sockaddr *)address)->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_true(fd >= 0 && bind(fd, (struct sockaddr *)address, bytes) == 0 && listen(fd, 8) == 0 &&
                getsockname(fd, (struct sockaddr *)address, &bytes) == 0);
    return fd;
}

static void assert_unreachable(int listener, const char *action, const char *argument)
{
    for (enum place place = 0; place < PLACE_COUNT; place++) {
        assert_int_not_equal(probe(place, NULL, action, argument), 0);
    }
    assert_true(!among_namespaces() || probe(IN_TOOL, NULL, action, argument) != 0);
    assert_int_equal(poll(&(struct pollfd){listener, POLLIN, 0}, 1, 0), 0);
}

static void listeners_cannot_be_reached(NO_STATE)
{
    struct sockaddr_in inet = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    AUTO_CLOSE int tcp = listen_at(&inet, sizeof inet);
    AUTO_FREE char *port = string_format("%d", ntohs(inet.sin_port));
    assert_unreachable(tcp, "tcp", port);

    AUTO_SCRATCH char *folder = scratch_new();
    struct sockaddr_un local = {.sun_family = AF_UNIX};
    snprintf(local.sun_path, sizeof local.sun_path, "%s/socket", folder);
    AUTO_CLOSE int named = listen_at(&local, sizeof local);
    assert_unreachable(named, "unix", local.sun_path);

    local.sun_path[0] = '\0';
    AUTO_CLOSE int abstract = listen_at(&local, sizeof local);
    local.sun_path[0] = '@';
    assert_unreachable(abstract, "unix", local.sun_path);

    local.sun_path[0] = '\0';
    AUTO_CLOSE int datagrams = assert_fd(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
    assert_int_equal(bind(datagrams, (struct sockaddr *)&local, sizeof local), 0);
    local.sun_path[0] = '@';
    assert_unreachable(datagrams, "datagram", local.sun_path);
}

static void only_the_given_environment_arrives(NO_STATE)
{
    setenv("PROBE_SECRET", "1", true);
    struct sandbox_spec spec = {.environment = (const char *const[]){"GIVEN=a=b c", NULL}};
    assert_int_equal(probe(IN_RUNNER, &spec, "environment", "PROBE_SECRET"), ENOENT);
    assert_int_equal(probe(IN_RUNNER, &spec, "environment", "LD_LIBRARY_PATH"), ENOENT);
    assert_probe_prints(IN_RUNNER, &spec, "environment", "GIVEN", "a=b c");
}

static void only_the_given_descriptors_arrive(NO_STATE)
{
    int ends[2];
    assert_int_equal(pipe2(ends, O_NONBLOCK), 0);
    AUTO_CLOSE int reader = ends[0];
    AUTO_CLOSE int writer = ends[1];
    AUTO_CLOSE int inheritable = fcntl(writer, F_DUPFD, 40);
    assert_int_equal(inheritable, 40);
    struct sandbox_spec spec = {.fds = (const int[]){reader, writer}, .fd_count = 2};
    const char *refused[] = {"0", "3", "5", "6", "40"};
    for (size_t i = 0; i < ARRAY_COUNT(refused); i++) {
        assert_int_equal(probe(IN_RUNNER, &spec, "descriptor", refused[i]), EBADF);
    }
    assert_int_equal(probe(IN_CALL, &spec, "descriptor", "4"), 0);
    char written[8] = {0};
    assert_int_equal(read(reader, written, sizeof written), 1);
    assert_string_equal(written, "4");
}

static void given_memory_can_be_shared(NO_STATE)
{
    for (enum place place = IN_RUNNER; place < PLACE_COUNT; place++) {
        AUTO_CLOSE int fd = -1;
        struct error err;
        assert_ok(memfd_make("shared", 4096, &fd, &err), err);
        struct sandbox_spec spec = {.fds = &fd, .fd_count = 1};
        assert_int_equal(probe(place, &spec, "shared_write", "hello"), 0);
        char written[6];
        assert_int_equal(pread(fd, written, sizeof written, 0), sizeof written);
        assert_string_equal(written, "hello");
    }
}

static void each_place_may_start_only_what_it_needs(NO_STATE)
{
    AUTO_FREE char *new_user = string_format("%d", CLONE_NEWUSER);
    for (enum place place = 0; place < PLACE_COUNT; place++) {
        assert_int_equal(probe(place, NULL, "threads", "2"), 0);
        assert_int_equal(probe(place, NULL, "fork", "1"), place <= IN_RUNNER ? 0 : EPERM);
        assert_int_equal(probe(place, NULL, "exec", "0"), place == IN_COMPILER ? 0 : EPERM);
        assert_int_equal(probe(place, NULL, "unshare", new_user), EPERM);
        assert_probe_prints(place, NULL, "identity", "unprivileged", "unprivileged 1");
    }
}

static void a_tool_gains_a_folder_and_programs_but_no_shell_or_host_file(NO_STATE)
{
    if (!among_namespaces()) {
        AUTO_SANDBOX struct sandbox *box = NULL;
        struct sandbox_spec spec = {.policy = SANDBOX_TOOL, .helper = "test-probe"};
        struct error err;
        assert_false(sandbox_start(&spec, &box, &err));
        assert_int_equal(err.kind, ERROR_UNSUPPORTED);
        return;
    }
    AUTO_SCRATCH char *folder = scratch_new();
    AUTO_FREE char *path = make_file(folder);
    AUTO_FREE char *new_user = string_format("%d", CLONE_NEWUSER);
    assert_int_equal(probe(IN_TOOL, NULL, "write", "report"), 0);
    assert_int_equal(probe(IN_TOOL, NULL, "exec", "0"), 0);
    assert_int_equal(probe(IN_TOOL, NULL, "read", "/bin/sh"), ENOENT);
    assert_int_equal(probe(IN_TOOL, NULL, "read", path), ENOENT);
    assert_int_equal(probe(IN_TOOL, NULL, "unshare", new_user), EPERM);
    assert_probe_prints(IN_TOOL, NULL, "identity", "unprivileged", "unprivileged 1");
}

static void a_call_may_signal_only_itself(NO_STATE)
{
    assert_int_equal(probe(IN_CALL, NULL, "signal_parent", "9"), EPERM);
    assert_int_equal(probe(IN_CALL, NULL, "raise", "6"), 128 + SIGABRT);
}

int run_isolation_tests(void)
{
    const struct CMUnitTest isolation[] = {
        cmocka_unit_test(host_files_cannot_be_read_or_written),
        cmocka_unit_test(visible_folders_are_read_only),
        cmocka_unit_test(problems_stay_hidden_in_a_visible_folder),
        cmocka_unit_test(only_the_compiler_has_a_folder_to_write_and_it_vanishes),
        cmocka_unit_test(a_given_file_is_whole_and_read_only),
        cmocka_unit_test(listeners_cannot_be_reached),
        cmocka_unit_test(only_the_given_environment_arrives),
        cmocka_unit_test(only_the_given_descriptors_arrive),
        cmocka_unit_test(given_memory_can_be_shared),
        cmocka_unit_test(each_place_may_start_only_what_it_needs),
        cmocka_unit_test(a_tool_gains_a_folder_and_programs_but_no_shell_or_host_file),
        cmocka_unit_test(a_call_may_signal_only_itself),
    };
    return cmocka_run_group_tests(isolation, NULL, NULL);
}
