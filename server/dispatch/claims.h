// Who holds each job that was offered at the broker. The state is shared with remote.c.
#pragma once

#include "server/dispatch/dispatch.h"
#include "server/dispatch/hosts.h"

// Times are monotonic.
struct remote {
    struct dispatch *dispatch;
    struct channel channel;
    struct hosts hosts;
    char epoch[CHANNEL_ADDRESS_BYTES]; // tells this run's tickets from any other's
    int64_t lease_ms;
    int64_t connected_ms;
    int64_t swept_ms;
    bool has_stream;
    uint64_t queues_made;
    char complaint[256]; // JetStream's last, until it is mended
};

// Takes what a host says of a job.
void claims_hear(struct remote *remote, struct host *host, const cJSON *message);
// Deals with the jobs whose time is up, or whose model has no judge left. `stalled_ms` is time
// in which the server could not listen. True if an offer went unclaimed.
bool claims_sweep(struct remote *remote, int64_t stalled_ms);
// Puts back the jobs that this host holds; with NULL, those on offer.
void claims_return(struct remote *remote, const struct host *host);
