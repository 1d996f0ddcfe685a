// scripted_site FOLDER: the real server with the scripted worker, until its input closes.
// FOLDER/clock holds how many milliseconds it is ahead, and FOLDER/patience its silence limit.
// FOLDER/own, if it exists, holds the operator's problems. Only with FOLDER/board-jobs does the
// site queue jobs of its own. With FOLDER/nats, a URL, it has no judges but those of other hosts,
// and FOLDER/lease holds their lease. A byte on its input asks it to stop gracefully.
// Only with FOLDER/par does it judge the plain and tuned solutions.
// FOLDER/connections holds its limit on those. A test may name its address in X-Forwarded-For.
// FOLDER/settings holds, as JSON, those of sign-in and mail that read_settings knows.
//
// scripted_site FOLDER host: the same for a worker host, which is named after its folder.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "fleet/supervisor.h"
#include "fleet/worker.h"
#include "server/server.h"
#include "tests/server/scripted.h"

#define DRAIN_LIMIT_MS 600000

static int64_t fake_now_ms(void)
{
    return SCRIPTED_EPOCH_MS + scripted_number("clock", 0);
}

static void print_address(const char *url, const char *setup_url)
{
    dprintf(STDOUT_FILENO, "%s\n%s\n", url, setup_url ? setup_url : "");
}

// The settings point into what is returned.
static cJSON *read_settings(struct server_settings *settings)
{
    AUTO_BUFFER struct buffer text = {0};
    cJSON *json = NULL;
    struct error err = {0};
    BUG_UNLESS(!file_read("settings", &text, &err) ||
               json_parse(text.data, text.bytes, &json, &err));
    settings->url = json_string_or(json, "url", NULL);
    settings->is_private = json_bool_or(json, "private", false);
    settings->without_passwords = json_bool_or(json, "no-passwords", false);
    if (json_member(json, "oidc-issuer")) {
        settings->oidc = OIDC_USUAL_SETTINGS;
        settings->oidc.issuer = json_string_or(json, "oidc-issuer", NULL);
        settings->oidc.client_id = "judge";
        settings->oidc.client_secret = "s:cret";
        settings->oidc.admins = json_string_or(json, "oidc-admins", NULL);
        settings->oidc.organisers = json_string_or(json, "oidc-organisers", NULL);
        settings->oidc.reviewers = json_string_or(json, "oidc-reviewers", NULL);
        settings->oidc.members = json_string_or(json, "oidc-members", NULL);
    }
    if (json_member(json, "smtp")) {
        settings->smtp = (struct smtp_settings){.url = json_string_or(json, "smtp", NULL),
                                                .from = "site@judge.test",
                                                .ca_file = json_string_or(json, "smtp-ca", NULL)};
    }
    return json;
}

int main(int argc, char **argv)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    if (argc > 3) {
        return scripted_worker_run(argv[1], (int)strtol(argv[3] + strlen("--gpu="), NULL, 10));
    }
    BUG_UNLESS(argc >= 2 && chdir(argv[1]) == 0);
    AUTO_BUFFER struct buffer url = {0};
    bool has_broker = file_read("nats", &url, &(struct error){0});
    struct broker_settings broker = {.url = buffer_text(&url)};
    AUTO_FREE char *program = path_in_root("tests/scripted_site");
    AUTO_FREE char *tracks = path_of_shared("problems/tracks.json");
    const char *const worker[] = {program, argv[1], "worker", NULL};
    struct server_settings settings = {
        .data_folder = "data",
        .listen = "127.0.0.1:0",
        .http = HTTP_USUAL_SETTINGS,
        .pages_folder = "web",
        .tracks_file = tracks,
        .problems_folder = access("own", F_OK) == 0 ? "own" : NULL,
        .judge_command = has_broker ? NULL : worker,
        .broker = has_broker ? &broker : NULL,
        .lease_ms = scripted_number("lease", SERVER_LEASE_MS),
        .judge_silence_limit_ms = scripted_number("patience", JUDGE_SILENCE_LIMIT_MS),
        .without_board_jobs = access("board-jobs", F_OK) != 0,
        .without_examinations = access("examinations", F_OK) != 0,
        .without_par = access("par", F_OK) != 0,
        .now_ms = fake_now_ms,
        .stop_fd = STDIN_FILENO,
        .drain_limit_ms = scripted_number("drain", DRAIN_LIMIT_MS),
        .on_ready = print_address,
    };
    AUTO_JSON cJSON *chosen = read_settings(&settings);
    settings.http.max_connections = scripted_number("connections", settings.http.max_connections);
    settings.http.trusted_proxies = "127.0.0.1";
    struct worker_settings host = {.name = strrchr(argv[1], '/') + 1,
                                   .broker = broker,
                                   .judge_command = worker,
                                   .stop_fd = STDIN_FILENO,
                                   .drain_limit_ms = settings.drain_limit_ms};
    struct error err = {0};
    if (!(argc > 2 ? worker_run(&host, &err) : server_run(&settings, &err))) {
        printf("%s\n", err.message);
        return 2;
    }
    return 0;
}
