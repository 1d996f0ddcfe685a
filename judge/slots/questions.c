#include "judge/slots/questions.h"

#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "judge/languages/triton/orders.h"
#include "judge/slots/build.h"
#include "judge/wire/packet.h"
#include "judge/wire/pieces.h"

#define MOST_CONFIGS 100000
#define MOST_LINES 1000000
#define LATE_COMPILES_WORTH_A_NOTE 4

#define FEWER_VARIANTS                                                                             \
    "Triton compiles a kernel anew for each value of a tl.constexpr, so pass what changes from "   \
    "call to call as an ordinary argument."

struct asking {
    struct triton_program *program;
    const struct call *call;
    const cJSON *question;
    cJSON *answer;
    struct call_outcome *outcome;
};

static cJSON *describe_call(const struct asking *asking)
{
    const struct call *call = asking->call;
    return orders_for_call(asking->program->problem, call->instance, call->request.values,
                           call->tunes, asking->program->choices);
}

static void add_kernels(cJSON *object, const struct triton_program *program)
{
    json_merge(cJSON_AddObjectToObject(object, "kernels"), program->kernels);
}

static void hear_failure(const cJSON *failure, struct call_outcome *outcome)
{
    enum verdict verdict = VERDICT_RUNTIME_ERROR;
    int64_t line = 0;
    if (!verdict_parse(json_string_or(failure, "verdict", ""), &verdict) ||
        (verdict != VERDICT_COMPILE_ERROR && verdict != VERDICT_UNSUPPORTED &&
         verdict != VERDICT_MEMORY_LIMIT)) {
        verdict = VERDICT_RUNTIME_ERROR;
    }
    const char *message = json_string_or(failure, "message", "");
    if (verdict == VERDICT_MEMORY_LIMIT) {
        call_explain_memory_limit(outcome);
    }
    if (json_get_integer(failure, "line", 1, MOST_LINES, &line, &(struct error){0})) {
        outcome->line = (int)line;
        call_decide(outcome, verdict, "Line %d: %.600s", outcome->line, message);
    }
    call_decide(outcome, verdict, "%.600s", message);
}

static void explain_absence(const struct asking *asking, enum compile_outcome compiled)
{
    struct call_outcome *outcome = asking->outcome;
    if (compiled == COMPILE_CANCELLED) {
        call_decide(outcome, VERDICT_CANCELLED, "Cancelled.");
    } else if (compiled == COMPILE_TIME_LIMIT || compiled == COMPILE_MEMORY_LIMIT) {
        call_decide(outcome, VERDICT_COMPILE_ERROR, "Compiling passed its limit of %s. %s",
                    compiled == COMPILE_TIME_LIMIT ? "time" : "memory", FEWER_VARIANTS);
    } else if (cJSON_GetArraySize(asking->program->kernels) >= SUBMISSION_MAX_MODULES) {
        call_decide(outcome, VERDICT_COMPILE_ERROR,
                    "Your code needs more than %d compiled kernels. %s", SUBMISSION_MAX_MODULES,
                    FEWER_VARIANTS);
    } else {
        call_decide(outcome, VERDICT_UNSUPPORTED,
                    "A kernel could not be compiled, because solve did not launch it when it was "
                    "called again with the same arguments. Its constants must not depend on the "
                    "clock, on chance, or on more than 32 KiB that were read from the device.");
    }
}

