// A worker host: its supervisor of judges, fed from the broker's queues. docs/internals/protocol.md
// gives the messages. Whatever the server has not answered is said again at each beat, so any may
// be lost.
#pragma once

#include <stdint.h>

#include "fleet/broker.h"

#define HOST_NAME_MAX_BYTES 64
#define BEAT_MAX_MS 1000

// The worker keeps these pointers.
struct worker_settings {
    const char *name; // the host's, for people
    struct broker_settings broker;
    const char *const *judge_command; // these two as in fleet/supervisor.h
    bool one_judge;
    int stop_fd; // these two as in fleet/stop.h
    int64_t drain_limit_ms;
};

// Judges until told to stop. Fails if none of its judges can start, or the broker refuses it at the
// start. The process must ignore SIGPIPE.
MUST_USE bool worker_run(const struct worker_settings *settings, struct error *err);
