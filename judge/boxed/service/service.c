#include "judge/boxed/service/service.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "judge/wire/packet.h"
#include "judge/wire/runner.h"

static bool describe(struct session *session, struct control_exchange *exchange, struct error *err)
{
    exchange->reply.device = session->device->info;
    return device_finish(session->device, err);
}

static bool load_support(struct session *session, struct control_exchange *exchange,
                         struct error *err)
{
    AUTO_BUFFER struct buffer code = {0};
    return fd_read_all(exchange->request_fd, &code, err) &&
           DEVICE_CALL(session->device, module_load, code.data, code.bytes, &session->support, err);
}

static bool load(struct session *session, struct control_exchange *exchange, struct error *err)
{
    AUTO_BUFFER struct buffer code = {0};
    return fd_read_all(exchange->request_fd, &code, err) && session_load(session, &code, err);
}

static bool run_round(struct session *session, struct control_exchange *exchange, struct error *err)
{
    return session_run_round(session, &exchange->request.round, &exchange->reply.time_ns, err);
}

static control_handler *const shared[CONTROL_CALL_COUNT] = {
    [CONTROL_DESCRIBE] = describe,
    [CONTROL_LOAD_SUPPORT] = load_support,
    [CONTROL_LOAD] = load,
    [CONTROL_ROUND] = run_round,
};

bool service_find_kernel(struct session *session, const char *name, struct device_kernel *kernel,
                         struct error *err)
{
    return DEVICE_CALL(session->device, kernel_find, session->support, name, kernel) ||
           error_set(err, ERROR_SYSTEM, "the judge's device code lacks the kernel %s", name);
}

static bool start(const char *backend, struct session **session, struct error *err)
{
    if (dup2(BOX_FD_OUTPUT, STDOUT_FILENO) < 0) {
        return error_errno(err, "cannot redirect device printf");
    }
    struct device *device = NULL;
    return (strcmp(backend, "cuda") == 0 ? device_open_cuda : device_open_emulator)(&device, err) &&
           session_new(device, session, err);
}

int service_run(int argc, char **argv, control_handler *const own[CONTROL_CALL_COUNT])
{
    static struct session *session;
    struct error err;
    if (!start(argc > 1 ? argv[1] : "", &session, &err)) {
        fprintf(stderr, "%s\n", err.message);
        return 1;
    }
    struct control_exchange exchange;
    while (packet_receive(BOX_FD_CONTROL, &exchange.request, sizeof exchange.request,
                          &exchange.request_fd, &err)) {
        enum control_call call = exchange.request.call;
        BUG_UNLESS(call < CONTROL_CALL_COUNT && (own[call] || shared[call]));
        memset(&exchange.reply, 0, sizeof exchange.reply);
        exchange.reply_fd = -1;
        if (!(own[call] ? own[call] : shared[call])(session, &exchange, &err)) {
            exchange.reply.outcome = CONTROL_FAILED;
            snprintf(exchange.reply.message, sizeof exchange.reply.message, "%s", err.message);
        }
        bool sent = packet_send(BOX_FD_CONTROL, &exchange.reply, sizeof exchange.reply,
                                exchange.reply_fd, &err);
        fd_close(&exchange.request_fd);
        fd_close(&exchange.reply_fd);
        if (!sent) {
            return 1;
        }
    }
    return 0;
}
