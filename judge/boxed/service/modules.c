// A submission's modules. CUDA has one, which is loaded ahead. Triton has one for each variant of a
// kernel, and they come with the judge's answers to the runner's questions.
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "judge/boxed/service/calls.h"
#include "judge/wire/packet.h"
#include "judge/wire/runner.h"

static bool add_module(struct session *session, struct piece code, struct error *err)
{
    BUG_UNLESS(session->module_count < ARRAY_COUNT(session->modules));
    if (DEVICE_CALL(session->device, module_load, code.data, code.bytes,
                    &session->modules[session->module_count], err)) {
        session->module_count++;
        return true;
    }
    if (err->kind != ERROR_TOO_LARGE && err->kind != ERROR_UNSUPPORTED) {
        return false;
    }
    enum verdict verdict =
        err->kind == ERROR_TOO_LARGE ? VERDICT_MEMORY_LIMIT : VERDICT_UNSUPPORTED;
    session_tell(session, (struct session_news){CONTROL_VERDICT, verdict, 0},
                 "Your device code cannot be loaded: %s.", err->message);
    return true;
}

bool session_load(struct session *session, const struct buffer *code, struct error *err)
{
    kernels_forget(session);
    session->variable_count = 0;
    while (session->module_count) {
        DEVICE_CALL(session->device, module_free, session->modules[--session->module_count]);
    }
    session->round.failed = false;
    session->loaded_ahead = true;
    return add_module(session, (struct piece){code->data, code->bytes}, err);
}

void modules_reset(struct session *session)
{
    for (size_t i = 0; i < session->module_count; i++) {
        DEVICE_CALL(session->device, module_reset, session->modules[i]);
    }
}

bool modules_find_kernel(struct session *session, const char *name, struct device_kernel *kernel)
{
    for (size_t i = 0; i < session->module_count; i++) {
        if (DEVICE_CALL(session->device, kernel_find, session->modules[i], name, kernel)) {
            return true;
        }
    }
    return false;
}

bool modules_find_variable(struct session *session, const char *name, struct region *variable)
{
    return session->loaded_ahead && session->module_count &&
           DEVICE_CALL(session->device, variable_find, session->modules[0], name,
                       &variable->address, &variable->bytes);
}

static bool ask_judge(const char *question, struct buffer *answer, struct error *err)
{
    AUTO_CLOSE int question_fd = -1;
    AUTO_CLOSE int answer_fd = -1;
    struct control_reply event = {.outcome = CONTROL_QUESTION};
    struct control_request request;
    return memfd_from("question", question, strlen(question), &question_fd, err) &&
           packet_send(BOX_FD_CONTROL, &event, sizeof event, question_fd, err) &&
           packet_receive(BOX_FD_CONTROL, &request, sizeof request, &answer_fd, err) &&
           fd_read_all(answer_fd, answer, err);
}

static bool pass_question(struct session *session, struct error *err)
{
    AUTO_BUFFER struct buffer answer = {0};
    if (!ask_judge(session->payload, &answer, err)) {
        return false;
    }
    struct piece rest = {answer.data, answer.bytes};
    struct piece piece;
    BUG_UNLESS(pieces_take(&rest, &piece) && piece.bytes < RELAY_PAYLOAD_BYTES);
    *(char *)mempcpy(session->mailbox->payload, piece.data, piece.bytes) = '\0';
    while (pieces_take(&rest, &piece)) {
        if (!add_module(session, piece, err)) {
            return false;
        }
    }
    return true;
}

cudaError_t call_question(struct session *session, const struct relay_request *request,
                          struct relay_answer *answer)
{
    (void)request, (void)answer;
    if (session->loaded_ahead) {
        return session_lacks(session, "questions from a CUDA submission");
    }
    session->memory.for_torch = true;
    struct error err;
    if (!pass_question(session, &err)) {
        session_send_event(CONTROL_FAILED, "%s", err.message);
        return cudaErrorUnknown;
    }
    return cudaSuccess;
}
