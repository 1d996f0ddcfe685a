#include "sandbox/overrun.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"

// Stacks and relocated constants, which the limit rightly leaves out.
#define ALLOWANCE_BYTES (96 * MIB)

// Leaves `text` empty if the process has gone.
static void read_entry(int process, const char *name, struct buffer *text)
{
    AUTO_CLOSE int fd = openat(process, name, O_RDONLY | O_CLOEXEC);
    struct error ignored;
    if (fd >= 0 && !fd_read_all(fd, text, &ignored)) {
        buffer_free(text);
    }
}

static size_t field_bytes(const struct buffer *status, const char *field)
{
    const char *line = strstr(buffer_text(status), field);
    return line ? strtoull(line + strlen(field), NULL, 10) * KIB : 0;
}

// Asks each thread, since a main thread that has exited alone shows no memory and no children.
static void check_thread(int process, const char *thread, size_t most_bytes);

static void check_process(long pid, size_t most_bytes)
{
    AUTO_FREE char *path = string_format("/proc/%ld", pid);
    // The descriptor names this process even after its id has passed to another.
    AUTO_CLOSE int process = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    struct dirent **threads = NULL;
    int count = process < 0 ? 0 : scandirat(process, "task", &threads, NULL, NULL);
    for (int i = 0; i < count; i++) {
        if (threads[i]->d_name[0] != '.') {
            check_thread(process, threads[i]->d_name, most_bytes);
        }
        free(threads[i]);
    }
    free(threads);
}

static void check_thread(int process, const char *thread, size_t most_bytes)
{
    AUTO_FREE char *status_name = string_format("task/%s/status", thread);
    AUTO_BUFFER struct buffer status = {0};
    read_entry(process, status_name, &status);
    size_t held_bytes = field_bytes(&status, "\nRssAnon:") + field_bytes(&status, "\nVmSwap:") +
                        field_bytes(&status, "\nVmPTE:");
    if (held_bytes > most_bytes) {
        syscall(SYS_pidfd_send_signal, process, SIGKILL, NULL, 0);
    }
    AUTO_FREE char *children_name = string_format("task/%s/children", thread);
    AUTO_BUFFER struct buffer children = {0};
    read_entry(process, children_name, &children);
    char *rest = children.data;
    for (long child; rest && (child = strtol(rest, &rest, 10)) > 0;) {
        check_process(child, most_bytes);
    }
}

void overrun_kill(pid_t ancestor, size_t memory_bytes)
{
    check_process(ancestor, memory_bytes + ALLOWANCE_BYTES);
}
