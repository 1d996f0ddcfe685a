// warpjudge serve: the site and its judge.
#include <signal.h>
#include <stdio.h>
#include <sys/signalfd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "cli/commands.h"
#include "server/server.h"

static void print_address(const char *url, const char *setup_url)
{
    printf("warpjudge is serving at %s\n", url);
    if (setup_url) {
        printf("The site has no admin yet. Sign up as the first one here: %s\n", setup_url);
    }
    fflush(stdout);
}

static bool watch_stop_signals(int *fd, struct error *err)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    *fd = signalfd(-1, &signals, SFD_CLOEXEC);
    return *fd >= 0 || error_errno(err, "cannot watch for signals");
}

static enum exit_status run(const struct invocation *invocation, struct error *err)
{
    AUTO_CLOSE int stop_fd = -1;
    if (!watch_stop_signals(&stop_fd, err)) {
        return EXIT_TROUBLE;
    }
    AUTO_FREE char *program = path_in_root("bin/warpjudge");
    AUTO_FREE char *pages = path_of_shared("web");
    AUTO_FREE char *tracks = path_of_shared("problems/tracks.json");
    const char *problems = invocation_value(invocation, "problems", NULL);
    const char *device = invocation_value(invocation, "device", "auto");
    const char *const worker[] = {
        program, "worker", "--device", device, problems ? "--problems" : NULL, problems, NULL};
    struct server_settings settings = {
        .data_folder = invocation_value(invocation, "data", SERVER_DATA_FOLDER),
        .listen = invocation_value(invocation, "listen", "127.0.0.1:8080"),
        .pages_folder = pages,
        .tracks_file = tracks,
        .problems_folder = problems,
        .worker_command = worker,
        .worker_silence_limit_ms = WORKER_SILENCE_LIMIT_MS,
        .now_ms = clock_unix_ms,
        .stop_fd = stop_fd,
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
                OPTION_PROBLEMS},
    .run = run,
};
