// The executor's handling of the relay's messages. An input is a round: a run of steps, each a
// request and the start of its payload. The linker puts the functions below in the place of the
// runner, the judge and the running of kernels.
#include <string.h>
#include <unistd.h>

#include "base/address_space.h"
#include "base/file.h"
#include "emulator/emulator.h"
#include "judge/boxed/service/session.h"
#include "judge/wire/runner.h"
#include "tests/fuzz/fuzz.h"

#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#pragma GCC diagnostic ignored "-Wunused-parameter"

// Filling a larger block that the pool grants only takes time.
#define LARGEST_BLOCK_BYTES (64 * KIB)

// Few requests mean anything without an address or a handle, so a step may add one of the answers
// so far to a member: 0 is none, and 1 the first.
struct step {
    uint8_t to_answer;
    uint8_t from_answer;
    uint8_t stream_answer;
    struct relay_request request;
    char payload[48];
};

static const char module[] = ".version 8.0\n.target sm_90\n.address_size 64\n"
                             ".global .align 4 .b8 word[64];\n"
                             ".global .align 8 .u64 word" MANAGED_POINTER_SUFFIX ";\n"
                             ".visible .entry kernel(.param .u64 unused) { ret; }\n";

static struct session *session;
static const uint8_t *steps;
static size_t steps_left;
static uint64_t answers[UINT8_MAX + 1];
static uint8_t answer_count;
static bool answered;

static void post_next(struct mailbox *mailbox)
{
    struct step step = {.request.call = RELAY_RETURN};
    if (steps_left) {
        memcpy(&step, steps, sizeof step);
        steps += sizeof step;
        steps_left--;
    }
    struct relay_memory *memory = &step.request.memory;
    memory->to += answers[step.to_answer];
    memory->from += answers[step.from_answer];
    step.request.stream += answers[step.stream_answer];
    if (step.request.call == RELAY_ALLOCATE && memory->bytes <= GIB) {
        memory->bytes %= LARGEST_BLOCK_BYTES;
    }
    mailbox->request = step.request;
    memcpy(mailbox->payload, step.payload, sizeof step.payload);
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
bool __wrap_mailbox_await(struct mailbox *mailbox, enum mailbox_side side, int64_t timeout_ns)
{
    if (answered) {
        post_next(mailbox);
    }
    answered = false;
    return true;
}

void __wrap_mailbox_pass(struct mailbox *mailbox, enum mailbox_side to)
{
    answered = true;
    if (mailbox->answer.value && answer_count < UINT8_MAX) {
        answers[++answer_count] = mailbox->answer.value;
    }
}

bool __wrap_packet_send(int socket, const void *data, size_t bytes, int fd, struct error *err)
{
    return true;
}

void __wrap_emulator_launch(struct emulator *emulator, const struct emulator_launch *launch,
                            struct emulator_report *report)
{
    const uint32_t *block = launch->block;
    BUG_UNLESS(block[0] - 1 < 1024 && block[1] - 1 < 1024 && block[2] - 1 < 64 &&
               block[0] * block[1] * block[2] <= 1024);
    BUG_UNLESS(launch->grid[0] - 1 < INT32_MAX && launch->grid[1] - 1 < UINT16_MAX &&
               launch->grid[2] - 1 < UINT16_MAX && launch->dynamic_shared_bytes <= 228 * KIB);
    for (size_t i = 1; i < launch->region_count; i++) {
        const struct emulator_region *before = &launch->regions[i - 1];
        BUG_UNLESS(before->address + before->bytes <= launch->regions[i].address);
    }
    *report = (struct emulator_report){0};
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static void provide(int place, size_t bytes)
{
    int fd = -1;
    struct error err;
    BUG_UNLESS(memfd_make("fuzz", bytes, &fd, &err) && dup2(fd, place) == place);
}

static void set_up(void)
{
    provide(BOX_FD_MAILBOX, sizeof(struct mailbox));
    provide(BOX_FD_HOST_SHARED, HOST_SHARED_BYTES);
    AUTO_BUFFER struct buffer code = {0};
    buffer_puts(&code, module);
    struct device *device = NULL;
    struct error err;
    BUG_UNLESS(device_open_emulator(&device, &err) && session_new(device, &session, &err) &&
               session_load(session, &code, &err));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    if (!session) {
        set_up();
    }
    steps = data;
    steps_left = bytes / sizeof(struct step);
    memset(answers, 0, sizeof answers);
    answer_count = 0;
    answered = true;
    session->device->status = cudaSuccess;
    int64_t time_ns = 0;
    struct error err;
    BUG_UNLESS(session_run_round(session, &(struct round_setup){.tolerant = bytes % 2 == 0},
                                 &time_ns, &err));
    return 0;
}

// Each call in several forms, after a block of each kind, a stream, an event and a kernel.
void fuzz_make_seeds(void)
{
    enum {
        DEVICE_BLOCK = 1,
        HOST_BLOCK,
        STREAM,
        EVENT
    };
    struct step round[7] = {
        {.request = {.call = RELAY_ALLOCATE, .memory.bytes = 1000}},
        {.request = {.call = RELAY_ALLOCATE, .memory = {.bytes = 1000, .host = 1}}},
        {.request = {.call = RELAY_STREAM_CREATE}},
        {.request = {.call = RELAY_EVENT_CREATE}},
        {.request = {.call = RELAY_KERNEL_FIND, .payload_bytes = 6}, .payload = "kernel"},
    };
    const struct step forms[] = {
        {DEVICE_BLOCK, HOST_BLOCK, STREAM, {.payload_bytes = 4, .memory.bytes = 4}, "word"},
        {HOST_BLOCK, DEVICE_BLOCK, 0, {.memory = {.bytes = 8, .rows = {4, 16, 32}}}, ""},
        {EVENT, EVENT, STREAM, {0}, ""},
        {.request = {.payload_bytes = 8, .launch = {.grid = {2, 1, 1}, .block = {32, 1, 1}}}},
    };
    for (uint32_t call = 0; call <= RELAY_CALL_COUNT; call++) {
        for (size_t i = 0; i < ARRAY_COUNT(forms); i++) {
            round[5] = forms[i];
            round[5].request.call = call;
            round[6] = round[5];
            fuzz_seed(round, sizeof round);
        }
    }
}
