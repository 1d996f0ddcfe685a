// The site: HTTP, the database and a judge.
//
// One thread runs an event loop over the sockets, the worker process and the database, so no state
// needs a lock and an open connection costs no thread. A second thread only hashes passwords.
#pragma once

#include <stdint.h>

#include "base/error.h"

#define SERVER_DATA_FOLDER "data"
#define WORKER_SILENCE_LIMIT_MS (10 * 60 * 1000)

// The server keeps these pointers.
struct server_settings {
    const char *data_folder;
    const char *listen; // HOST:PORT; port 0 takes a free one
    const char *pages_folder;
    const char *tracks_file;
    const char *problems_folder;       // the operator's own, or NULL
    const char *const *worker_command; // a path and its arguments, then NULL
    int64_t worker_silence_limit_ms;   // a worker that says nothing of its job this long is ended
    int64_t (*now_ms)(void);           // the date
    int stop_fd;                       // the server stops once this is readable
    bool without_upkeep;               // the site queues no jobs of its own
    // Called once, when the judge is ready. `setup_url` is NULL where the site has an admin.
    void (*on_ready)(const char *url, const char *setup_url);
};

// Serves until told to stop. Fails if it cannot start, or its first worker cannot. The process must
// ignore SIGPIPE.
MUST_USE bool server_run(const struct server_settings *settings, struct error *err);
