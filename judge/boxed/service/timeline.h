// Puts a round's work on the device, and holds the clock.
//
// Untimed, work goes straight to its stream and a sync really waits. Timed, work is queued here
// until the host could observe the device, the queue is long, or solve returns. Then the timeline
// closes a gate, enqueues an L2 flush, the start event and the queue, and opens the gate, so that
// the device never waits for the host to catch up. A sync that nobody observes only orders streams.
#pragma once

#include "judge/boxed/device/device.h"
#include "judge/wire/trace.h"

// A lane is a real stream. Lane 0 is the legacy default stream, then come the blocking ones.
#define FIRST_NONBLOCKING_LANE 16
// The last few of each kind have a higher priority.
#define URGENT_LANES 4
#define ALL_LANES UINT32_MAX

static inline bool lane_is_urgent(int lane)
{
    return lane % FIRST_NONBLOCKING_LANE >= FIRST_NONBLOCKING_LANE - URGENT_LANES;
}

#define TIMELINE_QUEUE_LENGTH 256

enum work_kind {
    WORK_LAUNCH,
    WORK_COPY,
    WORK_FILL,
    WORK_BLAS,
    WORK_RECORD,
    WORK_WAIT,
    WORK_ORDER, // the timeline's own: later work follows what `lanes` have so far
};

struct work {
    enum work_kind kind;
    int lane;
    union {
        struct device_launch launch;
        struct {
            uint64_t to;
            uint64_t from;
            uint64_t bytes;
            uint32_t word;
            struct rows rows;
        } block;
        struct blas_call blas;
        struct device_event *event;
        uint32_t lanes;
    };
};

struct timeline_clock {
    struct device_launch flush; // must outlive the timeline, with its parameters
    // Called just before the gate opens, and as soon as the end event is seen.
    void (*notify)(void *context, bool started);
    void *context;
};

struct timeline;
struct tracer;

// Like the device, it lasts as long as the process.
struct timeline *timeline_new(struct device *device);
// Needed before a timed round.
MUST_USE bool timeline_set_clock(struct timeline *timeline, struct timeline_clock clock,
                                 struct error *err);

void timeline_begin(struct timeline *timeline, bool timed);
// Shows the tracer each piece of this round's work.
void timeline_trace(struct timeline *timeline, struct tracer *tracer);
// Makes the lane's stream, where it has none. Lane 0 needs no opening.
void timeline_open_lane(struct timeline *timeline, int lane);
// Copies what it keeps, but for the kernel and the regions.
void timeline_add(struct timeline *timeline, const struct work *work);
// A sync of `lanes`, a bit for each. It really waits if `observed`, or if the round is untimed.
void timeline_synchronize(struct timeline *timeline, uint32_t lanes, bool observed);
// Sends the queue to the device, if it still waits.
void timeline_release(struct timeline *timeline);
// Before a query: releases, and really waits for the syncs that have only ordered streams so far.
void timeline_settle(struct timeline *timeline);
bool timeline_lane_is_idle(struct timeline *timeline, int lane);
// Solve has returned: waits for every stream. Returns the time, or 0 for an untimed round.
int64_t timeline_finish(struct timeline *timeline);
