#include "judge/slots/slot.h"

#include <stdlib.h>

#include "judge/slots/build.h"

static bool compile_support(struct judge *judge, struct error *err)
{
    struct target target = gpu_target(&judge->device);
    if (!toolchain_find(&target, &judge->toolchain, err)) {
        return false;
    }
    AUTO_BUILD struct build build = {0};
    build_start_support(&build, judge);
    if (!judge->device.emulated) {
        judge->sensors = gpu_sensors_open(&judge->device);
    }
    build_prepare(judge);
    if (!build_finish_own(&build, err)) {
        return false;
    }
    judge->support = build.compilation;
    build.compilation = (struct compilation){0};
    return true;
}

static bool start_referee(struct slot *slot, struct error *err)
{
    struct judge *judge = slot->judge;
    struct control_reply reply;
    if (!service_start(&slot->referee, "referee", judge->driver_folder, ONE_QUEUE, err) ||
        !service_ask(&slot->referee, &(struct control_request){.call = CONTROL_DESCRIBE}, -1,
                     &reply, NULL, err)) {
        return false;
    }
    const struct buffer *support = &judge->support.device_code;
    if (!support->bytes) {
        judge->device = reply.device;
        if (!compile_support(judge, err)) {
            return false;
        }
    }
    return service_ask_with(&slot->referee, &(struct control_request){.call = CONTROL_LOAD_SUPPORT},
                            support->data, support->bytes, NULL, err);
}

void slot_admit(struct slot *slot, const char *untrusted_folder)
{
    struct guest *guest = &slot->guest;
    if (strcmp(guest->folder ?: "", untrusted_folder ?: "") != 0) {
        if (guest->folder || slot->loaded_reference[0]) {
            slot_drop_referee(slot);
        }
        free(guest->folder);
        *guest = (struct guest){.folder = untrusted_folder ? string_copy(untrusted_folder) : NULL};
    }
    guest->time = slot->judge->job_time;
}

struct canary_calm *slot_calm(struct slot *slot)
{
    if (slot->guest.folder && !slot->guest.calm.pass_ns) {
        slot->guest.calm = slot->judge->calm;
    }
    return slot->guest.folder ? &slot->guest.calm : &slot->judge->calm;
}

bool slot_ensure_referee(struct slot *slot, struct error *err)
{
    if (service_has_died(&slot->referee)) {
        slot_drop_referee(slot);
    }
    return slot->referee.helper || start_referee(slot, err);
}

void slot_drop_referee(struct slot *slot)
{
    service_stop(&slot->referee);
    slot->loaded_reference[0] = '\0';
    slot->memory_reserved = false;
}

bool slot_ensure_executor(struct slot *slot, struct error *err)
{
    bool too_few_queues = slot->executor.queues == ONE_QUEUE && slot->queues == MANY_QUEUES;
    if (slot->executor_used || too_few_queues || service_has_died(&slot->executor)) {
        service_stop(&slot->executor);
    }
    slot->executor_used = false;
    return slot->executor.helper || service_start(&slot->executor, "executor",
                                                  slot->judge->driver_folder, slot->queues, err);
}

bool slot_start(struct judge *judge, struct slot *slot, struct error *err)
{
    *slot = (struct slot){.judge = judge, .staging_fd = -1, .queues = ONE_QUEUE};
    return slot_ensure_executor(slot, err) && slot_ensure_referee(slot, err);
}

void slot_stop(struct slot *slot)
{
    service_stop(&slot->executor);
    service_stop(&slot->referee);
    free(TAKE(slot->guest.folder));
}
