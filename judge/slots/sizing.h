// How many slots a judge has, and which of the host's cores they use. `asked_slots` is that of
// struct judge_settings.
#pragma once

#include "judge/slots/slot.h"

// Comes before any box is started. It moves the calling thread off the cores that are kept for
// turns.
void sizing_divide_cores(struct judge *judge, int asked_slots);
// Once the device is known: leaves each slot room in its memory.
void sizing_count_slots(struct judge *judge, int asked_slots);
