// What a load balancer and Prometheus read.
#include <inttypes.h>

#include "base/memory.h"
#include "server/handlers.h"

bool health_get(struct request *request, struct error *err)
{
    (void)err;
    bool healthy = dispatch_describe_health(&request->site->dispatch, request->reply);
    AUTO_FREE char *text = json_print(request->reply);
    http_respond(request->exchange, healthy ? 200 : 503, "application/json", text);
    return true;
}

static void introduce(struct buffer *text, const char *name, const char *type, const char *help)
{
    buffer_printf(text, "# HELP warpjudge_%s %s\n# TYPE warpjudge_%s %s\n", name, help, name, type);
}

bool metrics_get(struct request *request, struct error *err)
{
    (void)err;
    const struct site *site = request->site;
    const struct dispatch *dispatch = &site->dispatch;
    struct dispatch_counts counts = dispatch_count(dispatch);
    const struct {
        const char *name;
        const char *type;
        const char *help;
        uint64_t value;
    } plain[] = {
        {"judges_up", "gauge", "Judges that can take a job.", counts.judges_up},
        {"jobs_waiting", "gauge", "Submissions that wait.", (uint64_t)dispatch->waiting},
        {"jobs_running", "gauge", "Submissions being judged.", dispatch->flight_count},
        {"event_streams", "gauge", "Open event streams.", site->stream_count},
        {"job_retries_total", "counter", "Jobs put back after our fault.", dispatch->retries},
        {"judge_restarts_total", "counter", "Workers started after the first.", counts.restarts},
    };
    AUTO_BUFFER struct buffer text = {0};
    for (size_t i = 0; i < ARRAY_COUNT(plain); i++) {
        introduce(&text, plain[i].name, plain[i].type, plain[i].help);
        buffer_printf(&text, "warpjudge_%s %" PRIu64 "\n", plain[i].name, plain[i].value);
    }
    introduce(&text, "verdicts_total", "counter", "Verdicts recorded.");
    for (enum verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        buffer_printf(&text, "warpjudge_verdicts_total{verdict=\"%s\"} %" PRIu64 "\n",
                      verdict_name(verdict), dispatch->verdicts[verdict]);
    }
    introduce(&text, "http_responses_total", "counter", "HTTP responses.");
    for (unsigned hundreds = 2; hundreds <= 5; hundreds++) {
        buffer_printf(&text, "warpjudge_http_responses_total{status=\"%uxx\"} %" PRIu64 "\n",
                      hundreds, http_response_count(site->http, hundreds));
    }
    http_respond(request->exchange, 200, "text/plain; version=0.0.4", buffer_text(&text));
    return true;
}
