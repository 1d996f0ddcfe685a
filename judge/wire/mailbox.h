// One request at a time between runner and executor, in shared memory. A side that waits spins
// briefly and then sleeps on a futex, so that a round trip takes about a microsecond. A zeroed
// mailbox is an idle one.
#pragma once

#include <stdatomic.h>

#include "base/error.h"
#include "judge/wire/relay.h"

enum mailbox_side {
    SIDE_RUNNER,
    SIDE_EXECUTOR,
};

// How a call of solve ended, in the words of the process that made it. Hostile, like the rest.
struct call_report {
    uint8_t returned;
    uint8_t out_of_memory;
    uint8_t stack_overflow;
    uint64_t fault_address;
    char load_error[256];
};

struct mailbox {
    _Atomic uint32_t turn;     // an enum mailbox_side
    _Atomic uint32_t requests; // how many the executor has taken
    _Atomic uint32_t asleep[2];
    _Atomic uint32_t timed;    // the clock may be running, so spin rather than sleep
    _Atomic uint32_t separate; // device memory may lie anywhere: see executor/separate.h
    struct relay_request request;
    struct relay_answer answer;
    struct call_report report;
    _Alignas(64) char payload[RELAY_PAYLOAD_BYTES];
};

MUST_USE bool mailbox_map(int fd, struct mailbox **mailbox, struct error *err);
// Maps managed and pinned memory at HOST_SHARED_BASE.
MUST_USE bool host_shared_map(int fd, struct error *err);

void mailbox_pass(struct mailbox *mailbox, enum mailbox_side to);
// False where `timeout_ns` passed first. It may be 0, for none.
bool mailbox_await(struct mailbox *mailbox, enum mailbox_side side, int64_t timeout_ns);
