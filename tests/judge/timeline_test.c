// The timed round, on a device that only writes down what it is asked. Streams are digits, in the
// order that they are made; events are letters: a is the default stream's mark, b the start and c
// the end of the clock, and then the other streams' marks.
#include <sched.h>

#include "base/buffer.h"
#include "judge/boxed/service/timeline.h"
#include "tests/test.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

#define SIDE FIRST_NONBLOCKING_LANE

static struct {
    struct device device;
    struct timeline *timeline;
    struct buffer log;
    uintptr_t streams;
    uintptr_t events;
    const volatile uint32_t *gate;
    uint32_t gate_opens_at;
    bool launches_need_the_gate_open;
} fake;

static bool gate_is_closed(void)
{
    return fake.gate && __atomic_load_n(fake.gate, __ATOMIC_SEQ_CST) < fake.gate_opens_at;
}

static int digit(const struct device_stream *stream)
{
    return (int)(uintptr_t)stream;
}

static char letter(const struct device_event *event)
{
    return (char)(uintptr_t)event;
}

static struct device_stream *stream_new(struct device *device, bool blocking, bool urgent)
{
    return (struct device_stream *)++fake.streams;
}

static struct device_event *event_new(struct device *device, bool timing)
{
    return (struct device_event *)('a' + fake.events++);
}

static void host_register(struct device *device, void *memory, size_t bytes)
{
}

static void launch(struct device *device, const struct device_launch *asked,
                   struct device_stream *stream)
{
    while (fake.launches_need_the_gate_open && gate_is_closed()) {
        sched_yield();
    }
    buffer_printf(&fake.log, "%d:%s%s ", digit(stream), (const char *)asked->parameters,
                  asked->shape.overlaps_previous ? "(early)" : "");
}

static void event_record(struct device *device, struct device_event *event,
                         struct device_stream *stream)
{
    buffer_printf(&fake.log, "%d:record-%c ", digit(stream), letter(event));
}

static void stream_wait_event(struct device *device, struct device_stream *stream,
                              struct device_event *event)
{
    buffer_printf(&fake.log, "%d:after-%c ", digit(stream), letter(event));
}

static void stream_wait_word(struct device *device, struct device_stream *stream,
                             const volatile void *word, uint32_t value)
{
    fake.gate = word;
    fake.gate_opens_at = value;
    buffer_printf(&fake.log, "%d:gate ", digit(stream));
}

static bool stream_done(struct device *device, struct device_stream *stream, bool wait)
{
    assert_false(gate_is_closed());
    buffer_printf(&fake.log, "%s-%d ", wait ? "wait" : "query", digit(stream));
    return true;
}

static bool event_done(struct device *device, struct device_event *event, bool wait)
{
    assert_false(gate_is_closed());
    return true;
}

static double event_elapsed_ms(struct device *device, struct device_event *start,
                               struct device_event *end)
{
    return letter(start) == 'b' && letter(end) == 'c' ? 0.25 : 0;
}

static void synchronize(struct device *device)
{
}

static void notify(void *context, bool started)
{
    buffer_puts(&fake.log, started ? "open " : "stop");
}

static const struct device_kernel kernel = {.info.parameter_bytes = 2};

static int make_timeline(void **state)
{
    static const struct device_operations operations = {
        .host_register = host_register,
        .stream_new = stream_new,
        .event_new = event_new,
        .launch = launch,
        .event_record = event_record,
        .stream_wait_event = stream_wait_event,
        .stream_wait_word = stream_wait_word,
        .stream_done = stream_done,
        .event_done = event_done,
        .event_elapsed_ms = event_elapsed_ms,
        .synchronize = synchronize,
    };
    fake.device.operations = &operations;
    fake.timeline = timeline_new(&fake.device);
    struct error err;
    struct timeline_clock clock = {{.kernel = &kernel, .parameters = "flush"}, notify, NULL};
    assert_ok(timeline_set_clock(fake.timeline, clock, &err), err);
    timeline_open_lane(fake.timeline, SIDE);
    return 0;
}

static void begin(bool timed)
{
    buffer_free(&fake.log);
    timeline_begin(fake.timeline, timed);
}

// The name lives on the stack, so the timeline must copy what it queues.
static void add(int lane, char name, bool early)
{
    char parameters[] = {name, '\0'};
    timeline_add(fake.timeline,
                 &(struct work){WORK_LAUNCH, lane,
                                .launch = {&kernel, {.overlaps_previous = early}, parameters}});
}

static void finish(const char *wanted)
{
    assert_int_equal(timeline_finish(fake.timeline), 250000);
    assert_string_equal(buffer_text(&fake.log), wanted);
}

