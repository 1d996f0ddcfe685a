// The site: HTTP, the database and the judges.
//
// One thread runs an event loop over the sockets, the worker processes and the database, so no
// state needs a lock and an open connection costs no thread. Other threads hash passwords, do the
// slow reads, and carry bytes to and from the broker. Long writes are done in steps.
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "fleet/broker.h"
#include "server/http.h"

#define SERVER_DATA_FOLDER "data"
#define SERVER_LEASE_MS 15000

// The server keeps these pointers.
struct server_settings {
    const char *data_folder;
    const char *listen; // HOST:PORT; port 0 takes a free one
    struct http_settings http;
    const char *metrics_token; // or NULL, where anybody may read them
    bool log_requests;
    const char *pages_folder;
    const char *tracks_file;
    const char *problems_folder;       // the operator's own, or NULL
    const char *const *worker_command; // as in fleet/crew.h; NULL for no judges here
    int64_t worker_silence_limit_ms;   // a worker that says nothing of its job this long is ended
    const struct broker_settings *broker; // or NULL
    int64_t lease_ms;                     // a host that is silent this long loses its jobs
    int64_t (*now_ms)(void);              // the date
    int stop_fd;                          // these two as in fleet/stop.h
    int64_t drain_limit_ms;
    bool without_upkeep; // the site queues no jobs of its own
    // Called once, when a judge is ready and the broker has been tried. `setup_url` is NULL where
    // the site has an admin.
    void (*on_ready)(const char *url, const char *setup_url);
};

// Serves until told to stop. Fails if it cannot start, or its judges or the broker refuse to. The
// process must ignore SIGPIPE.
MUST_USE bool server_run(const struct server_settings *settings, struct error *err);
