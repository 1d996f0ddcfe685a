#include "server/server.h"

#include <errno.h>
#include <poll.h>
#include <sodium.h>
#include <string.h>
#include <sys/resource.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "db/settings.h"
#include "db/users.h"
#include "server/hasher.h"
#include "server/limiter.h"
#include "server/links.h"
#include "server/listener.h"
#include "server/proctor.h"
#include "server/router.h"
#include "server/streams.h"
#include "server/tracks.h"

static bool record_problems(struct site *site, struct error *err)
{
    AUTO_FREE char *bundled_folder = path_of_shared("problems");
    AUTO_ROLLBACK struct txn txn = {0};
    bool ok = txn_begin(site->db, &txn, err) && settings_clear_problems(site->db, err);
    for (size_t i = 0; ok && i < site->catalogue.count; i++) {
        const struct problem *problem = site->catalogue.problems[i];
        AUTO_FREE char *if_bundled = string_format("%s/%s", bundled_folder, problem->slug);
        ok = settings_add_problem(site->db, problem->slug, problem->version, problem->title,
                                  strcmp(problem->folder, if_bundled) == 0, err);
    }
    return ok && txn_commit(&txn, err);
}

// A connection that is being sent a file holds two descriptors.
static void allow_descriptors(void)
{
    rlim_t wanted = 2 * HTTP_MAX_CONNECTIONS + 64;
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < wanted) {
        limit.rlim_cur = wanted < limit.rlim_max ? wanted : limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

static void on_dispatch_change(void *site)
{
    streams_update(site);
}

static bool site_open(struct site *site, char **url, struct error *err)
{
    const struct server_settings *settings = site->settings;
    if (sodium_init() < 0) {
        return error_set(err, ERROR_SYSTEM, "cannot start libsodium");
    }
    allow_descriptors();
    site->limiter = limiter_new();
    struct http_handler handler = {site, router_body_limit, router_answer};
    AUTO_CLOSE int listener = -1;
    return catalogue_load(settings->problems_folder, &site->catalogue, err) &&
           tracks_load(settings->tracks_file, &site->catalogue, &site->tracks, err) &&
           db_open(settings->data_folder, &site->db, err) && record_problems(site, err) &&
           proctor_start(site, err) && upkeep_start(site, err) &&
           listener_open(settings->listen, &listener, url, err) &&
           hasher_start(&site->hasher, err) && http_start(&listener, &handler, &site->http, err) &&
           dispatch_start(&site->dispatch, site->db, settings, on_dispatch_change, site, err);
}

// The hasher goes first, since its tasks belong to connections.
static void site_close(struct site *site)
{
    hasher_stop(&site->hasher);
    http_stop(&site->http);
    dispatch_stop(&site->dispatch);
    limiter_free(&site->limiter);
    standings_free(&site->last_standings);
    reply_cache_clear(&site->replies);
    db_close(&site->db);
    cJSON_Delete(site->tracks);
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
        setup_url = string_format("%s%s", url, json_string_or(link, "path", ""));
    }
    site->settings->on_ready(url, setup_url);
    return true;
}

static int poll_timeout_ms(struct site *site)
{
    int64_t deadlines[] = {http_deadline_ms(site->http), dispatch_deadline_ms(&site->dispatch),
                           upkeep_deadline_ms(site), clock_monotonic_ms() + PROCTOR_TURN_MS};
    int64_t soonest = site->heartbeat_ms;
    for (size_t i = 0; i < ARRAY_COUNT(deadlines); i++) {
        soonest = deadlines[i] < soonest ? deadlines[i] : soonest;
    }
    int64_t now = clock_monotonic_ms();
    return soonest > now ? (int)(soonest - now) : 0;
}

static bool serve(struct site *site, const char *url, struct error *err)
{
    enum {
        STOP,
        HASHER,
        WORKER,
        SOCKETS
    };
    for (bool announced = false;;) {
        struct pollfd watched[] = {
            [STOP] = {.fd = site->settings->stop_fd, .events = POLLIN},
            [HASHER] = {.fd = hasher_fd(site->hasher), .events = POLLIN},
            [WORKER] = worker_watch(&site->dispatch.worker),
            [SOCKETS] = {.fd = http_fd(site->http), .events = POLLIN},
        };
        if (poll(watched, ARRAY_COUNT(watched), poll_timeout_ms(site)) < 0 && errno != EINTR) {
            return error_errno(err, "cannot wait for events");
        }
        if (watched[STOP].revents) {
            return true;
        }
        if (watched[HASHER].revents) {
            hasher_collect(site->hasher);
        }
        streams_beat(site);
        http_turn(site->http);
        upkeep_turn(site);
        if (!dispatch_turn(&site->dispatch, watched[WORKER].revents, err)) {
            return false;
        }
        proctor_turn(site, site->settings->now_ms());
        if (!announced && site->dispatch.ready) {
            announced = true;
            if (!announce(site, url, err)) {
                return false;
            }
        }
    }
}

bool server_run(const struct server_settings *settings, struct error *err)
{
    CLEANUP(site_close) struct site site = {.settings = settings};
    AUTO_FREE char *url = NULL;
    return site_open(&site, &url, err) && serve(&site, url, err);
}
