// The judge's end of an executor or a referee, which are the two *services* that hold a device.
// With it go a runner for the host code of one file, and the memory and pipe that the two
// share.
#pragma once

#include "judge/languages/cuda/compiler.h"
#include "judge/languages/triton/program.h"
#include "judge/wire/control.h"
#include "judge/wire/runner.h"
#include "sandbox/sandbox.h"

// A GPU context with one hardware queue takes half as long to make, but its streams cannot overlap.
enum queues {
    MANY_QUEUES,
    ONE_QUEUE,
};

struct service {
    const char *helper; // NULL where it is not started
    struct sandbox *box;
    struct sandbox *runner;
    int socket;
    int runner_socket;
    int mailbox_fd;
    int host_shared_fd;
    int output_fds[2];
    const cpu_set_t *cpus;          // where both boxes were last moved
    struct triton_program *program; // where the runner is Python's
    enum queues queues;
};

// `driver_folder` is NULL for the emulator. Returns while the service is still opening its device.
MUST_USE bool service_start(struct service *service, const char *helper, const char *driver_folder,
                            enum queues queues, struct error *err);
// An executor on a GPU that can also load the libraries of the toolkit in that folder.
MUST_USE bool service_start_with_libraries(struct service *service, const char *driver_folder,
                                           const char *toolkit, struct error *err);
#define SERVICE_MAX_MORE_FDS 2
// An executor on a GPU, which another program starts. The box is that of `outer`, with what an
// executor needs: its argument comes last, and its descriptors first.
MUST_USE bool service_start_within(struct service *service, const char *driver_folder,
                                   const struct sandbox_spec *outer, struct error *err);
// Returns once both boxes are gone. Harmless on a zeroed service.
void service_stop(struct service *service);

// Moves its boxes, unless they are there. `cpus` must outlive the service.
void service_move(struct service *service, const cpu_set_t *cpus);

// Whether it was started, and has since lost a box.
bool service_has_died(struct service *service);

// Sends a request, with a descriptor or -1, and waits. A verdict, which only a request
// to load something can give, is left in `reply`. `reply` and `reply_fd` may be NULL.
MUST_USE bool service_ask(struct service *service, const struct control_request *request,
                          int request_fd, struct control_reply *reply, int *reply_fd,
                          struct error *err);
// The same, with a descriptor that holds `data`.
MUST_USE bool service_ask_with(struct service *service, const struct control_request *request,
                               const void *data, size_t bytes, struct control_reply *reply,
                               struct error *err);
// Asks for a record that is too large for a reply. Its contents are still the box's word.
MUST_USE bool service_fetch(struct service *service, enum control_call call, void *record,
                            size_t bytes, struct error *err);
// Reads the next thing that the service says, and makes it safe to use. Blocks.
MUST_USE bool service_receive(struct service *service, struct control_reply *reply, int *reply_fd,
                              struct error *err);
// Fails with ERROR_CONFLICT where a process of the box died of this signal because an operator, or
// a host short of memory, killed it. That is nobody's verdict.
MUST_USE bool service_check_signal(const struct sandbox *box, const char *name, int signal_number,
                                   struct error *err);
// Services the box until it ends, or has taken `limit_ms` more of its own time.
MUST_USE bool service_await_end(struct sandbox *box, int64_t limit_ms, struct error *err);
// An error that says how the box ended and what it printed. Always false. It is ERROR_NOT_FOUND
// only if what ran in the box may have been the cause.
bool service_explain_loss(struct sandbox *box, const char *name, struct error *err);

// Starts a runner for the library, in place of the last. `arguments` are a whole program's.
MUST_USE bool service_start_runner(struct service *service, const struct buffer *library,
                                   const char *const *arguments, struct error *err);
// The same for Python, which is given `orders`. The service takes the program, even on failure.
MUST_USE bool service_start_python(struct service *service, struct triton_program *program,
                                   const cJSON *orders, struct error *err);
