#include "judge/explain/inspection/spans.h"

#include <stdlib.h>
#include <sys/param.h>

#include "judge/boxed/service/timeline.h"

// Two events in a row are this far apart at most, with no wait between them.
#define EVENT_GAP_NS 2500

void trace_tidy(struct trace *trace, int64_t total_ns)
{
    trace->kernel_count = MIN(trace->kernel_count, TRACE_MAX_KERNELS);
    trace->span_count = total_ns > 0 ? MIN(trace->span_count, TRACE_MAX_SPANS) : 0;
    for (uint32_t i = 0; i < trace->kernel_count; i++) {
        trace->kernels[i].name[TRACE_NAME_BYTES - 1] = '\0';
    }
    for (uint32_t i = 0; i < trace->span_count; i++) {
        struct span *span = &trace->spans[i];
        span->kind %= SPAN_KINDS;
        span->lane %= LANE_COUNT;
        span->start_ns = MAX(0, MIN(span->start_ns, total_ns));
        span->end_ns = MAX(span->start_ns, MIN(span->end_ns, total_ns));
    }
}

int64_t trace_kernel_ns(const struct trace *trace, uint32_t kernel)
{
    int64_t sum = 0;
    for (uint32_t i = 0; i < trace->span_count; i++) {
        const struct span *span = &trace->spans[i];
        if (span->kind == SPAN_LAUNCH && span->kernel == kernel) {
            sum += span->end_ns - span->start_ns;
        }
    }
    return sum;
}

static void add_us(cJSON *object, const char *key, int64_t ns)
{
    cJSON_AddNumberToObject(object, key, (double)ns / 1e3);
}

static void add_spans(cJSON *list, const struct trace *trace)
{
    static const char *const kinds[SPAN_KINDS] = {"launch", "fill", "copy", "upload", "download"};
    int streams[LANE_COUNT] = {0};
    int stream_count = 0;
    for (uint32_t i = 0; i < trace->span_count; i++) {
        const struct span *span = &trace->spans[i];
        if (span->lane && !streams[span->lane]) {
            streams[span->lane] = ++stream_count;
        }
        cJSON *item = json_append_object(list);
        cJSON_AddStringToObject(item, "kind", kinds[span->kind]);
        cJSON_AddNumberToObject(item, "stream", streams[span->lane]);
        add_us(item, "start_us", span->start_ns);
        add_us(item, "duration_us", span->end_ns - span->start_ns);
        cJSON_AddNumberToObject(item, span->kind == SPAN_LAUNCH ? "blocks" : "bytes",
                                (double)span->amount);
        if (span->kind == SPAN_LAUNCH && span->kernel < trace->kernel_count) {
            cJSON_AddNumberToObject(item, "kernel", span->kernel);
        }
    }
}

// When the last of the spans that start before `span` ends.
static int64_t busy_until(const struct trace *trace, const struct span *span)
{
    int64_t until = 0;
    for (const struct span *other = trace->spans; other < trace->spans + trace->span_count;
         other++) {
        if (other->start_ns < span->start_ns ||
            (other->start_ns == span->start_ns && other < span)) {
            until = MAX(until, other->end_ns);
        }
    }
    return until;
}

static void add_wait(cJSON *list, int64_t start_ns, int64_t end_ns)
{
    if (end_ns - start_ns > EVENT_GAP_NS) {
        cJSON *item = json_append_object(list);
        add_us(item, "start_us", start_ns);
        add_us(item, "duration_us", end_ns - start_ns);
    }
}

// The times when every stream was idle for want of work. Other gaps are the cost of our events.
static void add_waits(cJSON *list, const struct trace *trace, int64_t total_ns)
{
    int64_t last_ns = 0;
    bool host_looks = false;
    for (uint32_t i = 0; i < trace->span_count; i++) {
        const struct span *span = &trace->spans[i];
        if (span->late) {
            add_wait(list, busy_until(trace, span), span->start_ns);
        }
        last_ns = MAX(last_ns, span->end_ns);
        host_looks |= span->late || span->kind == SPAN_DOWNLOAD;
    }
    if (host_looks && !trace->spans_left_out) {
        add_wait(list, last_ns, total_ns);
    }
}

cJSON *trace_timeline(const struct trace *trace, int64_t total_ns)
{
    cJSON *timeline = cJSON_CreateObject();
    add_us(timeline, "total_us", total_ns);
    add_spans(cJSON_AddArrayToObject(timeline, "spans"), trace);
    add_waits(cJSON_AddArrayToObject(timeline, "waits"), trace, total_ns);
    cJSON_AddNumberToObject(timeline, "left_out", trace->spans_left_out);
    return timeline;
}