static void untimed_work_goes_at_once_and_a_sync_waits(NO_STATE)
{
    begin(false);
    add(0, 'X', false);
    timeline_synchronize(fake.timeline, ALL_LANES, false);
    assert_string_equal(buffer_text(&fake.log), "0:X wait-0 ");
    assert_int_equal(timeline_finish(fake.timeline), 0);
}

static void syncs_on_one_stream_cost_nothing(NO_STATE)
{
    begin(true);
    add(0, 'X', false);
    timeline_synchronize(fake.timeline, ALL_LANES, false);
    add(0, 'Y', false);
    timeline_synchronize(fake.timeline, ALL_LANES, false);
    assert_string_equal(buffer_text(&fake.log), "");
    finish("0:gate 0:flush 0:record-b 0:X 0:Y 0:record-c open stop");
}

static void side_stream_is_timed_as_the_default_one_is(NO_STATE)
{
    begin(true);
    timeline_open_lane(fake.timeline, SIDE);
    add(SIDE, 'X', false);
    finish("1:gate 1:flush 1:record-b 1:X 1:record-c open stop");
}

static void every_stream_lies_between_start_and_end(NO_STATE)
{
    begin(true);
    timeline_open_lane(fake.timeline, SIDE);
    add(0, 'X', false);
    add(SIDE, 'Y', false);
    finish("0:gate 0:flush 0:record-b 0:X 1:after-b 1:Y 0:record-a 1:after-a 1:record-c open stop");
}

static void sync_orders_earlier_work_and_not_later(NO_STATE)
{
    begin(true);
    timeline_open_lane(fake.timeline, SIDE);
    add(0, 'X', false);
    timeline_synchronize(fake.timeline, ALL_LANES, false);
    add(0, 'Y', false);
    add(SIDE, 'Z', false);
    finish("0:gate 0:flush 0:record-b 0:X 0:record-a 0:Y 1:after-b 1:after-a 1:Z "
           "0:record-a 1:after-a 1:record-c open stop");
}

static void observation_releases_and_the_clock_runs_on(NO_STATE)
{
    begin(true);
    add(0, 'X', false);
    timeline_synchronize(fake.timeline, 1, true);
    add(0, 'Y', false);
    finish("0:gate 0:flush 0:record-b 0:X open wait-0 0:Y 0:record-c stop");
}

static void query_after_a_sync_finds_the_work_done(NO_STATE)
{
    begin(true);
    add(0, 'X', false);
    timeline_synchronize(fake.timeline, ALL_LANES, false);
    assert_true(timeline_lane_is_idle(fake.timeline, 0));
    finish("0:gate 0:flush 0:record-b 0:X open wait-0 query-0 0:record-c stop");
}

static void first_launch_cannot_overlap_the_flush(NO_STATE)
{
    begin(true);
    add(0, 'X', true);
    add(0, 'Y', true);
    finish("0:gate 0:flush 0:record-b 0:X 0:Y(early) 0:record-c open stop");

    begin(true);
    timeline_release(fake.timeline);
    add(0, 'X', true);
    finish("0:gate 0:flush 0:record-b open 0:X 0:record-c stop");
}

static void long_queue_is_released(NO_STATE)
{
    begin(true);
    for (int i = 0; i < TIMELINE_QUEUE_LENGTH; i++) {
        assert_int_equal(fake.log.bytes, 0);
        add(0, 'X', false);
    }
    assert_contains(buffer_text(&fake.log), "0:X open ");
    timeline_finish(fake.timeline);
}

static void watchdog_frees_a_call_that_waits_behind_the_gate(NO_STATE)
{
    begin(true);
    fake.launches_need_the_gate_open = true;
    add(0, 'X', false);
    finish("0:gate 0:flush 0:record-b 0:X 0:record-c open stop");
    fake.launches_need_the_gate_open = false;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(untimed_work_goes_at_once_and_a_sync_waits),
        cmocka_unit_test(syncs_on_one_stream_cost_nothing),
        cmocka_unit_test(side_stream_is_timed_as_the_default_one_is),
        cmocka_unit_test(every_stream_lies_between_start_and_end),
        cmocka_unit_test(sync_orders_earlier_work_and_not_later),
        cmocka_unit_test(observation_releases_and_the_clock_runs_on),
        cmocka_unit_test(query_after_a_sync_finds_the_work_done),
        cmocka_unit_test(first_launch_cannot_overlap_the_flush),
        cmocka_unit_test(long_queue_is_released),
        cmocka_unit_test(watchdog_frees_a_call_that_waits_behind_the_gate),
    };
    return cmocka_run_group_tests(tests, make_timeline, NULL);
}
