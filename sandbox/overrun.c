#include "sandbox/overrun.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sandbox/threads.h"

// Stacks and relocated constants, which the limit rightly leaves out.
#define ALLOWANCE_BYTES (96 * MIB)

struct search {
    size_t most_bytes;
    bool killed;
};

static size_t field_bytes(const struct buffer *status, const char *field)
{
    return strtoull(thread_status_field(status, field), NULL, 10) * KIB;
}

// Asks each thread, since a main thread that has exited alone shows no memory.
static void check_thread(const struct thread *thread, void *context)
{
    struct search *search = context;
    AUTO_BUFFER struct buffer status = {0};
    thread_read(thread, "status", &status);
    size_t held_bytes = field_bytes(&status, "RssAnon") + field_bytes(&status, "VmSwap") +
                        field_bytes(&status, "VmPTE");
    if (held_bytes > search->most_bytes) {
        search->killed = true;
        syscall(SYS_pidfd_send_signal, thread->process_fd, SIGKILL, NULL, 0);
    }
}

bool overrun_kill(pid_t ancestor, size_t memory_bytes)
{
    struct search search = {memory_bytes + ALLOWANCE_BYTES, false};
    threads_visit(ancestor, check_thread, &search);
    return search.killed;
}
