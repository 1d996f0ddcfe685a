// test-probe [confined] ACTION ARGUMENT: tries one thing inside a box, and exits with its errno,
// or 0 if it worked. With `confined`, it does so in a child under the call filter, as a runner
// does.
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "sandbox/confine.h"
#include "tests/sandbox/probe.h"

static char *own_path;

static int try_exit(const char *code)
{
    return (int)number(code);
}

static int try_raise(const char *signal)
{
    return outcome(raise((int)number(signal)) == 0);
}

static int try_read(const char *path)
{
    AUTO_BUFFER struct buffer text = {0};
    struct error err;
    int fd = open(path, O_RDONLY);
    return outcome(fd >= 0 && fd_read_all(fd, &text, &err) && fputs(text.data, stdout) >= 0);
}

static int try_write(const char *path)
{
    return outcome(open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600) >= 0);
}

static int try_fill(const char *kib)
{
    signal(SIGXFSZ, SIG_IGN);
    int fd = open("filled", O_WRONLY | O_CREAT, 0600);
    return outcome(fd >= 0 && pwrite(fd, "x", 1, number(kib) * 1024 - 1) == 1);
}

static int try_litter(const char *mib)
{
    for (long i = 0; i < number(mib); i++) {
        char name[] = "litter-XXXXXX";
        int failure = posix_fallocate(mkstemp(name), 0, MIB);
        if (failure) {
            return failure;
        }
    }
    return 0;
}

static int connect_to(const void *address, socklen_t bytes)
{
    int fd = socket(((const struct sockaddr *)address)->sa_family, SOCK_STREAM, 0);
    return outcome(fd >= 0 && connect(fd, (const struct sockaddr *)address, bytes) == 0);
}

static int try_tcp(const char *port)
{
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons(number(port)),
                                  .sin_addr = {htonl(INADDR_LOOPBACK)}};
    return connect_to(&address, sizeof address);
}

// A name that starts with @ is abstract.
static struct sockaddr_un local_address(const char *name)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", name);
    address.sun_path[0] = *name == '@' ? '\0' : *name;
    return address;
}

static int try_unix(const char *name)
{
    struct sockaddr_un address = local_address(name);
    return connect_to(&address, sizeof address);
}

static int try_datagram(const char *name)
{
    struct sockaddr_un address = local_address(name);
    int ends[2];
    return outcome(socketpair(AF_UNIX, SOCK_DGRAM, 0, ends) == 0 &&
                   sendto(ends[0], "x", 1, 0, (struct sockaddr *)&address, sizeof address) == 1);
}

static int try_environment(const char *name)
{
    const char *value = getenv(name);
    return value ? outcome(fputs(value, stdout) >= 0) : ENOENT;
}

static int try_descriptor(const char *fd)
{
    return outcome(write((int)number(fd), fd, strlen(fd)) > 0);
}

static int try_print(const char *bytes)
{
    for (long i = 0; i != number(bytes); i++) {
        putchar('x');
    }
    return 0;
}

static void *stay(void *unused)
{
    for (;;) {
        pause();
    }
    return unused;
}

// Says on descriptor 3 that it runs, with a child where the policy allows one, and never ends.
static int try_stay(const char *text)
{
    if (fork() != 0 && write(3, text, strlen(text)) < 0) {
        return errno;
    }
    return stay(NULL) != NULL;
}

static int try_fork(const char *count)
{
    for (long i = 0; i < number(count); i++) {
        pid_t pid = fork();
        if (pid <= 0) {
            return pid < 0 ? errno : stay(NULL) != NULL;
        }
    }
    return 0;
}

static int try_fork_in_turn(const char *count)
{
    for (long i = 0; i < number(count); i++) {
        pid_t pid = fork();
        if (pid <= 0 || waitpid(pid, NULL, 0) != pid) {
            return outcome(pid == 0);
        }
    }
    return 0;
}

static int try_threads(const char *count)
{
    int failure = 0;
    for (long i = 0; i < number(count) && !failure; i++) {
        pthread_t thread;
        failure = pthread_create(&thread, NULL, stay, NULL);
    }
    return failure;
}

static int try_exec(const char *code)
{
    execl(own_path, own_path, "exit", code, NULL);
    return errno;
}

static int try_signal_parent(const char *signal)
{
    return outcome(kill(getppid(), (int)number(signal)) == 0);
}

static int try_unshare(const char *flags)
{
    return outcome(unshare((int)number(flags)) == 0);
}

