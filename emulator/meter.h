// A meter counts the work of the launches and transfers that it is given, the same way every time.
// Addresses are those of base/address_space.h.
#pragma once

#include <stdbool.h>

#include "base/attributes.h"
#include "emulator/workload.h"

struct meter;

// Every mode records the launches and transfers that are asked for.
enum meter_mode {
    METER_WORK,              // counts what the kernels do
    METER_LAUNCHES,          // runs them at full speed
    METER_LAUNCHES_IN_ORDER, // the same on one thread, so that races end the same way every time
    METER_REHEARSAL,         // performs nothing
};

struct meter_settings {
    enum meter_mode mode;
    uint32_t l2_sectors;
};

// The zeroed `workload` outlives the meter, and is up to date after each launch or transfer.
MUST_USE struct meter *meter_new(struct meter_settings settings, struct workload *workload);
void meter_free(struct meter *meter);

// `meter` may be NULL.
bool meter_rehearses(const struct meter *meter);
// A launch was refused. That counts unless the rehearsal is spent.
void meter_see_refusal(struct meter *meter);
// Whether a rehearsal can tell no more: the host has asked for data, or never stops launching.
bool meter_is_spent(const struct meter *meter);

void meter_count_copy(struct meter *meter, uint64_t to, uint64_t from, uint64_t bytes);
void meter_count_fill(struct meter *meter, uint64_t bytes);
