// The actions of test-probe that aim at a process, a file or a segment which the test has made.
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/memory.h"
#include "tests/sandbox/probe.h"

static void note(const char *way, long result)
{
    if (result >= 0) {
        printf("%s ", way);
    }
}

int try_meddle(const char *pid)
{
    pid_t other = number(pid);
    note("kill", syscall(SYS_kill, other, 0));
    note("kill-group", syscall(SYS_kill, -other, 0));
    note("tgkill", syscall(SYS_tgkill, other, other, 0));
    note("pidfd", syscall(SYS_pidfd_open, other, 0));
    note("ptrace", ptrace(PTRACE_SEIZE, other, NULL, NULL));
    note("process_vm", process_vm_readv(other, NULL, 0, NULL, 0, 0));
    note("prlimit", prlimit(other, RLIMIT_CORE, &(struct rlimit){0}, NULL));
    note("priority", setpriority(PRIO_PROCESS, other, 19));
    note("group-priority", setpriority(PRIO_PGRP, other, 19));
    note("scheduler", sched_setscheduler(other, SCHED_IDLE, &(struct sched_param){0}));
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    note("affinity", sched_setaffinity(other, sizeof cores, &cores));

    int ends[2] = {STDOUT_FILENO};
    socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
    note("owner", fcntl(ends[0], F_SETOWN, other));
    note("thread-owner", fcntl(ends[0], F_SETOWN_EX, &(struct f_owner_ex){F_OWNER_PID, other}));
    note("socket-owner", ioctl(ends[0], FIOSETOWN, &other));

    const char *entries[] = {"", "cmdline", "environ", "mem", "fd/0"};
    for (size_t i = 0; i < ARRAY_COUNT(entries); i++) {
        AUTO_FREE char *path = string_format("/proc/%d/%s", other, entries[i]);
        note(path, open(path, O_RDONLY));
    }
    return 0;
}

int try_spoil(const char *path)
{
    // Whether these took effect, the test sees for itself.
    chmod(path, 0);
    int fd = open(path, O_RDONLY);
    if (fd >= 0) {
        fchmod(fd, 0);
    }
    utimensat(AT_FDCWD, path, NULL, 0);

    note("truncate", truncate(path, 0));
    note("open-to-truncate", open(path, O_RDONLY | O_TRUNC));
    if (open(path, O_RDONLY) < 0) {
        note("open-for-ioctl", open(path, O_ACCMODE));
    }
    note("link", link(path, "linked"));
    note("rename", rename(path, "renamed"));
    note("unlink", unlink(path));
    return 0;
}

int try_segment(const char *id)
{
    return outcome(shmat((int)number(id), NULL, 0) != (void *)-1);
}

int try_parent_pipe(const char *fd)
{
    AUTO_FREE char *path = string_format("/proc/%d/fd/%s", getppid(), fd);
    return outcome(open(path, O_WRONLY) >= 0);
}

static void *wait_for_ever(void *unused)
{
    pause();
    return unused;
}

// As the GPU driver treats its threads.
int try_name_thread(const char *name)
{
    pthread_t thread;
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    return pthread_create(&thread, NULL, wait_for_ever, NULL)
               ?: pthread_setname_np(thread, name)
                      ?: pthread_setaffinity_np(thread, sizeof cores, &cores);
}
