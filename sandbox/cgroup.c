// A cgroup that hands limits down may hold no process itself, so ours becomes:
//
//   the delegated cgroup ──┬── warpjudge     the server, its judges, and each box's init
//                          └── box-PID-N     one box of the judge PID
#include "sandbox/cgroup.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"

#define MOUNT "/sys/fs/cgroup"
#define OWN_LEAF "/warpjudge"
#define BOX_PREFIX "/box-"
// For the kernel's own records, stacks, and pages of programs that must stay loaded.
#define ALLOWANCE_BYTES (256 * MIB)
#define EMPTY_MS 5000
#define MOVE_ATTEMPTS 10

// One for the process, as its cgroup is.
static struct {
    char *path; // NULL for none
    struct error why_not;
} delegated;

static int open_entry(const char *cgroup, const char *name, int flags)
{
    AUTO_FREE char *path = string_format("%s/%s", cgroup, name);
    return open(path, flags | O_CLOEXEC);
}

static bool set(const char *cgroup, const char *name, const char *value)
{
    AUTO_CLOSE int fd = open_entry(cgroup, name, O_WRONLY);
    return fd >= 0 && write(fd, value, strlen(value)) >= 0;
}

static bool set_number(const char *cgroup, const char *name, size_t number)
{
    AUTO_FREE char *value = string_format("%zu", number);
    return set(cgroup, name, value);
}

// systemd marks what it delegates. To be able to write proves nothing: root always can.
static bool find_delegated(char **path, struct error *err)
{
    AUTO_BUFFER struct buffer lines = {0};
    buffer_puts(&lines, "\n");
    if (!file_read("/proc/self/cgroup", &lines, err)) {
        return false;
    }
    const char *line = strstr(lines.data, "\n0::");
    if (!line || access(MOUNT "/cgroup.controllers", F_OK) != 0) {
        return error_set(err, ERROR_UNSUPPORTED, "this host does not use cgroup v2");
    }
    line += strlen("\n0::");
    *path = string_format(MOUNT "%.*s", (int)strcspn(line, "\n"), line);
    char *last = strrchr(*path, '/');
    if (strcmp(last, OWN_LEAF) == 0) {
        *last = '\0';
    }
    char mark = 0;
    return (getxattr(*path, "user.delegate", &mark, 1) == 1 && mark == '1') ||
           error_set(err, ERROR_UNSUPPORTED, "%s is not delegated, as systemd's Delegate=yes does",
                     *path);
}

static void move_processes(const char *from, const char *to)
{
    AUTO_CLOSE int fd = open_entry(from, "cgroup.procs", O_RDONLY);
    AUTO_BUFFER struct buffer pids = {0};
    struct error ignored;
    char *rest = fd >= 0 && fd_read_all(fd, &pids, &ignored) ? pids.data : NULL;
    for (long pid; rest && (pid = strtol(rest, &rest, 10)) > 0;) {
        set_number(to, "cgroup.procs", pid);
    }
}

static bool hand_limits_down(const char *path, struct error *err)
{
    AUTO_FREE char *leaf = string_format("%s" OWN_LEAF, path);
    bool has_leaf = mkdir(leaf, 0755) == 0 || errno == EEXIST;
    // A process may fork while the others move.
    for (int attempt = 0; has_leaf && attempt < MOVE_ATTEMPTS; attempt++) {
        move_processes(path, leaf);
        if (set(path, "cgroup.subtree_control", "+memory +pids")) {
            return true;
        }
    }
    return error_errno(err, "cannot use the memory and pids controllers in %s", path);
}

// Those of a judge that was killed.
static void remove_stale_boxes(const char *path)
{
    AUTO_FREE char *pattern = string_format("%s" BOX_PREFIX "*", path);
    glob_t found;
    size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    for (size_t i = 0; i < count; i++) {
        pid_t judge = strtol(found.gl_pathv[i] + strlen(pattern) - 1, NULL, 10);
        if (judge == getpid() || (kill(judge, 0) != 0 && errno == ESRCH)) {
            char *stale = string_copy(found.gl_pathv[i]);
            cgroup_remove(&stale);
        }
    }
    globfree(&found);
}

static void adopt(void)
{
    AUTO_FREE char *path = NULL;
    if (find_delegated(&path, &delegated.why_not) && hand_limits_down(path, &delegated.why_not)) {
        remove_stale_boxes(path);
        delegated.path = TAKE(path);
    }
}

bool sandbox_find_cgroup(const char **path, struct error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, adopt);
    *path = delegated.path;
    *err = delegated.why_not;
    return delegated.path != NULL;
}

static bool set_limits(const char *path, const struct sandbox_limits *limits)
{
    if (limits->processes && !set_number(path, "pids.max", limits->processes)) {
        return false;
    }
    // Twice one process's: the compiler's halves run side by side, and a runner has as much again
    // in managed memory. A kernel that does not count swap has no file for it.
    size_t most_bytes = 2 * limits->memory_bytes + limits->folder_bytes + ALLOWANCE_BYTES;
    return !limits->memory_bytes || (set_number(path, "memory.max", most_bytes) &&
                                     (set(path, "memory.swap.max", "0") || errno == ENOENT));
}

bool cgroup_make(const struct sandbox_limits *limits, char **path, int *procs_fd, struct error *err)
{
    static atomic_uint made;
    const char *parent;
    struct error why_not;
    if (!sandbox_find_cgroup(&parent, &why_not)) {
        return true;
    }
    *path = string_format("%s" BOX_PREFIX "%d-%u", parent, getpid(), made++);
    if (mkdir(*path, 0755) == 0 && set_limits(*path, limits)) {
        *procs_fd = open_entry(*path, "cgroup.procs", O_WRONLY);
    }
    return *procs_fd >= 0 || error_errno(err, "cannot make the cgroup %s", *path);
}

bool cgroup_ran_out_of_memory(const char *path)
{
    AUTO_FREE char *file = string_format("%s/memory.events", path);
    AUTO_BUFFER struct buffer events = {0};
    struct error ignored;
    return file_read(file, &events, &ignored) && !strstr(buffer_text(&events), "\noom 0\n");
}

void cgroup_remove(char **path)
{
    AUTO_FREE char *removed = TAKE(*path);
    if (!removed || rmdir(removed) == 0 || errno != EBUSY) {
        return;
    }
    AUTO_CLOSE int events = open_entry(removed, "cgroup.events", O_RDONLY);
    set(removed, "cgroup.kill", "1");
    // Each read arms the next notice.
    char text[256];
    while (pread(events, text, sizeof text, 0) > 0 && rmdir(removed) != 0 && errno == EBUSY &&
           poll(&(struct pollfd){events, POLLPRI, 0}, 1, EMPTY_MS) > 0) {
    }
}
