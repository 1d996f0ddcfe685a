// The main loop that executor and referee share: it opens the device and answers the judge.
#pragma once

#include "judge/boxed/service/session.h"

struct control_exchange {
    struct control_request request;
    int request_fd; // or -1; the service closes both
    struct control_reply reply;
    int reply_fd;
};

typedef bool control_handler(struct session *session, struct control_exchange *exchange,
                             struct error *err);

// `argv[1]` is the back end. `own` has a row for each call that only this program serves. Returns
// the exit status, once the judge has closed its socket.
int service_run(int argc, char **argv, control_handler *const own[CONTROL_CALL_COUNT]);

// One of the kernels in checker/kernels.cu.
MUST_USE bool service_find_kernel(struct session *session, const char *name,
                                  struct device_kernel *kernel, struct error *err);
