// What a server is started with.
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "fleet/broker.h"
#include "server/http/http.h"

#define SERVER_DATA_FOLDER "data"
#define SERVER_LEASE_MS 15000

// Where the provider sends a browser back to.
#define OIDC_RETURN_PATH "/sign-in"
#define OIDC_USUAL_SETTINGS                                                                        \
    ((struct oidc_settings){                                                                       \
        .scopes = "openid profile email", .groups_claim = "groups", .label = "your organisation"})

// As in docs/reference/settings.md. What is not set is NULL.
struct oidc_settings {
    const char *issuer;
    const char *client_id;
    const char *client_secret;
    const char *ca_file;
    const char *scopes;
    const char *label;
    const char *groups_claim;
    const char *admins;
    const char *organisers;
    const char *reviewers;
    const char *members;
};

struct smtp_settings {
    const char *url;
    const char *from;
    const char *user;
    const char *password;
    const char *ca_file;
};

// The server keeps these pointers.
struct server_settings {
    const char *data_folder;
    const char *listen; // HOST:PORT; port 0 takes a free one
    const char *url;    // the site's address as people type it, or NULL
    struct http_settings http;
    struct oidc_settings oidc;
    struct smtp_settings smtp;
    bool without_passwords;
    bool is_private;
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
    bool without_board_jobs;   // the site queues no jobs of its own
    bool without_examinations; // verdicts are not followed up
    bool without_par;          // it does not judge the problems' plain and tuned solutions
    // Called once, when a judge is ready and the broker has been tried. `setup_url` is NULL where
    // the site has an admin.
    void (*on_ready)(const char *url, const char *setup_url);
};
