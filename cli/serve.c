// warpjudge serve: the site and its judges.
#include <stdio.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "cli/commands.h"
#include "cli/fleet.h"
#include "fleet/crew.h"
#include "server/server.h"

#define LEASE_MOST_S 600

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
    if (!fleet_read_broker(invocation, &broker, err) ||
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
        .pages_folder = pages,
        .tracks_file = tracks,
        .problems_folder = invocation_value(invocation, "problems", NULL),
        .worker_command = (const char *const *)worker.items,
        .worker_silence_limit_ms = WORKER_SILENCE_LIMIT_MS,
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
    .options = {{"data", "DIR", "where the database lives (default: ./" SERVER_DATA_FOLDER ")"},
                {"listen", "HOST:PORT", "port 0 takes a free one (default: 127.0.0.1:8080)"},
                OPTION_DEVICE,
                OPTION_PROBLEMS,
                OPTION_SLOTS,
                {"nats", "URL", "send jobs to this broker; judge here too only with --device"},
                OPTIONS_OF_BROKER,
                {"lease-seconds", "N", "how long a silent worker keeps its jobs (default: 15)"},
                OPTION_DRAIN},
    .run = run,
};
