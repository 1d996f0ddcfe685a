#include "judge/slots/service.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/address_space.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/words.h"
#include "judge/languages/triton/box.h"
#include "judge/wire/packet.h"

// Only our own code runs while a plain request is open, so this catches a hung driver.
#define REQUEST_LIMIT_MS 120000
#define LAST_WORDS_MS 2000
#define BOX_OUTPUT_BYTES (1 * MIB)
#define BOX_PROCESSES 512
#define RUNNER_PROCESSES 64
#define SHARED_FDS 4

// The driver and AddressSanitizer each map far more than they use, so only the plain emulator can
// be given a limit. On a GPU, the executor's own heaps are bounded instead.
#ifdef __SANITIZE_ADDRESS__
#define EMULATOR_MEMORY_BYTES 0
#else
#define EMULATOR_MEMORY_BYTES (8 * GIB)
#endif

static bool start_box(struct service *service, struct sandbox_spec spec, int *socket,
                      struct sandbox **box, struct error *err)
{
    AUTO_CLOSE int theirs = -1;
    if (!packet_pair(socket, &theirs, err)) {
        return false;
    }
    int fds[SHARED_FDS + SERVICE_MAX_MORE_FDS] = {theirs, service->mailbox_fd,
                                                  service->host_shared_fd, service->output_fds[1]};
    for (size_t i = 0; i < spec.fd_count; i++) {
        fds[SHARED_FDS + i] = spec.fds[i];
    }
    spec.fds = fds;
    spec.fd_count += SHARED_FDS;
    spec.limits.output_bytes = BOX_OUTPUT_BYTES;
    return sandbox_start(&spec, box, err);
}

static void pass_on(const char *name, struct words *environment)
{
    const char *value = getenv(name);
    if (value) {
        words_printf(environment, "%s=%s", name, value);
    }
}

// Adds what a service needs to `spec`.
static bool start_service(struct service *service, const char *driver_folder, const char *toolkit,
                          struct sandbox_spec spec, struct error *err)
{
    AUTO_WORDS struct words arguments = {0};
    AUTO_WORDS struct words environment = {0};
    AUTO_WORDS struct words visible = {0};
    words_add_list(&arguments, spec.arguments);
    words_add(&arguments, driver_folder ? "cuda" : "emulator");
    words_add_list(&visible, spec.visible);
    words_add(&visible, driver_folder, toolkit);
    words_add_list(&environment, spec.environment);
    if (driver_folder) {
        AUTO_FREE char *libraries = toolkit ? string_format("LD_LIBRARY_PATH=%s:%s/lib64:%s/lib",
                                                            driver_folder, toolkit, toolkit)
                                            : string_format("LD_LIBRARY_PATH=%s", driver_folder);
        words_add(&environment, libraries, "CUDA_CACHE_DISABLE=1");
        pass_on("CUDA_VISIBLE_DEVICES", &environment);
        pass_on("CUDA_DEVICE_ORDER", &environment);
        if (service->queues == ONE_QUEUE) {
            words_add(&environment, "CUDA_DEVICE_MAX_CONNECTIONS=1");
        }
    }
    spec.arguments = (const char *const *)arguments.items;
    spec.environment = (const char *const *)environment.items;
    spec.visible = (const char *const *)visible.items;
    spec.gpu = driver_folder != NULL;
    spec.limits.processes = BOX_PROCESSES;
    spec.limits.memory_bytes = driver_folder ? 0 : EMULATOR_MEMORY_BYTES;
    return start_box(service, spec, &service->socket, &service->box, err);
}

static bool start(struct service *service, const char *helper, const char *driver_folder,
                  enum queues queues, const char *toolkit, const struct sandbox_spec *outer,
                  struct error *err)
{
    *service = (struct service){helper, NULL, NULL, -1, -1, -1, -1, {-1, -1}, NULL, NULL, queues};
    if (pipe2(service->output_fds, O_CLOEXEC) != 0 ||
        fcntl(service->output_fds[0], F_SETFL, O_NONBLOCK) != 0) {
        return error_errno(err, "cannot make a pipe");
    }
    struct sandbox_spec alone = {.policy = SANDBOX_EXECUTOR, .helper = helper};
    return memfd_make("mailbox", sizeof(struct mailbox), &service->mailbox_fd, err) &&
           memfd_make("managed", HOST_SHARED_BYTES, &service->host_shared_fd, err) &&
           start_service(service, driver_folder, toolkit, outer ? *outer : alone, err);
}

