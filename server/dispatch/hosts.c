#include "server/dispatch/hosts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/memory.h"

#define LOST_KEPT_MS (60 * 60 * 1000LL)

struct host *hosts_find(const struct hosts *hosts, const char *address)
{
    struct host *host = LIST_FIRST(&hosts->list);
    while (host && strcmp(host->address, address) != 0) {
        host = LIST_NEXT(host, neighbours);
    }
    return host;
}

static bool read_reports(const cJSON *status, struct judge_report *reports, size_t *count,
                         struct error *err)
{
    const cJSON *judges = json_member(status, "judges");
    if (!cJSON_IsArray(judges) || !judges->child || cJSON_GetArraySize(judges) > HOST_MAX_JUDGES) {
        return error_set(err, ERROR_INVALID, "\"judges\" must list 1 to %d", HOST_MAX_JUDGES);
    }
    for (const cJSON *judge = judges->child; judge; judge = judge->next) {
        if (!report_read(judge, &reports[(*count)++], err)) {
            return false;
        }
    }
    return true;
}

static struct host *add_host(struct hosts *hosts, const char *address, const char *name)
{
    struct host *host = memory_new(1, sizeof *host);
    snprintf(host->address, sizeof host->address, "%s", address);
    snprintf(host->name, sizeof host->name, "%s", name);
    LIST_INSERT_HEAD(&hosts->list, host, neighbours);
    log_info("the worker %s has joined", host->name);
    return host;
}

static void update_judge(struct hosts *hosts, struct host *host, size_t index,
                         const struct judge_report *report, bool leaving)
{
    if (index == host->judge_count) {
        host->judges[host->judge_count++] = registry_add(hosts->registry, host->name, index);
        host->judges[index]->host = host;
    }
    struct registered_judge *judge = host->judges[index];
    if (report->state == JUDGE_DOWN && judge->report.state == JUDGE_UP) {
        log_error("%s is down: %s", judge->name, report->message);
    }
    hosts->registry->changed |= leaving != judge->leaving;
    judge->leaving = leaving;
    registry_update(hosts->registry, judge, report);
}

bool hosts_hear_status(struct hosts *hosts, const char *address, const cJSON *status,
                       struct host **host, struct error *err)
{
    struct judge_report reports[HOST_MAX_JUDGES];
    size_t count = 0;
    const char *name = NULL;
    if (!json_get_string(status, "host", &name, err) ||
        !read_reports(status, reports, &count, err)) {
        return false;
    }
    *host = hosts_find(hosts, address);
    size_t known = *host ? (*host)->judge_count : 0;
    if (count > known && hosts->registry->count + count - known > REGISTRY_MAX_REMOTE_JUDGES) {
        return error_set(err, ERROR_TOO_MANY, "the site has %d judges", REGISTRY_MAX_REMOTE_JUDGES);
    }
    *host = *host ? *host : add_host(hosts, address, name);
    if ((*host)->lost) {
        log_info("the worker %s is back", (*host)->name);
    }
    (*host)->lost = false;
    (*host)->heard_ms = clock_monotonic_ms();
    for (size_t i = 0; i < count; i++) {
        update_judge(hosts, *host, i, &reports[i], json_bool_or(status, "leaving", false));
    }
    return true;
}

void host_lose(struct hosts *hosts, struct host *host, const char *reason)
{
    host->lost = true;
    for (size_t i = 0; i < host->judge_count; i++) {
        struct judge_report report = host->judges[i]->report;
        report.state = JUDGE_DOWN;
        snprintf(report.message, sizeof report.message, "%s", reason);
        registry_update(hosts->registry, host->judges[i], &report);
    }
}

void host_remove(struct hosts *hosts, struct host *host)
{
    for (size_t i = 0; i < host->judge_count; i++) {
        registry_remove(hosts->registry, host->judges[i]);
    }
    LIST_REMOVE(host, neighbours);
    free(host);
}

static bool can_forget(const struct hosts *hosts, const struct host *lost, int64_t now_ms)
{
    bool forget = now_ms - lost->heard_ms > LOST_KEPT_MS;
    for (const struct host *host = LIST_FIRST(&hosts->list); host;
         host = LIST_NEXT(host, neighbours)) {
        forget |=
            host->heard_ms > lost->heard_ms && !host->lost && strcmp(host->name, lost->name) == 0;
    }
    for (size_t i = 0; i < lost->judge_count; i++) {
        forget &= !lost->judges[i]->held;
    }
    return forget;
}

void hosts_sweep(struct hosts *hosts, int64_t silence_limit_ms)
{
    int64_t now_ms = clock_monotonic_ms();
    for (struct host *host = LIST_FIRST(&hosts->list), *next = NULL; host; host = next) {
        next = LIST_NEXT(host, neighbours);
        if (!host->lost && now_ms - host->heard_ms > silence_limit_ms) {
            log_error("the worker %s has fallen silent", host->name);
            host_lose(hosts, host, "its host has fallen silent");
        } else if (host->lost && can_forget(hosts, host, now_ms)) {
            host_remove(hosts, host);
        }
    }
}

void hosts_free(struct hosts *hosts)
{
    for (struct host *host = LIST_FIRST(&hosts->list), *next = NULL; host; host = next) {
        next = LIST_NEXT(host, neighbours);
        free(host);
    }
}
