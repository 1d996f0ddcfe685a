// In the executor: notes a round's launches, copies and fills, and in a timed round puts an event
// after each. Events take time, so a traced round is never one that is scored.
#pragma once

#include "judge/boxed/service/timeline.h"
#include "judge/wire/trace.h"

struct session;
struct tracer;

// Forgets the last round. Makes the tracer where *tracer is NULL; it lasts as long as the process.
void tracer_begin(struct tracer **tracer, const struct session *session);

// These stand round each piece of work, as it goes to its stream. `start` is the clock's event, or
// NULL in an untimed round; `gated` is whether the device is still held back.
void tracer_before(struct tracer *tracer, const struct work *work, struct device_stream *stream,
                   struct device_event *start, bool gated);
void tracer_after(struct tracer *tracer, struct device_stream *stream);

// Once the round is over.
const struct trace *tracer_finish(struct tracer *tracer);
