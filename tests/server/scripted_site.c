// scripted_site FOLDER: the real server with the scripted worker, until its input closes.
// FOLDER/clock holds how many milliseconds it is ahead, and FOLDER/patience its silence limit.
// FOLDER/own, if it exists, holds the operator's problems. Only with FOLDER/upkeep does the site
// queue jobs of its own.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "fleet/crew.h"
#include "server/server.h"
#include "tests/server/scripted.h"

static int64_t number_in(const char *path, int64_t otherwise)
{
    AUTO_BUFFER struct buffer text = {0};
    struct error err = {0};
    return file_read(path, &text, &err) ? strtoll(buffer_text(&text), NULL, 10) : otherwise;
}

static int64_t fake_now_ms(void)
{
    return SCRIPTED_EPOCH_MS + number_in("clock", 0);
}

static void print_address(const char *url, const char *setup_url)
{
    dprintf(STDOUT_FILENO, "%s\n%s\n", url, setup_url ? setup_url : "");
}

int main(int argc, char **argv)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    if (argc > 2) {
        return scripted_worker_run(argv[1]);
    }
    BUG_UNLESS(argc == 2 && chdir(argv[1]) == 0);
    AUTO_FREE char *program = path_in_root("tests/scripted_site");
    AUTO_FREE char *tracks = path_of_shared("problems/tracks.json");
    struct server_settings settings = {
        .data_folder = "data",
        .listen = "127.0.0.1:0",
        .http = HTTP_USUAL_SETTINGS,
        .pages_folder = "web",
        .tracks_file = tracks,
        .problems_folder = access("own", F_OK) == 0 ? "own" : NULL,
        .worker_command = (const char *const[]){program, argv[1], "worker", NULL},
        .worker_silence_limit_ms = number_in("patience", WORKER_SILENCE_LIMIT_MS),
        .without_upkeep = access("upkeep", F_OK) != 0,
        .now_ms = fake_now_ms,
        .stop_fd = STDIN_FILENO,
        .on_ready = print_address,
    };
    struct error err = {0};
    if (!server_run(&settings, &err)) {
        printf("%s\n", err.message);
        return 2;
    }
    return 0;
}