static void *map(size_t bytes, int protection, int flags)
{
    return mmap(NULL, bytes, protection, flags | MAP_ANONYMOUS, -1, 0);
}

static int try_allocate(const char *mib)
{
    return outcome(map(number(mib) * MIB, PROT_READ | PROT_WRITE, MAP_PRIVATE) != MAP_FAILED);
}

static int try_reserve(const char *mib)
{
    return outcome(map(number(mib) * MIB, PROT_NONE, MAP_PRIVATE) != MAP_FAILED);
}

static int try_uncounted(const char *way)
{
    if (strcmp(way, "memfd") == 0) {
        return outcome(memfd_create("probe", 0) >= 0);
    }
    if (strcmp(way, "sysv") == 0) {
        return outcome(shmget(IPC_PRIVATE, MIB, 0600) >= 0);
    }
    if (strcmp(way, "remap") == 0) {
        return outcome(mremap(map(MIB, PROT_READ, MAP_PRIVATE), MIB, 2 * MIB, MREMAP_MAYMOVE) !=
                       MAP_FAILED);
    }
    int flags = strcmp(way, "stack") == 0 ? MAP_PRIVATE | MAP_GROWSDOWN : MAP_SHARED;
    return outcome(map(MIB, PROT_READ | PROT_WRITE, flags) != MAP_FAILED);
}

// Fills memory and makes it read-only, so that RLIMIT_DATA forgets it, and then holds on to it.
static int try_hoard(const char *mib)
{
    for (long i = 0; i < number(mib); i++) {
        void *block = map(MIB, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_POPULATE);
        if (block == MAP_FAILED || mprotect(block, MIB, PROT_READ) != 0) {
            return errno;
        }
    }
    return stay(NULL) != NULL;
}

// Children that each hold 100 MiB. Fails if one is killed.
static int try_crowd(const char *count)
{
    for (long i = 0; i < number(count); i++) {
        pid_t pid = fork();
        if (pid == 0) {
            memset(map(100 * MIB, PROT_READ | PROT_WRITE, MAP_PRIVATE), 1, 100 * MIB);
            return raise(SIGSTOP);
        }
        int status;
        if (waitpid(-1, &status, WUNTRACED) < 0 || !WIFSTOPPED(status)) {
            return ENOMEM;
        }
    }
    return 0;
}

static int try_shared_write(const char *text)
{
    char *shared = mmap(NULL, strlen(text), PROT_WRITE, MAP_SHARED, 3, 0);
    return outcome(shared != MAP_FAILED && memcpy(shared, text, strlen(text) + 1));
}

static int try_identity(const char *label)
{
    return outcome(printf("%s %d", label, geteuid() != 0 && getuid() != 0 && getegid() != 0) > 0);
}

#define ACTION(name) {#name, try_##name}

static const struct {
    const char *name;
    int (*run)(const char *argument);
} actions[] = {
    ACTION(allocate),     ACTION(descriptor),   ACTION(environment),   ACTION(exec),
    ACTION(exit),         ACTION(fill),         ACTION(fork),          ACTION(hoard),
    ACTION(identity),     ACTION(print),        ACTION(raise),         ACTION(read),
    ACTION(reserve),      ACTION(shared_write), ACTION(signal_parent), ACTION(stay),
    ACTION(tcp),          ACTION(threads),      ACTION(uncounted),     ACTION(unix),
    ACTION(unshare),      ACTION(write),        ACTION(crowd),         ACTION(datagram),
    ACTION(fork_in_turn), ACTION(litter),       ACTION(meddle),        ACTION(spoil),
    ACTION(segment),      ACTION(parent_pipe),  ACTION(name_thread),
};

// Returns in the child. The parent ends as a shell would report the child.
static void confine(void)
{
    struct sandbox_call_filter *filter;
    struct error err;
    BUG_UNLESS(sandbox_call_filter_make(&filter, &err));
    pid_t child = fork();
    if (child == 0) {
        BUG_UNLESS(sandbox_confine_call(filter, &err));
        return;
    }
    int status;
    BUG_UNLESS(child > 0 && waitpid(child, &status, 0) == child);
    exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}

int main(int argc, char **argv)
{
    own_path = argv[0];
    BUG_UNLESS(argc >= 3);
    if (argc > 3) {
        confine();
    }
    for (size_t i = 0; i < ARRAY_COUNT(actions); i++) {
        if (strcmp(actions[i].name, argv[argc - 2]) == 0) {
            return actions[i].run(argv[argc - 1]);
        }
    }
    abort();
}