// The rehearsal missed this kernel. Another goes through this very call, with what it has read.
static bool compile_wanted(const struct asking *asking, const char *name, struct error *err)
{
    struct triton_program *program = asking->program;
    const struct judge *judge = program->judge;
    AUTO_JSON cJSON *job = orders_for_job(&judge->device, &judge->toolchain);
    cJSON *call = describe_call(asking);
    json_add_text(call, "label", "");
    cJSON_AddItemToObject(call, "reads",
                          cJSON_Duplicate(json_member(asking->question, "reads"), true));
    cJSON_AddItemToArray(cJSON_AddArrayToObject(job, "calls"), call);
    json_add_text(job, "wanted", name);
    add_kernels(job, program);
    AUTO_BUILD struct build build = {0};
    build_start_late(&build, judge, asking->call->observer, program, job);
    if (!build_wait(&build, err)) {
        return false;
    }
    asking->outcome->compiles++;
    program->late_compiles_ms += build.compilation.used_ms;
    if (++program->late_compiles == LATE_COMPILES_WORTH_A_NOTE) {
        notes_add(asking->call->notes, "Judging waited for the compiler again and again, though no "
                                       "time includes that. " FEWER_VARIANTS);
    }
    if (build.compilation.outcome == COMPILE_DONE) {
        triton_program_add(program, &build.compilation);
    }
    if (!json_member(program->kernels, name)) {
        explain_absence(asking, build.compilation.outcome);
    }
    return true;
}

static void refuse_nonsense(struct call_outcome *outcome)
{
    call_decide(outcome, VERDICT_RUNTIME_ERROR,
                "Your host code sent the judge a message that makes no sense.");
}

static bool consider(const struct asking *asking, struct error *err)
{
    struct triton_program *program = asking->program;
    const cJSON *question = asking->question;
    const char *wanted = json_string_or(question, "wanted", NULL);
    int64_t choice = 0;
    if (json_member(question, "begin")) {
        AUTO_JSON cJSON *call = describe_call(asking);
        json_merge(asking->answer, call);
        add_kernels(asking->answer, program);
    } else if (wanted) {
        if (!json_member(program->kernels, wanted) && !compile_wanted(asking, wanted, err)) {
            return false;
        }
        add_kernels(asking->answer, program);
    } else if (json_member(question, "untuned")) {
        program->autotunes = true;
        if (asking->call->emulated) {
            notes_add(asking->call->notes, "The emulator gives no times, so triton.autotune took "
                                           "the first config that fits, and tried no other.");
        }
    } else if (asking->call->tunes &&
               json_get_integer(question, "choice", 0, MOST_CONFIGS, &choice, &(struct error){0})) {
        triton_program_choose(program, json_string_or(question, "tuned", ""), (int)choice);
    } else if (json_member(question, "failure")) {
        hear_failure(json_member(question, "failure"), asking->outcome);
    } else {
        refuse_nonsense(asking->outcome);
    }
    return true;
}

static bool send_answer(struct service *service, const cJSON *answer, struct error *err)
{
    AUTO_FREE char *text = json_print(answer);
    BUG_UNLESS(strlen(text) < RELAY_PAYLOAD_BYTES);
    AUTO_BUFFER struct buffer pieces = {0};
    pieces_add(&pieces, text, strlen(text));
    buffer_append(&pieces, buffer_text(&service->program->modules),
                  service->program->modules.bytes);
    buffer_free(&service->program->modules);
    AUTO_CLOSE int fd = -1;
    struct control_request request = {.call = CONTROL_ANSWER};
    return memfd_from("answer", pieces.data, pieces.bytes, &fd, err) &&
           (packet_send(service->socket, &request, sizeof request, fd, err) ||
            service_explain_loss(service->box, service->helper, err));
}

bool questions_answer(struct service *service, const struct call *call, int fd,
                      struct call_outcome *outcome, struct error *err)
{
    // pread cannot block, whatever kind of descriptor the executor has sent.
    AUTO_FREE char *text = memory_new(RELAY_PAYLOAD_BYTES, 1);
    ssize_t bytes = pread(fd, text, RELAY_PAYLOAD_BYTES, 0);
    AUTO_JSON cJSON *question = NULL;
    if (!service->program || bytes <= 0 || !json_parse(text, bytes, &question, err)) {
        refuse_nonsense(outcome);
        return true;
    }
    AUTO_JSON cJSON *answer = cJSON_CreateObject();
    return consider(&(struct asking){service->program, call, question, answer, outcome}, err) &&
           (outcome->verdict != VERDICT_ACCEPTED || send_answer(service, answer, err));
}