bool service_start(struct service *service, const char *helper, const char *driver_folder,
                   enum queues queues, struct error *err)
{
    return start(service, helper, driver_folder, driver_folder ? queues : MANY_QUEUES, NULL, NULL,
                 err);
}

bool service_start_with_libraries(struct service *service, const char *driver_folder,
                                  const char *toolkit, struct error *err)
{
    return start(service, "executor", driver_folder, MANY_QUEUES, toolkit, NULL, err);
}

bool service_start_within(struct service *service, const char *driver_folder,
                          const struct sandbox_spec *outer, struct error *err)
{
    BUG_UNLESS(outer->fd_count <= SERVICE_MAX_MORE_FDS);
    return start(service, "executor", driver_folder, MANY_QUEUES, NULL, outer, err);
}

static void stop_runner(struct service *service)
{
    service->cpus = NULL;
    sandbox_free(&service->runner);
    fd_close(&service->runner_socket);
    triton_program_free(&service->program);
}

void service_stop(struct service *service)
{
    if (service->helper) {
        stop_runner(service);
        sandbox_free(&service->box);
        fd_close(&service->socket);
        fd_close(&service->mailbox_fd);
        fd_close(&service->host_shared_fd);
        fd_close(&service->output_fds[0]);
        fd_close(&service->output_fds[1]);
        service->helper = NULL;
    }
}

void service_move(struct service *service, const cpu_set_t *cpus)
{
    if (service->cpus != cpus) {
        service->cpus = cpus;
        sandbox_move(service->box, cpus);
        sandbox_move(service->runner, cpus);
    }
}

bool service_has_died(struct service *service)
{
    return (service->box && sandbox_service(service->box).ending != SANDBOX_RUNNING) ||
           (service->runner && sandbox_service(service->runner).ending != SANDBOX_RUNNING);
}

static const struct sandbox_limits runner_limits = {
    .memory_bytes = RUNNER_MEMORY_BYTES,
    .address_space_bytes = DEVICE_BYTES + HOST_SHARED_BYTES + 2 * RUNNER_MEMORY_BYTES,
    .processes = RUNNER_PROCESSES};

bool service_start_runner(struct service *service, const struct buffer *library,
                          const char *const *arguments, struct error *err)
{
    stop_runner(service);
    AUTO_CLOSE int library_fd = -1;
    if (!memfd_from("library", library->data, library->bytes, &library_fd, err)) {
        return false;
    }
    struct sandbox_spec spec = {
        .policy = SANDBOX_RUNNER,
        .helper = "runner",
        .arguments = arguments,
        // An arena for each thread would use up the address space that the limit leaves.
        .environment = (const char *[]){"MALLOC_ARENA_MAX=2", NULL},
        .files = &(struct sandbox_file){RUNNER_LIBRARY_PATH, library_fd},
        .file_count = 1,
        .limits = runner_limits,
    };
    return start_box(service, spec, &service->runner_socket, &service->runner, err);
}

bool service_start_python(struct service *service, struct triton_program *program,
                          const cJSON *orders, struct error *err)
{
    stop_runner(service);
    service->program = program;
    AUTO_PYTHON_BOX struct python_box box = {0};
    if (!python_box_make("runner", orders, program->source, program->source_bytes, &box, err)) {
        return false;
    }
    box.spec.limits = runner_limits;
    return start_box(service, box.spec, &service->runner_socket, &service->runner, err);
}

bool service_check_signal(const struct sandbox *box, const char *name, int signal_number,
                          struct error *err)
{
    bool outside =
        signal_number == SIGTERM || (signal_number == SIGKILL && !sandbox_killed_for_memory(box));
    return !outside || error_set(err, ERROR_CONFLICT, "the %s was killed from outside (%s)", name,
                                 strsignal(signal_number));
}

