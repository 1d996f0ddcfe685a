// All the parts of a running server, as its handlers see them.
#pragma once

#include <sys/queue.h>

#include "db/db.h"
#include "package/catalogue.h"
#include "server/dispatch.h"
#include "server/server.h"

struct site {
    const struct server_settings *settings;
    struct db *db;
    struct catalogue catalogue;
    cJSON *tracks;
    struct http *http;
    struct hasher *hasher;
    struct limiter *limiter;
    struct dispatch dispatch;
    LIST_HEAD(, stream) streams;
    size_t stream_count;
    int64_t heartbeat_ms; // monotonic: when the streams get their next
};
