#include "judge/boxed/service/timeline.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "judge/boxed/service/gate.h"
#include "judge/boxed/service/tracer.h"

#define BIT(lane) (1U << (lane))
#define FOR_LANES(lane, mask)                                                                      \
    for (int lane = 0; (lane) < LANE_COUNT; (lane)++) /* NOLINT(bugprone-macro-parentheses) */     \
        if ((mask) & BIT(lane))

struct lane {
    struct device_stream *stream;
    struct device_event *mark; // where the last sync left this lane
    uint32_t follows;          // lanes whose marks its next work must wait for
};

// A bit for each lane.
struct lane_sets {
    uint32_t open;       // named by the program in this round
    uint32_t used;       // has had work
    uint32_t launched;   // has had a kernel
    uint32_t mark_due;   // synced, but the mark is not recorded yet: with one lane it never is
    uint32_t not_waited; // synced without really waiting
};

struct timeline {
    struct device *device;
    struct lane lanes[LANE_COUNT];
    struct lane_sets sets;
    int last_lane;

    bool timed;
    bool holding;
    struct tracer *tracer; // of this round, or NULL
    struct work queue[TIMELINE_QUEUE_LENGTH];
    size_t queued;

    struct timeline_clock clock;
    struct gate *gate;
    struct device_event *start;
    struct device_event *end;
};

struct timeline *timeline_new(struct device *device)
{
    struct timeline *timeline = memory_new(1, sizeof *timeline);
    timeline->device = device;
    timeline->lanes[0].mark = DEVICE_CALL(device, event_new, false);
    return timeline;
}

bool timeline_set_clock(struct timeline *timeline, struct timeline_clock clock, struct error *err)
{
    timeline->clock = clock;
    timeline->start = DEVICE_CALL(timeline->device, event_new, true);
    timeline->end = DEVICE_CALL(timeline->device, event_new, true);
    return gate_new(timeline->device, &timeline->gate, err);
}

void timeline_begin(struct timeline *timeline, bool timed)
{
    BUG_UNLESS(timeline->queued == 0 && (!timed || timeline->gate));
    timeline->timed = timeline->holding = timed;
    timeline->tracer = NULL;
    timeline->sets = (struct lane_sets){.open = BIT(0)};
    FOR_LANES(lane, ALL_LANES)
    {
        timeline->lanes[lane].follows = 0;
    }
}

void timeline_trace(struct timeline *timeline, struct tracer *tracer)
{
    timeline->tracer = tracer;
}

void timeline_open_lane(struct timeline *timeline, int lane)
{
    struct lane *opened = &timeline->lanes[lane];
    if (!opened->mark) {
        opened->stream = DEVICE_CALL(timeline->device, stream_new, lane < FIRST_NONBLOCKING_LANE,
                                     lane_is_urgent(lane));
        opened->mark = DEVICE_CALL(timeline->device, event_new, false);
    }
    timeline->sets.open |= BIT(lane);
}

static void record_due_mark(struct timeline *timeline, int lane)
{
    if (timeline->sets.mark_due & BIT(lane)) {
        timeline->sets.mark_due &= ~BIT(lane);
        DEVICE_CALL(timeline->device, event_record, timeline->lanes[lane].mark,
                    timeline->lanes[lane].stream);
    }
}

static void order_after(struct timeline *timeline, uint32_t lanes)
{
    lanes &= timeline->sets.used;
    timeline->sets.mark_due |= lanes;
    FOR_LANES(lane, ALL_LANES)
    {
        timeline->lanes[lane].follows |= lanes & ~BIT(lane);
    }
}

// Makes the lane wait for the start event and for earlier syncs.
static struct device_stream *enter_lane(struct timeline *timeline, int number)
{
    struct lane *lane = &timeline->lanes[number];
    if (timeline->timed && !(timeline->sets.used & BIT(number))) {
        DEVICE_CALL(timeline->device, stream_wait_event, lane->stream, timeline->start);
    }
    FOR_LANES(other, lane->follows)
    {
        record_due_mark(timeline, other);
        DEVICE_CALL(timeline->device, stream_wait_event, lane->stream, timeline->lanes[other].mark);
    }
    lane->follows = 0;
    // Other lanes must follow the work before the sync, and not what comes now.
    if (timeline->sets.open != BIT(number)) {
        record_due_mark(timeline, number);
    }
    timeline->sets.used |= BIT(number);
    timeline->last_lane = number;
    return lane->stream;
}

static void launch(struct timeline *timeline, const struct work *work, struct device_stream *stream)
{
    // A lane's first launch may not begin while the flush still runs.
    struct device_launch allowed = work->launch;
    allowed.shape.overlaps_previous &= (timeline->sets.launched & BIT(work->lane)) != 0;
    timeline->sets.launched |= BIT(work->lane);
    DEVICE_CALL(timeline->device, launch, &allowed, stream);
}

static void write_block(struct device *device, const struct work *work,
                        struct device_stream *stream)
{
    const __typeof__(work->block) *block = &work->block;
    if (work->kind == WORK_COPY && block->rows.more) {
        DEVICE_CALL(device, copy_rows, block->to, block->from, block->bytes, block->rows, stream);
    } else if (work->kind == WORK_COPY) {
        DEVICE_CALL(device, copy, block->to, block->from, block->bytes, stream);
    } else if (block->rows.more) {
        DEVICE_CALL(device, fill_rows, block->to, block->word, block->bytes, block->rows, stream);
    } else {
        DEVICE_CALL(device, fill, block->to, block->word, block->bytes, stream);
    }
}

