#include "server/server.h"

#include <curl/curl.h>
#include <errno.h>
#include <poll.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "db/open.h"
#include "db/users.h"
#include "db/wal.h"
#include "fleet/stop.h"
#include "server/accounts/hasher.h"
#include "server/accounts/links.h"
#include "server/http/limiter.h"
#include "server/http/listener.h"
#include "server/outbound/oidc.h"
#include "server/router.h"
#include "server/settings_check.h"
#include "server/site/mailer.h"
#include "server/site/proctor.h"
#include "server/site/readers.h"
#include "server/site/streams.h"
#include "server/site/tracks.h"

#define PROVIDER_THREADS 8

// A track has only bundled problems, since it shows their solutions.
static bool load_problems(struct site *site, struct error *err)
{
    const struct server_settings *settings = site->settings;
    return catalogue_load(NULL, &site->catalogue, err) &&
           problem_store_open(&site->store, site->db, settings->data_folder, &site->catalogue,
                              err) &&
           tracks_load(settings->tracks_file, &site->catalogue, &site->tracks, err) &&
           problem_store_fill(&site->store, site->db, settings->problems_folder, settings->now_ms(),
                              err);
}

// A connection that is being sent a file holds two descriptors.
static void allow_descriptors(long connections)
{
    rlim_t wanted = 2 * connections + HTTP_SPARE_CONNECTIONS + 64;
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < wanted) {
        limit.rlim_cur = wanted < limit.rlim_max ? wanted : limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

static void on_dispatch_change(void *site, int64_t id)
{
    streams_update(site, id);
}

static bool start_dispatch(struct site *site, struct error *err)
{
    struct dispatch_setup setup = {.settings = site->settings,
                                   .catalogue = &site->catalogue,
                                   .packages_folder = site->store.folder,
                                   .on_change = on_dispatch_change,
                                   .context = site};
    return dispatch_start(&site->dispatch, site->db, &setup, err);
}

static bool start_outbound(struct site *site, struct error *err)
{
    const struct server_settings *settings = site->settings;
    if ((settings->oidc.issuer || settings->smtp.url) &&
        curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) {
        return error_set(err, ERROR_SYSTEM, "cannot start libcurl");
    }
    site->oidc = settings->oidc.issuer ? oidc_new(settings) : NULL;
    return (!site->oidc || pool_start(PROVIDER_THREADS, &site->provider_pool, err)) &&
           mailer_start(site, err);
}

static bool site_open(struct site *site, char **url, struct error *err)
{
    const struct server_settings *settings = site->settings;
    if (sodium_init() < 0) {
        return error_set(err, ERROR_SYSTEM, "cannot start libsodium");
    }
    allow_descriptors(settings->http.max_connections);
    site->limiter = limiter_new();
    struct http_handler handler = {site, router_body_limit, router_answer};
    AUTO_CLOSE int listener = -1;
    return settings_check(settings, err) && db_open(settings->data_folder, &site->db, err) &&
           load_problems(site, err) && proctor_start(site, err) &&
           board_scheduler_start(site, err) &&
           listener_open(settings->listen, &listener, url, err) &&
           pool_start(HASHER_THREADS, &site->hasher, err) && start_outbound(site, err) &&
           readers_start(settings->data_folder, &site->readers, err) &&
           http_start(&listener, &settings->http, &handler, &site->http, err) &&
           start_dispatch(site, err);
}

// The threads go first, since their tasks belong to connections.
static void site_close(struct site *site)
{
    if (site->oidc) {
        oidc_interrupt(site->oidc);
    }
    pool_stop(&site->provider_pool);
    oidc_free(&site->oidc);
    mailer_stop(site);
    pool_stop(&site->hasher);
    readers_stop(&site->readers);
    writer_stop(&site->writer);
    idle_end_all(&site->dispatch);
    http_stop(&site->http);
    dispatch_stop(&site->dispatch);
    limiter_free(&site->limiter);
    standings_cache_clear(&site->standings);
    reply_cache_clear(&site->replies);
    free(site->proctor.devices_up);
    db_close(&site->db);
    cJSON_Delete(site->tracks);
    problem_store_close(&site->store);
    catalogue_free(&site->catalogue);
}

static bool announce(struct site *site, const char *url, struct error *err)
{
    bool have_admin = false;
    if (!users_have_admin(site->db, &have_admin, err)) {
        return false;
    }
    AUTO_FREE char *setup_url = NULL;
    if (!have_admin) {
        AUTO_JSON cJSON *link = cJSON_CreateObject();
        if (!link_issue(site->db, LINK_SETUP, 0, site->settings->now_ms(), link, err)) {
            return false;
        }
        setup_url = string_format("%s%s", site->settings->url ? site->settings->url : url,
                                  json_string_or(link, "path", ""));
    }
    site->settings->on_ready(url, setup_url);
    return true;
}

static int poll_timeout_ms(struct site *site, const struct stop *stop)
{
    int64_t deadlines_ms[] = {http_deadline_ms(site->http),
                              dispatch_deadline_ms(&site->dispatch),
                              board_scheduler_deadline_ms(site),
                              proctor_deadline_ms(site),
                              mailer_deadline_ms(site),
                              site->heartbeat_ms,
                              stop_deadline_ms(stop),
                              site->writer.due_ms};
    return clock_timeout_ms(clock_soonest_ms(deadlines_ms, ARRAY_COUNT(deadlines_ms)));
}

// While it stops, the site still answers: what is submitted then waits for the next start.
static bool serve(struct site *site, const char *url, struct error *err)
{
    enum {
        STOP,
        HASHER,
        PROVIDER,
        MAILER,
        READERS,
        SOCKETS,
        DISPATCH
    };
    struct stop stop = {.fd = site->settings->stop_fd, .limit_ms = site->settings->drain_limit_ms};
    for (bool announced = false; !stop_is_due(&stop, site->dispatch.job_count);) {
        struct pollfd watched[DISPATCH + DISPATCH_MAX_WATCHED] = {
            [STOP] = {.fd = stop.fd, .events = POLLIN},
            [HASHER] = {.fd = pool_fd(site->hasher), .events = POLLIN},
            [PROVIDER] = {.fd = site->oidc ? pool_fd(site->provider_pool) : -1, .events = POLLIN},
            [MAILER] = {.fd = mailer_fd(site), .events = POLLIN},
            [READERS] = {.fd = readers_fd(site->readers), .events = POLLIN},
            [SOCKETS] = {.fd = http_fd(site->http), .events = POLLIN},
        };
        size_t count = DISPATCH + dispatch_watch(&site->dispatch, watched + DISPATCH);
        if (poll(watched, count, poll_timeout_ms(site, &stop)) < 0 && errno != EINTR) {
            return error_errno(err, "cannot wait for events");
        }
        if (watched[STOP].revents) {
            stop_hear(&stop);
            dispatch_begin_stopping(&site->dispatch);
        }
        if (watched[HASHER].revents) {
            pool_collect(site->hasher);
        }
        if (watched[PROVIDER].revents) {
            pool_collect(site->provider_pool);
        }
        streams_beat(site);
        http_turn(site->http);
        writer_turn(site);
        mailer_turn(site, watched[MAILER].revents);
        board_scheduler_turn(site);
        readers_turn(site->readers, wal_scrub_is_owed(site->db), clock_monotonic_ms());
        if (!dispatch_turn(&site->dispatch, watched + DISPATCH, err)) {
            return false;
        }
        proctor_catch_up(site);
        proctor_turn(site, site->settings->now_ms());
        if (!announced && dispatch_has_started(&site->dispatch)) {
            announced = true;
            if (!announce(site, url, err)) {
                return false;
            }
        }
    }
    // Sends the last verdicts to those who wait for them.
    http_turn(site->http);
    return true;
}

bool server_run(const struct server_settings *settings, struct error *err)
{
    CLEANUP(site_close)
    struct site site = {.settings = settings, .standings = STANDINGS_CACHE_EMPTY};
    AUTO_FREE char *url = NULL;
    return site_open(&site, &url, err) && serve(&site, url, err);
}
