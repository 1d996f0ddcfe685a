// What a load balancer and Prometheus read.
#include <inttypes.h>

#include "base/memory.h"
#include "db/reserve.h"
#include "server/accounts/secret.h"
#include "server/api/handlers.h"

bool health_get(struct request *request, struct error *err)
{
    (void)err;
    bool healthy = dispatch_describe_health(
        &request->site->dispatch,
        request->caller.role == ROLE_ADMIN ? AUDIENCE_ADMIN : AUDIENCE_ANYONE, request->reply);
    AUTO_FREE char *text = json_print(request->reply);
    http_respond(request->exchange, healthy ? 200 : 503, "application/json", text);
    return true;
}

static void introduce(struct buffer *text, const char *name, const char *type, const char *help)
{
    buffer_printf(text, "# HELP warpjudge_%s %s\n# TYPE warpjudge_%s %s\n", name, help, name, type);
}

static void write_plain(const struct site *site, const struct disk_use *disk, struct buffer *text)
{
    const struct dispatch *dispatch = &site->dispatch;
    const struct connections *connections = http_connections(site->http);
    struct dispatch_counts counts = dispatch_count(dispatch);
    const struct {
        const char *name;
        const char *type;
        const char *help;
        uint64_t value;
    } plain[] = {
        {"judges_up", "gauge", "Judges that can take a job.", counts.judges_up},
        {"judges_down", "gauge", "Judges that have failed or withdrawn.", counts.judges_down},
        {"judge_slots", "gauge", "Jobs that the judges can hold at once.", counts.slots},
        {"jobs_waiting", "gauge", "Submissions that wait.", (uint64_t)dispatch->waiting},
        {"jobs_running", "gauge", "Submissions being judged.", dispatch->job_count},
        {"database_failing", "gauge", "1 while verdicts cannot be written.",
         dispatch->database_retry_ms != 0},
        {"disk_full", "gauge", "1 while submissions are refused for want of room.", disk->full},
        {"event_streams", "gauge", "Open event streams.", site->stream_count},
        {"connections", "gauge", "Open connections.", connections->count},
        {"connections_timed_out_total", "counter", "Ended for being slow.", connections->timed_out},
        {"connections_displaced_total", "counter", "Ended to make room.", connections->displaced},
        {"job_retries_total", "counter", "Jobs put back in the queue.", dispatch->retries},
        {"judge_restarts_total", "counter", "Workers started after the first.", counts.restarts},
    };
    for (size_t i = 0; i < ARRAY_COUNT(plain); i++) {
        introduce(text, plain[i].name, plain[i].type, plain[i].help);
        buffer_printf(text, "warpjudge_%s %" PRIu64 "\n", plain[i].name, plain[i].value);
    }
    introduce(text, "build_info", "gauge", "Always 1.");
    buffer_puts(text, "warpjudge_build_info{version=\"" WARPJUDGE_VERSION "\"} 1\n");
}

static void write_verdicts(const struct dispatch *dispatch, struct buffer *text)
{
    introduce(text, "verdicts_total", "counter", "Verdicts recorded.");
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        buffer_printf(text, "warpjudge_verdicts_total{verdict=\"%s\"} %" PRIu64 "\n",
                      verdict_name(verdict), dispatch->verdicts[verdict]);
    }
    introduce(text, "verdict_seconds", "histogram", "From a submission to its verdict.");
    histogram_write(&dispatch->waits, "warpjudge_verdict_seconds", text);
}

static void write_traffic(const struct site *site, struct buffer *text)
{
    const struct traffic *traffic = &site->traffic;
    introduce(text, "http_responses_total", "counter", "HTTP responses.");
    for (unsigned hundreds = 2; hundreds <= 5; hundreds++) {
        buffer_printf(text, "warpjudge_http_responses_total{status=\"%uxx\"} %" PRIu64 "\n",
                      hundreds, http_response_count(site->http, hundreds));
    }
    introduce(text, "http_refusals_total", "counter", "Requests past a limit.");
    const uint64_t refusals[][2] = {
        {413, traffic->too_large}, {429, traffic->too_many}, {503, traffic->unavailable}};
    for (size_t i = 0; i < ARRAY_COUNT(refusals); i++) {
        buffer_printf(text, "warpjudge_http_refusals_total{status=\"%" PRIu64 "\"} %" PRIu64 "\n",
                      refusals[i][0], refusals[i][1]);
    }
    introduce(text, "http_handling_seconds", "histogram", "The event loop's time for a request.");
    histogram_write(&traffic->handling, "warpjudge_http_handling_seconds", text);
}

bool metrics_get(struct request *request, struct error *err)
{
    const struct site *site = request->site;
    if (site->settings->is_private && !site->settings->metrics_token) {
        return error_set(err, ERROR_FORBIDDEN,
                         "a private site serves its metrics only with a metrics-token");
    }
    if (site->settings->metrics_token) {
        struct secret wanted = secret_hash(site->settings->metrics_token);
        const char *given = http_bearer_token(request->exchange);
        if (!given || !secret_equals(&wanted, secret_hash(given).text)) {
            return error_set(err, ERROR_UNAUTHENTICATED,
                             "send the site's metrics-token as Authorization: Bearer");
        }
    }
    // A database that fails has a gauge of its own, which must still be served.
    struct disk_use disk = {0};
    (void)!disk_use_read(request->db, &disk, &(struct error){0});
    AUTO_BUFFER struct buffer text = {0};
    write_plain(site, &disk, &text);
    write_verdicts(&site->dispatch, &text);
    write_traffic(site, &text);
    http_respond(request->exchange, 200, "text/plain; version=0.0.4", buffer_text(&text));
    return true;
}
