// All the parts of a running server, as its handlers see them.
#pragma once

#include <sys/queue.h>

#include "catalogue/catalogue.h"
#include "db/db.h"
#include "server/dispatch/dispatch.h"
#include "server/events/standings_cache.h"
#include "server/settings.h"
#include "server/site/board_scheduler.h"
#include "server/site/problem_store.h"
#include "server/site/reply_cache.h"
#include "server/site/writer.h"

// See server/site/proctor.h. These times are dates.
struct proctor {
    char *devices_up; // as in the dispatch, since accounted_ms; NULL at the start
    int64_t accounted_ms;
    int64_t saved_ms;
    int64_t turned_ms;
    int64_t next_sweep_ms;
    bool is_behind; // with ending sittings
};

// For /metrics.
struct traffic {
    struct histogram handling; // the event loop's time for each request
    uint64_t too_large;
    uint64_t too_many;
    uint64_t unavailable;
};

struct site {
    const struct server_settings *settings;
    struct db *db;
    struct catalogue catalogue;
    struct problem_store store;
    cJSON *tracks;
    struct http *http;
    struct pool *hasher;
    struct oidc *oidc; // these two are NULL without a provider
    struct pool *provider_pool;
    struct mailer *mailer; // NULL without a mail server
    struct readers *readers;
    struct writer writer;
    struct limiter *limiter;
    struct dispatch dispatch;
    struct proctor proctor;
    struct traffic traffic;
    struct board_scheduler scheduler;
    struct reply_cache replies;
    struct standings_cache standings;
    LIST_HEAD(, stream) streams;
    size_t stream_count;
    struct clients stream_clients;
    struct clients stream_addresses;
    int64_t heartbeat_ms; // monotonic: when the streams get their next
};
