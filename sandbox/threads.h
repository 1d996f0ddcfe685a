// The threads of a process and of all its descendants, as /proc shows them.
#pragma once

#include <sys/types.h>

#include "base/buffer.h"

struct thread {
    int process_fd; // names the process even after its id has passed to another
    const char *id;
};

typedef void thread_visitor(const struct thread *thread, void *context);

void threads_visit(pid_t ancestor, thread_visitor *visit, void *context);
// Reads one of the thread's files in /proc. Leaves `text` empty if the thread has gone.
void thread_read(const struct thread *thread, const char *name, struct buffer *text);
// Where the value of a field begins, in the text of a thread's `status`. Empty if it has none.
const char *thread_status_field(const struct buffer *status, const char *name);