bool service_await_end(struct sandbox *box, int64_t limit_ms, struct error *err)
{
    AUTO_STOPWATCH struct stopwatch stopwatch =
        stopwatch_start(sandbox_processes(box), (struct process_tree){0});
    for (bool in_time = true; in_time && sandbox_service(box).ending == SANDBOX_RUNNING;) {
        if (!stopwatch_await(&stopwatch, sandbox_fd(box), limit_ms, &in_time, err)) {
            return false;
        }
    }
    return true;
}

bool service_explain_loss(struct sandbox *box, const char *name, struct error *err)
{
    if (!service_await_end(box, LAST_WORDS_MS, err)) {
        return false;
    }
    struct sandbox_state state = sandbox_service(box);
    AUTO_BUFFER struct buffer output = {0};
    sandbox_take_output(box, &output);
    int length = (int)output.bytes - (output.bytes && output.data[output.bytes - 1] == '\n');
    if (state.ending == SANDBOX_SIGNALLED) {
        return service_check_signal(box, name, state.code, err) &&
               error_set(err, ERROR_NOT_FOUND, "the %s was killed (%s). %.*s", name,
                         strsignal(state.code), length, buffer_text(&output));
    }
    return error_set(err, state.ending == SANDBOX_BROKEN ? ERROR_CONFLICT : ERROR_NOT_FOUND,
                     "the %s stopped: %.*s", name, length, buffer_text(&output));
}

bool service_receive(struct service *service, struct control_reply *reply, int *reply_fd,
                     struct error *err)
{
    if (!packet_receive(service->socket, reply, sizeof *reply, reply_fd, err)) {
        return service_explain_loss(service->box, service->helper, err);
    }
    reply->message[sizeof reply->message - 1] = '\0';
    if (reply->verdict != VERDICT_UNSUPPORTED && reply->verdict != VERDICT_MEMORY_LIMIT) {
        reply->verdict = VERDICT_RUNTIME_ERROR;
    }
    return reply->outcome != CONTROL_FAILED ||
           error_set(err, ERROR_SYSTEM, "the %s failed: %s", service->helper, reply->message);
}

bool service_ask(struct service *service, const struct control_request *request, int request_fd,
                 struct control_reply *reply, int *reply_fd, struct error *err)
{
    struct control_reply own;
    reply = reply ? reply : &own;
    reply->outcome = CONTROL_DONE;
    if (!packet_send(service->socket, request, sizeof *request, request_fd, err)) {
        return service_explain_loss(service->box, service->helper, err);
    }
    AUTO_STOPWATCH struct stopwatch stopwatch =
        stopwatch_start(sandbox_processes(service->box), (struct process_tree){0});
    for (;;) {
        bool answers = false;
        if (!stopwatch_await(&stopwatch, service->socket, REQUEST_LIMIT_MS, &answers, err)) {
            return false;
        }
        if (!answers) {
            return error_set(err, ERROR_SYSTEM, "the %s does not answer", service->helper);
        }
        // What follows a verdict must not overwrite it.
        struct control_reply *next = reply->outcome == CONTROL_VERDICT ? &own : reply;
        if (!service_receive(service, next, reply_fd, err)) {
            return false;
        }
        if (next->outcome == CONTROL_DONE) {
            return true;
        }
    }
}

bool service_ask_with(struct service *service, const struct control_request *request,
                      const void *data, size_t bytes, struct control_reply *reply,
                      struct error *err)
{
    AUTO_CLOSE int fd = -1;
    return memfd_from("request", data, bytes, &fd, err) &&
           service_ask(service, request, fd, reply, NULL, err);
}

bool service_fetch(struct service *service, enum control_call call, void *record, size_t bytes,
                   struct error *err)
{
    AUTO_CLOSE int fd = -1;
    return service_ask(service, &(struct control_request){.call = call}, -1, NULL, &fd, err) &&
           (pread(fd, record, bytes, 0) == (ssize_t)bytes ||
            error_set(err, ERROR_SYSTEM, "the %s's record cannot be read", service->helper));
}
