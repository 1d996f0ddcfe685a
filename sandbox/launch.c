#include "sandbox/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "sandbox/control.h"
#include "sandbox/tree.h"

// Root's boxes each get a user id of their own, from a range that distributions leave unused, so
// that they share no limit. bubblewrap's process id makes it unique for as long as the box lives.
#define FIRST_BOX_UID 0x70000000U
#define FIRST_PASSED_FD 3

// The machine's root is exempt from RLIMIT_NPROC even inside a user namespace, so its boxes must
// change user. The root of a rootless container is an ordinary user, and has no ids to spare.
static bool is_machine_root(void)
{
    AUTO_BUFFER struct buffer map = {0};
    struct error ignored;
    return geteuid() == 0 && (!file_read("/proc/self/uid_map", &map, &ignored) ||
                              strstr(buffer_text(&map), "4294967295"));
}

static void add_environment(struct words *command, const char *const *environment)
{
#ifdef SANDBOX_SANITIZED
    // LeakSanitizer needs ptrace, which no box allows; the GPU driver needs the shadow gap.
    words_add(command, "--setenv", "ASAN_OPTIONS", "detect_leaks=0:protect_shadow_gap=0");
#endif
    for (; environment && *environment; environment++) {
        const char *equals = strchr(*environment, '=');
        BUG_UNLESS(equals);
        words_add(command, "--setenv");
        words_printf(command, "%.*s", (int)(equals - *environment), *environment);
        words_add(command, equals + 1);
    }
}

// `environment` is for bubblewrap alone.
static void make_command(const struct sandbox_spec *spec, struct words *command,
                         struct words *environment)
{
    AUTO_FREE char *carried = path_of_helper("bwrap");
    bool is_carried = access(carried, X_OK) == 0;
    if (is_carried) {
        AUTO_FREE char *libraries = path_in_root("lib");
        words_printf(environment, "LD_LIBRARY_PATH=%s", libraries);
    }
    words_add(environment, "LC_ALL=C");
    words_add(command, is_carried ? carried : "bwrap", "--clearenv");
    words_add(command, "--die-with-parent", "--as-pid-1", "--unshare-pid", "--unshare-net",
              "--unshare-ipc", "--unshare-uts", "--unshare-cgroup-try", "--hostname", "box",
              "--cap-drop", "ALL");
    if (is_machine_root()) {
        words_add(command, "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--cap-add",
                  "CAP_KILL");
    } else {
        words_add(command, "--unshare-user", "--uid", "65534", "--gid", "65534");
    }
    tree_add_options(command, spec, FIRST_PASSED_FD + (int)spec->fd_count);
    add_environment(command, spec->environment);

    AUTO_FREE char *init = path_of_helper(BOX_INIT_HELPER);
    AUTO_FREE char *helper = path_of_helper(spec->helper);
    words_add(command, "--", init, helper);
    words_add_list(command, spec->arguments);
}

// The descriptors that bubblewrap starts with: `fds[n]` becomes its number n. Each is a copy above
// all those numbers, so that putting one in place cannot overwrite another.
struct handover {
    int *fds;
    int count;
    int total;
};

static void handover_free(struct handover *handover)
{
    for (int i = 0; i < handover->count; i++) {
        close(handover->fds[i]);
    }
    memory_free_at(&handover->fds);
}

static bool hand_over(struct handover *handover, int fd, struct error *err)
{
    int copy = fcntl(fd, F_DUPFD_CLOEXEC, handover->total);
    if (copy < 0) {
        return error_errno(err, "cannot pass descriptor %d to a box", fd);
    }
    handover->fds[handover->count++] = copy;
    return true;
}

// Opened anew, so that bubblewrap reads from the start and the caller's position stays.
static bool hand_over_file(struct handover *handover, const struct sandbox_file *file,
                           struct error *err)
{
    AUTO_FREE char *path = string_format("/proc/self/fd/%d", file->fd);
    AUTO_CLOSE int fd = open(path, O_RDONLY | O_CLOEXEC);
    return fd >= 0 ? hand_over(handover, fd, err)
                   : error_errno(err, "cannot read the contents of %s for a box", file->path);
}

static bool spawn(char **command, char **environment, const struct handover *handover, pid_t *pid,
                  struct error *err)
{
    posix_spawn_file_actions_t actions;
    BUG_UNLESS(posix_spawn_file_actions_init(&actions) == 0);
    for (int i = 0; i < handover->count; i++) {
        BUG_UNLESS(posix_spawn_file_actions_adddup2(&actions, handover->fds[i], i) == 0);
    }
    BUG_UNLESS(posix_spawn_file_actions_addclosefrom_np(&actions, handover->count) == 0);

    sigset_t all;
    sigset_t none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);

    int failure = posix_spawnp(pid, command[0], &actions, &attributes, command, environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    errno = failure;
    return !failure || error_errno(err, "cannot start %s (from the package bubblewrap)", *command);
}

bool launch_box(const struct sandbox_spec *spec, int control_fd, int output_fd, pid_t *pid,
                struct error *err)
{
    int total = FIRST_PASSED_FD + (int)(spec->fd_count + spec->file_count);
    CLEANUP(handover_free)
    struct handover handover = {.fds = memory_new(total, sizeof(int)), .total = total};
    bool ready = hand_over(&handover, control_fd, err) && hand_over(&handover, output_fd, err) &&
                 hand_over(&handover, output_fd, err);
    for (size_t i = 0; ready && i < spec->fd_count; i++) {
        ready = hand_over(&handover, spec->fds[i], err);
    }
    for (size_t i = 0; ready && i < spec->file_count; i++) {
        ready = hand_over_file(&handover, &spec->files[i], err);
    }
    AUTO_WORDS struct words command = {0};
    AUTO_WORDS struct words environment = {0};
    make_command(spec, &command, &environment);
    return ready && spawn(command.items, environment.items, &handover, pid, err);
}

void launch_send_orders(const struct sandbox_spec *spec, pid_t pid, int fd)
{
    struct box_orders orders;
    memset(&orders, 0, sizeof orders);
    orders.policy = spec->policy;
    orders.gpu = spec->gpu;
    orders.limits = spec->limits;
    if (is_machine_root()) {
        orders.uid = orders.gid = FIRST_BOX_UID + pid;
        struct stat device;
        if (spec->gpu && stat("/dev/nvidiactl", &device) == 0 && !(device.st_mode & S_IWOTH)) {
            orders.gid = device.st_gid;
        }
    }
    // If bubblewrap has failed already, the box reports that when it is serviced.
    send(fd, &orders, sizeof orders, MSG_NOSIGNAL);
}
