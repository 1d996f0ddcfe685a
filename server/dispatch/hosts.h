// The worker hosts that have spoken through the broker, and their judges in the registry.
#pragma once

#include <sys/queue.h>

#include "fleet/channel.h"
#include "fleet/worker.h"
#include "server/dispatch/registry.h"

// One run of `warpjudge worker --nats`.
struct host {
    LIST_ENTRY(host) neighbours;
    char address[CHANNEL_ADDRESS_BYTES];
    char name[HOST_NAME_MAX_BYTES + 1];
    struct registered_judge *judges[HOST_MAX_JUDGES];
    size_t judge_count;
    int64_t heard_ms; // monotonic
    bool lost;
};

struct hosts {
    struct registry *registry;
    LIST_HEAD(, host) list;
};

struct host *hosts_find(const struct hosts *hosts, const char *address);
// Takes a `status`, and adds its sender where new. Fails with ERROR_INVALID or ERROR_TOO_MANY.
MUST_USE bool hosts_hear_status(struct hosts *hosts, const char *address, const cJSON *status,
                                struct host **host, struct error *err);
// Its judges are down until its next status.
void host_lose(struct hosts *hosts, struct host *host, const char *reason);
// No job may be on it.
void host_remove(struct hosts *hosts, struct host *host);
// Loses the hosts that are silent, and removes those that are long lost or have a successor.
void hosts_sweep(struct hosts *hosts, int64_t silence_limit_ms);
void hosts_free(struct hosts *hosts);
