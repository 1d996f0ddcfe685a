#include "sandbox/warden.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/seccomp.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "sandbox/filter.h"
#include "sandbox/threads.h"

#define REFUSE SCMP_ACT_ERRNO(EPERM)
#define IGNORE SCMP_ACT_ERRNO(0)
#define ASK SCMP_ACT_NOTIFY

#define WHERE_NOT(index, value) .when = {index, SCMP_CMP_NE, value, 0}
#define WHERE_IOCTL_OF(type) WHERE_BITS(1, 0xff00, (type) << 8)
#define SOCKET_TYPE_BITS 0xf

// These only narrow what filter.c allows.
static const struct {
    uint32_t action;
    const char *calls;
    struct scmp_arg_cmp when;
} rules[] = {
    // One session and one process group, which tell who is in the box, and end it.
    {REFUSE, .calls = "setsid setpgid"},
    {ASK, .calls = "clone fork vfork"},

    // Other processes. A process id is a register, so it cannot change after the answer.
    {ASK, "kill tgkill pidfd_open sched_setaffinity sched_setscheduler sched_setparam move_pages",
     WHERE_NOT(0, 0)},
    {ASK, .calls = "getpriority setpriority"},
    {REFUSE, "fcntl", WHERE_INT(1, F_SETOWN)},
    {REFUSE, "fcntl", WHERE_INT(1, F_SETOWN_EX)},
    {REFUSE, .calls = "shmget shmat shmctl"},

    // Sockets. One for datagrams can send to any name without connecting.
    {SCMP_ACT_ERRNO(ENOENT), .calls = "connect"},
    {REFUSE, "socket socketpair", WHERE_BITS(1, SOCKET_TYPE_BITS, SOCK_DGRAM)},
    {REFUSE, "socket socketpair", WHERE_BITS(1, SOCKET_TYPE_BITS, SOCK_RAW)},
    {REFUSE, "ioctl", WHERE_IOCTL_OF(0x89)},

    // Files. Landlock guards no mode, time, lease or attribute. Linkers set modes, so that
    // succeeds, and does nothing.
    {IGNORE, .calls = "chmod fchmod fchmodat utimensat"},
    {REFUSE, "fcntl", WHERE_INT(1, F_SETLEASE)},
    {REFUSE, "ioctl", WHERE_IOCTL_OF('f')},
    {REFUSE, "ioctl", WHERE_IOCTL_OF('v')},
    {REFUSE, "ioctl", WHERE_IOCTL_OF('X')},
    {REFUSE, "ioctl", WHERE_IOCTL_OF(0x94)},
    // It lets any file be opened for neither reading nor writing; and before ABI 3, be truncated by
    // an open that does not write.
    {REFUSE, "open", WHERE_BITS(1, O_PATH, O_PATH)},
    {REFUSE, "openat", WHERE_BITS(2, O_PATH, O_PATH)},
    {REFUSE, "open", WHERE_BITS(1, O_ACCMODE, O_ACCMODE)},
    {REFUSE, "openat", WHERE_BITS(2, O_ACCMODE, O_ACCMODE)},
    {REFUSE, "open", WHERE_BITS(1, O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC)},
    {REFUSE, "openat", WHERE_BITS(2, O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC)},
};

bool warden_install(int *fd, struct error *err)
{
    AUTO_FILTER scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    if (!filter || seccomp_attr_set(filter, SCMP_FLTATR_ACT_BADARCH, REFUSE) != 0 ||
        seccomp_attr_set(filter, SCMP_FLTATR_API_SYSRAWRC, 1) != 0) {
        return error_set(err, ERROR_SYSTEM, "cannot make the warden's filter");
    }
    for (size_t i = 0; i < ARRAY_COUNT(rules); i++) {
        if (!filter_add(filter, rules[i].action, rules[i].calls, &rules[i].when, err)) {
            return false;
        }
    }
    errno = -seccomp_load(filter);
    if (errno) {
        return error_errno(err, "cannot install a seccomp filter with a listener");
    }
    *fd = seccomp_notify_fd(filter);
    return true;
}

static void count_thread(const struct thread *thread, void *count)
{
    (void)thread;
    ++*(int *)count;
}

// Threads end unseen, so they are counted again whenever the limit seems to be reached. One that is
// admitted but not yet made escapes the count, so a race can reach twice the limit, and no more.
static int admit_thread(struct warden *warden)
{
    if (warden->most_threads && warden->threads >= warden->most_threads) {
        int with_init = 0;
        threads_visit(getpid(), count_thread, &with_init);
        if (with_init < 2 || with_init > warden->most_threads) {
            return EAGAIN;
        }
        warden->threads = with_init - 1;
    }
    warden->threads++;
    return 0;
}

// To the box, no other process exists.
static int admit_target(const struct warden *warden, pid_t target)
{
    bool own = target == 0 || target == -warden->session ||
               (target > 0 && getsid(target) == warden->session);
    return own ? 0 : ESRCH;
}

// The errno with which the call fails, or 0.
static int decide(struct warden *warden, const struct seccomp_data *call)
{
    if (call->nr == SCMP_SYS(clone) || call->nr == SCMP_SYS(fork) || call->nr == SCMP_SYS(vfork)) {
        return admit_thread(warden);
    }
    if (call->nr == SCMP_SYS(getpriority) || call->nr == SCMP_SYS(setpriority)) {
        return call->args[0] == PRIO_PROCESS ? admit_target(warden, (pid_t)call->args[1]) : EPERM;
    }
    return admit_target(warden, (pid_t)call->args[0]);
}

void warden_answer(struct warden *warden)
{
    struct seccomp_notif question;
    memset(&question, 0, sizeof question);
    // Either request fails only where the caller has been interrupted or killed.
    if (ioctl(warden->fd, SECCOMP_IOCTL_NOTIF_RECV, &question) == 0) {
        int refusal = decide(warden, &question.data);
        struct seccomp_notif_resp answer = {
            .id = question.id,
            .error = -refusal,
            .flags = refusal ? 0 : SECCOMP_USER_NOTIF_FLAG_CONTINUE,
        };
        ioctl(warden->fd, SECCOMP_IOCTL_NOTIF_SEND, &answer);
    }
}
