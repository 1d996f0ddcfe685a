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

static struct oidc_settings read_oidc(const struct invocation *invocation)
{
    struct oidc_settings usual = OIDC_USUAL_SETTINGS;
    return (struct oidc_settings){
        .issuer = invocation_value(invocation, "oidc-issuer", NULL),
        .client_id = invocation_value(invocation, "oidc-client-id", NULL),
        .client_secret = invocation_value(invocation, "oidc-client-secret", NULL),
        .ca_file = invocation_value(invocation, "oidc-ca", NULL),
        .scopes = invocation_value(invocation, "oidc-scopes", usual.scopes),
        .label = invocation_value(invocation, "oidc-label", usual.label),
        .groups_claim = invocation_value(invocation, "oidc-groups-claim", usual.groups_claim),
        .admins = invocation_value(invocation, "oidc-admins", NULL),
        .organisers = invocation_value(invocation, "oidc-organisers", NULL),
        .reviewers = invocation_value(invocation, "oidc-reviewers", NULL),
        .members = invocation_value(invocation, "oidc-members", NULL),
    };
}

static struct smtp_settings read_smtp(const struct invocation *invocation)
{
    return (struct smtp_settings){
        .url = invocation_value(invocation, "smtp", NULL),
        .from = invocation_value(invocation, "mail-from", NULL),
        .user = invocation_value(invocation, "smtp-user", NULL),
        .password = invocation_value(invocation, "smtp-password", NULL),
        .ca_file = invocation_value(invocation, "smtp-ca", NULL),
    };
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
        fleet_judge_command(invocation, (const char *const[]){"device", "slots", NULL}, &worker);
    }
    struct server_settings settings = {
        .data_folder = invocation_value(invocation, "data", SERVER_DATA_FOLDER),
        .listen = invocation_value(invocation, "listen", "127.0.0.1:8080"),
        .url = invocation_value(invocation, "url", NULL),
        .http = http,
        .oidc = read_oidc(invocation),
        .smtp = read_smtp(invocation),
        .without_passwords = invocation_has(invocation, "no-passwords"),
        .is_private = invocation_has(invocation, "private"),
        .without_par = invocation_has(invocation, "no-par"),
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
                {"no-par", NULL, "do not judge the problems' own solutions for a start and a par"},
                {"nats", "URL", "send jobs to this broker; judge here too only with --device"},
                OPTIONS_OF_BROKER,
                {"lease-seconds", "N", "how long a silent worker keeps its jobs (default: 15)"},
                OPTION_DRAIN,
                {"trusted-proxy", "LIST", "addresses and ranges whose X-Forwarded-For is believed"},
                {"max-connections", "N", "three quarters may be event streams (default: 4096)"},
                {"request-seconds", "N", "for a request's headers, and its body (default: 60)"},
                {"metrics-token", "TOKEN", "the bearer token that /metrics then needs"},
                {"url", "URL", "the site's address, for company sign-in and for links in mail"},
                {"private", NULL,
                 "show nothing before sign-in, and admit only by invitation or group"},
                {"no-passwords", NULL, "sign people in only through the provider"},
                {"oidc-issuer", "URL", "an OpenID Connect provider to sign in with"},
                {"oidc-client-id", "ID", "what the provider calls this site"},
                {"oidc-client-secret", "SECRET", "its secret; keep it off the command line"},
                {"oidc-ca", "FILE", "the certificate authority to trust for the provider"},
                {"oidc-scopes", "WORDS", "what to ask for (default: openid profile email)"},
                {"oidc-label", "TEXT", "what follows Sign in with, on the button"},
                {"oidc-groups-claim", "NAME", "the claim that lists groups (default: groups)"},
                {"oidc-admins", "GROUPS", "who is an admin"},
                {"oidc-organisers", "GROUPS", "who is an organiser"},
                {"oidc-reviewers", "GROUPS", "who is a reviewer"},
                {"oidc-members", "GROUPS", "who else may sign in; * is everybody"},
                {"smtp", "URL", "the mail server: smtp://HOST:587 or smtps://HOST:465"},
                {"smtp-user", "NAME", "the site's login there"},
                {"smtp-password", "SECRET", "its password; keep it off the command line"},
                {"smtp-ca", "FILE", "the certificate authority to trust for the mail server"},
                {"mail-from", "ADDRESS", "the sender of the site's mail"},
                OPTION_LOG_FORMAT,
                {"log-requests", NULL, "log every request"}},
    .settings_of = &command_serve,
    .run = run,
};
