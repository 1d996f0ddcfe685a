// What the judges of one worker share. Each judge is a slot: it has a thread, a referee and an
// executor of its own, and takes one job at a time.
#pragma once

#include <stdatomic.h>

#include "judge/device/info.h"
#include "judge/judge.h"
#include "judge/pipeline/canary.h"
#include "judge/pipeline/cores.h"
#include "judge/pipeline/recent.h"
#include "judge/pipeline/turns.h"

struct crew {
    int slots;
    struct cores cores;
    struct turns turns;
    struct recent_builds recent;
    atomic_int jobs;         // under way
    struct canary_calm calm; // it belongs to whoever has the turn
};

// Divides the cores, and moves the calling thread off those that are kept for turns.
MUST_USE struct crew *crew_new(const struct judge_settings *settings, bool emulated);
// Once the device is known: names its lock, and leaves each slot room in its memory.
void crew_fit_device(struct crew *crew, const struct judge_settings *settings,
                     const struct device_info *device);
void crew_free(struct crew **crew);