static void perform(struct timeline *timeline, const struct work *work)
{
    if (work->kind == WORK_ORDER) {
        order_after(timeline, work->lanes);
        return;
    }
    struct device *device = timeline->device;
    struct device_stream *stream = enter_lane(timeline, work->lane);
    if (timeline->tracer) {
        tracer_before(timeline->tracer, work, stream, timeline->timed ? timeline->start : NULL,
                      timeline->holding);
    }
    switch (work->kind) {
    case WORK_LAUNCH:
        launch(timeline, work, stream);
        break;
    case WORK_COPY:
    case WORK_FILL:
        write_block(device, work, stream);
        break;
    case WORK_BLAS:
        DEVICE_CALL(device, blas_call, &work->blas, stream);
        break;
    case WORK_RECORD:
        DEVICE_CALL(device, event_record, work->event, stream);
        break;
    default:
        DEVICE_CALL(device, stream_wait_event, stream, work->event);
    }
    if (timeline->tracer) {
        tracer_after(timeline->tracer, stream);
    }
}

// The clock starts on the lane of the first work and ends on that of the last. Work on one stream,
// whichever it is, then pays for no hop between streams.
static void start_clock(struct timeline *timeline)
{
    int first = 0;
    for (size_t i = timeline->queued; i-- > 0;) {
        first = timeline->queue[i].kind == WORK_ORDER ? first : timeline->queue[i].lane;
    }
    struct device_stream *stream = timeline->lanes[first].stream;
    gate_close(timeline->gate, stream);
    DEVICE_CALL(timeline->device, launch, &timeline->clock.flush, stream);
    DEVICE_CALL(timeline->device, event_record, timeline->start, stream);
    timeline->sets.used = BIT(first);
    timeline->last_lane = first;
}

static void stop_clock(struct timeline *timeline)
{
    order_after(timeline, ALL_LANES & ~BIT(timeline->last_lane));
    timeline->sets.mark_due &= ~BIT(timeline->last_lane);
    DEVICE_CALL(timeline->device, event_record, timeline->end,
                enter_lane(timeline, timeline->last_lane));
}

// Leaves the gate closed.
static void enqueue_all(struct timeline *timeline)
{
    start_clock(timeline);
    for (size_t i = 0; i < timeline->queued; i++) {
        struct work *work = &timeline->queue[i];
        perform(timeline, work);
        if (work->kind == WORK_LAUNCH) {
            free((void *)work->launch.parameters);
        }
    }
    timeline->queued = 0;
}

static void open_gate(struct timeline *timeline)
{
    timeline->holding = false;
    timeline->clock.notify(timeline->clock.context, true);
    gate_open(timeline->gate);
}

void timeline_release(struct timeline *timeline)
{
    if (timeline->holding) {
        enqueue_all(timeline);
        open_gate(timeline);
    }
}

void timeline_add(struct timeline *timeline, const struct work *work)
{
    if (!timeline->holding) {
        perform(timeline, work);
        return;
    }
    struct work *kept = &timeline->queue[timeline->queued++];
    *kept = *work;
    if (work->kind == WORK_LAUNCH) {
        size_t bytes = work->launch.kernel->info.parameter_bytes;
        kept->launch.parameters = memcpy(memory_new(bytes, 1), work->launch.parameters, bytes);
    }
    if (timeline->queued == TIMELINE_QUEUE_LENGTH) {
        timeline_release(timeline);
    }
}

static void wait_for(struct timeline *timeline, uint32_t lanes)
{
    timeline_release(timeline);
    FOR_LANES(lane, lanes & (timeline->sets.used | BIT(0)))
    {
        DEVICE_CALL(timeline->device, stream_done, timeline->lanes[lane].stream, true);
    }
    timeline->sets.not_waited &= ~lanes;
}

void timeline_synchronize(struct timeline *timeline, uint32_t lanes, bool observed)
{
    // The default stream is not done until the blocking streams are.
    if (lanes & BIT(0)) {
        lanes |= BIT(FIRST_NONBLOCKING_LANE) - 1;
    }
    if (observed || !timeline->timed) {
        wait_for(timeline, lanes);
    } else {
        timeline->sets.not_waited |= lanes & timeline->sets.open;
        timeline_add(timeline, &(struct work){.kind = WORK_ORDER, .lanes = lanes});
    }
}

void timeline_settle(struct timeline *timeline)
{
    wait_for(timeline, timeline->sets.not_waited);
}

bool timeline_lane_is_idle(struct timeline *timeline, int lane)
{
    timeline_settle(timeline);
    return DEVICE_CALL(timeline->device, stream_done, timeline->lanes[lane].stream, false);
}

int64_t timeline_finish(struct timeline *timeline)
{
    struct device *device = timeline->device;
    if (!timeline->timed) {
        DEVICE_CALL(device, synchronize);
        return 0;
    }
    if (timeline->holding) {
        enqueue_all(timeline);
        stop_clock(timeline);
        open_gate(timeline);
    } else {
        stop_clock(timeline);
    }
    DEVICE_CALL(device, event_done, timeline->end, true);
    timeline->clock.notify(timeline->clock.context, false);
    DEVICE_CALL(device, synchronize);
    return (int64_t)(1e6 * DEVICE_CALL(device, event_elapsed_ms, timeline->start, timeline->end));
}
