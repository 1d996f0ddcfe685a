// warpjudge serve: the site and its judges.
#include <stdio.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/log.h"
#include "base/memory.h"
#include "base/paths.h"
#include "cli/commands.h"
#include "cli/fleet.h"
#include "fleet/supervisor.h"
#include "server/server.h"

#define LEASE_MOST_S 600
#define REQUEST_MOST_S 3600
#define CONNECTIONS_LEAST 16
#define CONNECTIONS_MOST 100000

static void print_address(const char *url, const char *setup_url)
{
    printf("warpjudge is serving at %s\n", url);
    if (setup_url) {
        printf("The site has no admin yet. Sign up as the first one here: %s\n", setup_url);
    }
    fflush(stdout);
}

static enum exit_status run(const struct invocation *invocation, struct error *err)
{
    AUTO_CLOSE int stop_fd = -1;
    int64_t drain_limit_ms = 0;
    long lease_s = SERVER_LEASE_MS / 1000;
    struct broker_settings broker;
    struct http_settings http = HTTP_USUAL_SETTINGS;
    http.trusted_proxies = invocation_value(invocation, "trusted-proxy", NULL);
    if (!log_choose_format(invocation_value(invocation, "log-format", "text"), err) ||
        !invocation_number(invocation, "max-connections", CONNECTIONS_LEAST, CONNECTIONS_MOST,
                           &http.max_connections, err) ||
        !invocation_number(invocation, "request-seconds", 1, REQUEST_MOST_S, &http.request_limit_s,
                           err) ||
        !fleet_read_broker(invocation, &broker, err) ||
        !invocation_number(invocation, "lease-seconds", 1, LEASE_MOST_S, &lease_s, err) ||
        !fleet_watch_stop(invocation, &stop_fd, &drain_limit_ms, err)) {
        return EXIT_TROUBLE;
    }
    AUTO_FREE char *pages = path_of_shared("web");
    AUTO_FREE char *tracks = path_of_shared("problems/tracks.json");
    AUTO_WORDS struct words worker = {0};
    if (!broker.url || invocation_has(invocation, "device")) {
        fleet_judge_command(invocation, (const char *const[]){"device", "problems", "slots", NULL},
                            &worker);
    }
    struct server_settings settings = {
        .data_folder = invocation_value(invocation, "data", SERVER_DATA_FOLDER),
        .listen = invocation_value(invocation, "listen", "127.0.0.1:8080"),
        .http = http,
        .metrics_token = invocation_value(invocation, "metrics-token", NULL),
        .log_requests = invocation_has(invocation, "log-requests"),
        .pages_folder = pages,
        .tracks_file = tracks,
        .problems_folder = invocation_value(invocation, "problems", NULL),
        .judge_command = (const char *const *)worker.items,
        .judge_silence_limit_ms = JUDGE_SILENCE_LIMIT_MS,
        .broker = broker.url ? &broker : NULL,
        .lease_ms = lease_s * 1000,
        .now_ms = clock_unix_ms,
        .stop_fd = stop_fd,
        .drain_limit_ms = drain_limit_ms,
        .on_ready = print_address,
    };
    return server_run(&settings, err) ? EXIT_OK : EXIT_TROUBLE;
}

const struct command command_serve = {
    .name = "serve",
    .operands = "",
    .summary = "Serve the site, and judge what is submitted to it",
    .options = {OPTION_CONFIG,
                OPTION_DATA,
                {"listen", "HOST:PORT", "port 0 takes a free one (default: 127.0.0.1:8080)"},
                OPTION_DEVICE,
                OPTION_PROBLEMS,
                OPTION_SLOTS,
                {"nats", "URL", "send jobs to this broker; judge here too only with --device"},
                OPTIONS_OF_BROKER,
                {"lease-seconds", "N", "how long a silent worker keeps its jobs (default: 15)"},
                OPTION_DRAIN,
                {"trusted-proxy", "LIST", "addresses and ranges whose X-Forwarded-For is believed"},
                {"max-connections", "N", "three quarters may be event streams (default: 4096)"},
                {"request-seconds", "N", "for a request's headers, and its body (default: 60)"},
                {"metrics-token", "TOKEN", "the bearer token that /metrics then needs"},
                OPTION_LOG_FORMAT,
                {"log-requests", NULL, "log every request"}},
    .settings_of = &command_serve,
    .run = run,
};
