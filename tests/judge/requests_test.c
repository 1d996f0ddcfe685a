// Stands in for the runner, and sends a real executor seeded nonsense. Under AddressSanitizer, any
// request that got past its checks would end it.
#include <stdlib.h>
#include <sys/mman.h>

#include "base/address_space.h"
#include "judge/slots/service.h"
#include "judge/wire/packet.h"
#include "tests/test.h"

#define REQUESTS 30000
#define PATIENCE_NS 60000000000

static const char module[] = ".version 8.0\n.target sm_90\n.address_size 64\n"
                             ".global .align 4 .b8 word[64];\n"
                             ".global .align 8 .u64 word" MANAGED_POINTER_SUFFIX ";\n"
                             ".visible .entry kernel(.param .u64 unused) { ret; }\n";

static uint64_t pick(unsigned *seed, uint64_t last_answer)
{
    const uint64_t near[] = {0,
                             0,
                             1,
                             0x100,
                             4096,
                             INT32_MAX,
                             UINT64_MAX,
                             last_answer,
                             last_answer,
                             SCRATCH_BASE + 4096,
                             STAGING_BASE,
                             HOST_SHARED_BASE + 4096};
    uint64_t value = near[rand_r(seed) % ARRAY_COUNT(near)];
    return rand_r(seed) % 3 ? value : value + rand_r(seed) % 9 - 4;
}

static void make_request(unsigned *seed, struct mailbox *mailbox, uint64_t block)
{
    uint64_t last = mailbox->answer.value;
    struct relay_request request = {
        .call = 1 + rand_r(seed) % RELAY_CALL_COUNT,
        .payload_bytes = rand_r(seed) % 4 ? 8 : pick(seed, last),
        .stream = rand_r(seed) % 2 ? 0 : pick(seed, last),
        .kernel = rand_r(seed) % 4 ? 0 : pick(seed, last),
        .memory = {pick(seed, last),
                   pick(seed, last),
                   pick(seed, last),
                   rand_r(seed),
                   rand_r(seed) % 2,
                   rand_r(seed) % 2,
                   {0}},
    };
    if (rand_r(seed) % 2) {
        request.memory.to = request.memory.from = block + rand_r(seed) % 2;
    }
    if (rand_r(seed) % 4 == 0) {
        request.memory.rows = (struct rows){pick(seed, last), pick(seed, last), pick(seed, last)};
    }
    if (request.call == RELAY_UPLOAD && rand_r(seed) % 2) {
        request.memory.bytes = request.payload_bytes;
    }
    if (request.call == RELAY_LAUNCH || request.call == RELAY_OCCUPANCY) {
        // Small grids, since a valid one runs; and no clusters, which the emulator ends on.
        request.launch =
            (struct launch_shape){.grid = {rand_r(seed) % 3, 1, rand_r(seed) % 2 ? 1 : UINT32_MAX},
                                  .block = {rand_r(seed) % 2 ? 32 : pick(seed, last), 1, 1},
                                  .shared_bytes = pick(seed, last),
                                  .cooperative = rand_r(seed) % 4 == 0 ? rand_r(seed) : 0};
    }
    mailbox->request = request;
    memcpy(mailbox->payload, rand_r(seed) % 2 ? "kernel\0" : "word\0\0\0", 8);
}

static cudaError_t exchange(struct mailbox *mailbox)
{
    mailbox_pass(mailbox, SIDE_EXECUTOR);
    assert_true(mailbox_await(mailbox, SIDE_RUNNER, PATIENCE_NS));
    return mailbox->answer.status;
}

static void executor_survives_any_request(NO_STATE)
{
    struct service service = {0};
    struct mailbox *mailbox = NULL;
    struct error err;
    struct control_request round = {.call = CONTROL_ROUND, .round.tolerant = true};
    assert_ok(service_start(&service, "executor", NULL, MANY_QUEUES, &err) &&
                  mailbox_map(service.mailbox_fd, &mailbox, &err) &&
                  service_ask_with(&service, &(struct control_request){.call = CONTROL_LOAD},
                                   module, strlen(module), NULL, &err) &&
                  packet_send(service.socket, &round, sizeof round, -1, &err),
              err);

    unsigned seed = 1;
    uint64_t block = 0; // the last allocated
    int served[RELAY_CALL_COUNT + 1] = {0};
    for (int i = 0; i < REQUESTS; i++) {
        make_request(&seed, mailbox, block);
        served[mailbox->request.call] += exchange(mailbox) == cudaSuccess;
        if (mailbox->request.call == RELAY_ALLOCATE && mailbox->answer.value) {
            block = mailbox->answer.value;
        }
    }
    // The nonsense must get deep enough to be a test.
    static const enum relay_call deep[] = {
        RELAY_ALLOCATE, RELAY_FREE,   RELAY_COPY,         RELAY_UPLOAD,        RELAY_FILL,
        RELAY_DOWNLOAD, RELAY_LAUNCH, RELAY_EVENT_RECORD, RELAY_VARIABLE_SHARE};
    for (size_t i = 0; i < ARRAY_COUNT(deep); i++) {
        if (!served[deep[i]]) {
            fail_msg("no request of kind %d was served", deep[i]);
        }
    }
    assert_int_equal(served[RELAY_CALL_COUNT], 0);

    mailbox->request = (struct relay_request){.call = RELAY_RETURN};
    assert_int_equal(exchange(mailbox), cudaSuccess);
    for (struct control_reply reply = {.outcome = CONTROL_NOTE}; reply.outcome != CONTROL_DONE;) {
        assert_ok(service_receive(&service, &reply, NULL, &err), err);
    }
    munmap(mailbox, sizeof *mailbox);
    service_stop(&service);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(executor_survives_any_request)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
