#include "judge/explain/inspection/spans.h"

#include <stdlib.h>
#include <sys/param.h>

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

static double to_us(int64_t ns)
{
    return (double)ns / 1e3;
}

static void add_spans(struct result_span_list *list, const struct trace *trace)
{
    static const enum activity kinds[SPAN_KINDS] = {[SPAN_LAUNCH] = ACTIVITY_LAUNCH,
                                                    [SPAN_FILL] = ACTIVITY_FILL,
                                                    [SPAN_COPY] = ACTIVITY_COPY,
                                                    [SPAN_UPLOAD] = ACTIVITY_UPLOAD,
                                                    [SPAN_DOWNLOAD] = ACTIVITY_DOWNLOAD};
    int streams[LANE_COUNT] = {0};
    int stream_count = 0;
    for (uint32_t i = 0; i < trace->span_count; i++) {
        const struct span *span = &trace->spans[i];
        if (span->lane && !streams[span->lane]) {
            streams[span->lane] = ++stream_count;
        }
        struct result_span *item = ITEMS_ADD(list);
        *item = (struct result_span){.kind = kinds[span->kind],
                                     .stream = streams[span->lane],
                                     .start_us = to_us(span->start_ns),
                                     .duration_us = to_us(span->end_ns - span->start_ns)};
        if (span->kind == SPAN_LAUNCH) {
            SET(item, blocks, (int64_t)span->amount);
        } else {
            SET(item, bytes, (int64_t)span->amount);
        }
        if (span->kind == SPAN_LAUNCH && span->kernel < trace->kernel_count) {
            SET(item, kernel, span->kernel);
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

static void add_wait(struct result_interval_list *list, int64_t start_ns, int64_t end_ns)
{
    if (end_ns - start_ns > EVENT_GAP_NS) {
        *ITEMS_ADD(list) = (struct result_interval){to_us(start_ns), to_us(end_ns - start_ns)};
    }
}

// The times when every stream was idle for want of work. Other gaps are the cost of our events.
static void add_waits(struct result_interval_list *list, const struct trace *trace,
                      int64_t total_ns)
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

struct result_timeline trace_timeline(const struct trace *trace, int64_t total_ns)
{
    struct result_timeline timeline = {.total_us = to_us(total_ns),
                                       .left_out = trace->spans_left_out};
    add_spans(&timeline.spans, trace);
    add_waits(&timeline.waits, trace, total_ns);
    return timeline;
}
