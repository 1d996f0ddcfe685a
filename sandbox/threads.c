#include "sandbox/threads.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"

void thread_read(const struct thread *thread, const char *name, struct buffer *text)
{
    AUTO_FREE char *path = string_format("task/%s/%s", thread->id, name);
    AUTO_CLOSE int fd = openat(thread->process_fd, path, O_RDONLY | O_CLOEXEC);
    struct error ignored;
    if (fd >= 0 && !fd_read_all(fd, text, &ignored)) {
        buffer_free(text);
    }
}

const char *thread_status_field(const struct buffer *status, const char *name)
{
    AUTO_FREE char *label = string_format("\n%s:\t", name);
    const char *line = strstr(buffer_text(status), label);
    return line ? line + strlen(label) : "";
}

static void visit_with_children(const struct thread *thread, thread_visitor *visit, void *context)
{
    visit(thread, context);
    AUTO_BUFFER struct buffer children = {0};
    thread_read(thread, "children", &children);
    char *rest = children.data;
    for (long child; rest && (child = strtol(rest, &rest, 10)) > 0;) {
        threads_visit(child, visit, context);
    }
}

void threads_visit(pid_t ancestor, thread_visitor *visit, void *context)
{
    AUTO_FREE char *path = string_format("/proc/%d", ancestor);
    AUTO_CLOSE int process = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    struct dirent **threads = NULL;
    int count = process < 0 ? 0 : scandirat(process, "task", &threads, NULL, NULL);
    for (int i = 0; i < count; i++) {
        if (threads[i]->d_name[0] != '.') {
            visit_with_children(&(struct thread){process, threads[i]->d_name}, visit, context);
        }
        free(threads[i]);
    }
    free(threads);
}
