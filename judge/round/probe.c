// Proves that the device still computes, with the referee's own kernels.
#include "base/address_space.h"
#include "judge/round/referee.h"

#define PROBE_ELEMENTS 1024
// In the referee's work space, clear of the comparison's result.
#define PROBE_GIVEN (WORKSPACE_BASE + 512 * KIB)
#define PROBE_EXPECTED (WORKSPACE_BASE + 1024 * KIB)

// Fills an array with `value`, and counts the elements that are not zero.
static bool count_after_filling(struct slot *slot, int value, struct error *err)
{
    struct array array = {PROBE_GIVEN, PROBE_ELEMENTS, ELEMENT_INT32};
    struct control_request fill = {.call = CONTROL_GENERATE, .generate = {array, 0, value, value}};
    struct control_request count = {.call = CONTROL_COMPARE,
                                    .compare = {.given = array,
                                                .expected = PROBE_EXPECTED,
                                                .row_elements = PROBE_ELEMENTS,
                                                .map_rows = 1,
                                                .map_columns = 1}};
    struct control_reply reply;
    return service_ask(&slot->referee, &fill, -1, NULL, NULL, err) &&
           service_ask(&slot->referee, &count, -1, &reply, NULL, err) &&
           (reply.comparison.wrong == (value ? PROBE_ELEMENTS : 0) ||
            error_set(err, ERROR_SYSTEM, "a kernel gave a wrong answer"));
}

bool referee_probe(struct slot *slot, struct error *err)
{
    // The first reservation, even of nothing, maps the work space.
    return ((slot->memory_reserved || referee_release(slot, err)) &&
            referee_fill(slot, PROBE_EXPECTED, PROBE_ELEMENTS * sizeof(struct expected), 0, err) &&
            count_after_filling(slot, 1, err) && count_after_filling(slot, 0, err)) ||
           error_prefix(err, "the device failed its probe");
}
