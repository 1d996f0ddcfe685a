// What a server is started with.
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "fleet/broker.h"
#include "server/http/http.h"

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
    const char *problems_folder;          // the operator's own, or NULL
    const char *const *judge_command;     // as in fleet/supervisor.h; NULL for no judges here
    int64_t judge_silence_limit_ms;       // a judge that says nothing of its job this long is ended
    const struct broker_settings *broker; // or NULL
    int64_t lease_ms;                     // a host that is silent this long loses its jobs
    int64_t (*now_ms)(void);              // the date
    int stop_fd;                          // these two as in fleet/stop.h
    int64_t drain_limit_ms;
    bool without_board_jobs; // the site queues no jobs of its own
    // Called once, when a judge is ready and the broker has been tried. `setup_url` is NULL where
    // the site has an admin.
    void (*on_ready)(const char *url, const char *setup_url);
};
