#include "sandbox/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "sandbox/bubblewrap.h"
#include "sandbox/tree.h"

// Root's boxes each get a user id of their own, from a range that distributions leave unused, so
// that they share no limit. The first process's id makes it unique while the box lives.
#define FIRST_BOX_UID 0x70000000U
#define NOBODY 65534

// The machine's root is exempt from RLIMIT_NPROC even inside a user namespace, so its boxes must
// change user. The root of a rootless container is an ordinary user, and has no ids to spare.
static bool is_machine_root(void)
{
    AUTO_BUFFER struct buffer map = {0};
    struct error ignored;
    return geteuid() == 0 && (!file_read("/proc/self/uid_map", &map, &ignored) ||
                              strstr(buffer_text(&map), "4294967295"));
}

static char *path_of_program(const struct sandbox_spec *spec)
{
    return spec->helper ? path_of_helper(spec->helper) : string_copy(spec->program);
}

static void list_environment(const struct sandbox_spec *spec, const struct launch *launch,
                             struct words *environment)
{
#ifdef SANDBOX_SANITIZED
    // LeakSanitizer needs ptrace, which no box allows; the GPU driver needs the shadow gap.
    words_add(environment, "ASAN_OPTIONS=detect_leaks=0:protect_shadow_gap=0");
#endif
    // Without /proc, the loader needs this to find $ORIGIN.
    AUTO_FREE char *program = path_of_program(spec);
    words_printf(environment, "LD_ORIGIN_PATH=%s", dirname(program));
    words_printf(environment, "TMPDIR=%s", launch->folder ?: "/tmp");
    words_add_list(environment, spec->environment);
}

static void make_command(const struct sandbox_spec *spec, const struct launch *launch,
                         const struct box_orders *orders, struct launch_command *command)
{
    AUTO_WORDS struct words grants = {0};
    tree_list_grants(spec, &grants);
    AUTO_FREE char *init = path_of_helper(BOX_INIT_HELPER);
    if (launch->back_end == SANDBOX_NAMESPACES) {
        AUTO_WORDS struct words environment = {0};
        list_environment(spec, launch, &environment);
        bubblewrap_start_command(orders, is_machine_root(), &grants, &environment, command);
        words_add(&command->words, init);
    } else {
        list_environment(spec, launch, &command->environment);
        words_add(&command->words, init);
        words_add_list(&command->words, (const char *const *)grants.items);
    }
    AUTO_FREE char *program = path_of_program(spec);
    words_add(&command->words, "--", program);
    words_add_list(&command->words, spec->arguments);
}

static void command_free(struct launch_command *command)
{
    words_free(&command->words);
    words_free(&command->environment);
}

// The descriptors that the box starts with: `fds[n]` becomes its number n. Each is a copy above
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

// Opened anew, so that the box reads from the start and the caller's position stays.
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
    return !failure || error_errno(err, "cannot start %s", *command);
}

static bool hand_over_all(struct handover *handover, const struct sandbox_spec *spec,
                          const struct launch *launch, struct error *err)
{
    bool ready = hand_over(handover, launch->control_fd, err) &&
                 hand_over(handover, launch->output_fd, err) &&
                 hand_over(handover, launch->output_fd, err);
    for (size_t i = 0; ready && i < spec->fd_count; i++) {
        ready = hand_over(handover, spec->fds[i], err);
    }
    for (size_t i = 0; ready && i < spec->file_count; i++) {
        ready = hand_over_file(handover, &spec->files[i], err);
    }
    return ready && (launch->cgroup_fd < 0 || hand_over(handover, launch->cgroup_fd, err));
}

static void choose_user(struct box_orders *orders, pid_t pid)
{
    if (is_machine_root()) {
        orders->uid = orders->gid = FIRST_BOX_UID + pid;
    } else if (geteuid() == 0 && orders->back_end == SANDBOX_LANDLOCK) {
        orders->uid = orders->gid = NOBODY;
    }
    struct stat device;
    if (orders->uid && orders->gpu && stat("/dev/nvidiactl", &device) == 0 &&
        !(device.st_mode & S_IWOTH)) {
        orders->gid = device.st_gid;
    }
}

bool launch_box(const struct sandbox_spec *spec, const struct launch *launch, pid_t *pid,
                struct box_orders *orders, struct error *err)
{
    memset(orders, 0, sizeof *orders);
    orders->back_end = launch->back_end;
    orders->policy = spec->policy;
    orders->gpu = spec->gpu;
    orders->limits = spec->limits;
    orders->first_file_fd = BOX_FIRST_PASSED_FD + (int)spec->fd_count;
    int last_fd = orders->first_file_fd + (int)spec->file_count;
    orders->cgroup_fd = launch->cgroup_fd < 0 ? -1 : last_fd;
    snprintf(orders->folder, sizeof orders->folder, "%s", launch->folder ?: "");

    CLEANUP(handover_free)
    struct handover handover = {.fds = memory_new(last_fd + 1, sizeof(int)), .total = last_fd + 1};
    CLEANUP(command_free) struct launch_command command = {0};
    make_command(spec, launch, orders, &command);
    if (!hand_over_all(&handover, spec, launch, err) ||
        !spawn(command.words.items, command.environment.items, &handover, pid, err)) {
        return false;
    }
    choose_user(orders, *pid);
    return true;
}
