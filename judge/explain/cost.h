// The modelled cost, which docs/reference/cost.md explains: from what the meter counted in a small
// case, and from the launches of a large one, to what the ranked case would ask of an H100.
#pragma once

#include "emulator/workload.h"
#include "protocol/result.h"

// Raise it with any change to a price, a constant or the choice of cases: boards never mix models.
#define COST_MODEL 2

enum cost_part {
    COST_INSTRUCTIONS,
    COST_SPECIAL_FUNCTIONS,
    COST_DOUBLE_PRECISION,
    COST_TENSOR_CORES,
    COST_L1_AND_SHARED,
    COST_L2,
    COST_DRAM,
    COST_ATOMICS,
    COST_LATENCY,
    COST_BLOCKS,
    COST_LAUNCHES,
    COST_HOST,
    COST_PARTS,
};

// By the problem's formulas.
struct cost_size {
    double bytes;
    double operations;
};

struct cost_scale {
    struct cost_size counted;
    struct cost_size large;
    struct cost_size ranked;
};

struct cost {
    double units;
    double parts[COST_PARTS]; // which add up to it
};

// How many times as much work there is, which is at least 1.
double cost_growth(struct cost_size from, struct cost_size to);
// The L2 that holds as much of the counted case as an H100's does of the ranked one.
uint32_t cost_l2_sectors(struct cost_scale scale);
// Both workloads may be anything that came out of a box.
struct cost cost_of(const struct workload *counted, const struct workload *large,
                    struct cost_scale scale);
// Adds the member `cost`. The labels name the two cases.
void cost_add(struct result *result, const struct cost *cost, const char *counted,
              const char *ranked);
