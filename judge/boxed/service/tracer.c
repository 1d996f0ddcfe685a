#include "judge/boxed/service/tracer.h"

#include <stdio.h>
#include <string.h>

#include "base/address_space.h"
#include "base/memory.h"
#include "judge/boxed/service/session.h"

struct tracer {
    const struct session *session;
    struct device_event *events[TRACE_MAX_SPANS][2];

    struct trace trace;
    const struct device_kernel *kernels[TRACE_MAX_KERNELS];
    struct device_event *starts[TRACE_MAX_SPANS];
    struct device_event *origin;
    uint32_t lanes;
    bool span_open;
};

void tracer_begin(struct tracer **tracer, const struct session *session)
{
    if (!*tracer) {
        *tracer = memory_new(1, sizeof **tracer);
        (*tracer)->session = session;
        for (size_t i = 0; i < TRACE_MAX_SPANS; i++) {
            (*tracer)->events[i][0] = DEVICE_CALL(session->device, event_new, true);
            (*tracer)->events[i][1] = DEVICE_CALL(session->device, event_new, true);
        }
    }
    memset(&(*tracer)->trace, 0, sizeof(struct trace));
    (*tracer)->lanes = 0;
}

static double threads_of(const struct launch_shape *shape)
{
    return sides_volume(shape->grid) * sides_volume(shape->block);
}

// Returns the kernel's number, which is TRACE_MAX_KERNELS where there is no room for it.
static uint32_t count_launch(struct tracer *tracer, const struct device_launch *launch)
{
    struct trace *trace = &tracer->trace;
    uint32_t number = 0;
    while (number < trace->kernel_count && tracer->kernels[number] != launch->kernel) {
        number++;
    }
    if (number < TRACE_MAX_KERNELS) {
        struct traced_kernel *kernel = &trace->kernels[number];
        tracer->kernels[number] = launch->kernel;
        trace->kernel_count += number == trace->kernel_count;
        kernel->launches++;
        if (threads_of(&launch->shape) > threads_of(&kernel->largest)) {
            kernel->largest = launch->shape;
        }
    }
    return number;
}

static bool is_on_host(const struct tracer *tracer, uint64_t address)
{
    return address_is_host_shared(address) ||
           address - (uintptr_t)tracer->session->memory.transfer < TRANSFER_BYTES;
}

// False for work that takes no time.
static bool describe(struct tracer *tracer, const struct work *work, struct span *span)
{
    switch (work->kind) {
    case WORK_LAUNCH:
        span->kind = SPAN_LAUNCH;
        span->kernel = count_launch(tracer, &work->launch);
        span->amount = (uint64_t)sides_volume(work->launch.shape.grid);
        return true;
    case WORK_COPY:
        span->kind = is_on_host(tracer, work->block.to)     ? SPAN_DOWNLOAD
                     : is_on_host(tracer, work->block.from) ? SPAN_UPLOAD
                                                            : SPAN_COPY;
        span->amount = work->block.bytes * (work->block.rows.more + 1);
        return true;
    case WORK_FILL:
        span->kind = SPAN_FILL;
        span->amount = work->block.bytes * (work->block.rows.more + 1);
        return true;
    default:
        return false;
    }
}

void tracer_before(struct tracer *tracer, const struct work *work, struct device_stream *stream,
                   struct device_event *start, bool gated)
{
    struct trace *trace = &tracer->trace;
    struct span span = {.lane = work->lane, .late = !gated};
    if (!describe(tracer, work, &span) || !start) {
        return;
    }
    if (trace->span_count == TRACE_MAX_SPANS) {
        trace->spans_left_out++;
        return;
    }
    uint32_t number = trace->span_count++;
    trace->spans[number] = span;
    tracer->origin = start;
    tracer->span_open = true;
    tracer->lanes |= 1U << work->lane;
    // Work that was queued on the only stream starts as its forerunner ends, and a second event
    // between the two would show a gap that the scored rounds do not have.
    if (gated && tracer->lanes == 1U << work->lane) {
        tracer->starts[number] = number ? tracer->events[number - 1][1] : start;
    } else {
        tracer->starts[number] = tracer->events[number][0];
        DEVICE_CALL(tracer->session->device, event_record, tracer->starts[number], stream);
    }
}

void tracer_after(struct tracer *tracer, struct device_stream *stream)
{
    if (tracer->span_open) {
        tracer->span_open = false;
        DEVICE_CALL(tracer->session->device, event_record,
                    tracer->events[tracer->trace.span_count - 1][1], stream);
    }
}

static int64_t time_of(const struct tracer *tracer, struct device_event *event)
{
    return (int64_t)(1e6 *
                     DEVICE_CALL(tracer->session->device, event_elapsed_ms, tracer->origin, event));
}

const struct trace *tracer_finish(struct tracer *tracer)
{
    const struct session *session = tracer->session;
    struct trace *trace = &tracer->trace;
    for (uint32_t i = 0; i < trace->span_count; i++) {
        trace->spans[i].start_ns = time_of(tracer, tracer->starts[i]);
        trace->spans[i].end_ns = time_of(tracer, tracer->events[i][1]);
    }
    for (uint32_t i = 0; i < trace->kernel_count; i++) {
        for (size_t known = 0; known < session->kernel_count; known++) {
            if (&session->kernels[known]->device == tracer->kernels[i]) {
                snprintf(trace->kernels[i].name, TRACE_NAME_BYTES, "%s",
                         session->kernels[known]->name);
            }
        }
    }
    return trace;
}
