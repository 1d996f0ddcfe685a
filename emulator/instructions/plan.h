// Checks all of a warp's addresses at once, where they lie in one span.
#pragma once

#include "emulator/instructions/lanes.h"

#define HALF_WARP (LANES / 2)

// A warp's checked addresses. An inactive lane has the address of an active one.
struct plan {
    _Alignas(64) uint32_t offsets[LANES];
    char *base;
    // In each half of the warp, which in a block 16 threads wide is a row:
    bool consecutive;
    bool uniform;
};

ALWAYS_INLINE struct span span_for(struct warp *warp, const struct instruction *in,
                                   uint64_t address, bool writes)
{
    if (in->space >= SPACE_SHARED) {
        return span_find(warp, in->space, address, writes);
    }
    struct span *recent = recent_span(warp, in, writes);
    if (address - recent->start < recent->bytes) {
        return *recent;
    }
    struct span span = span_find(warp, in->space, address, writes);
    if (span.start == (uintptr_t)span.host) {
        *recent = span;
    }
    return span;
}

// False if any lane needs a closer look.
ALWAYS_INLINE bool plan_access(struct warp *warp, const struct instruction *in, uint32_t mask,
                               uint32_t operand, uint32_t element_bytes, bool writes,
                               struct plan *plan)
{
    uint32_t bytes = element_bytes * in->count;
    unsigned first = __builtin_ctz(mask);
    struct span span;
    uint32_t beyond = 0;
    if (in->narrow_address) {
        const struct grid *grid = warp->grid;
        const uint32_t *bases = operand_at(warp, operand);
        span = (struct span){grid->shared_start, grid->shared_end - grid->shared_start,
                             warp->block->shared + grid->shared_start, 0};
        uint32_t shift = in->offset - span.start;
        FOR_LANES (lane) {
            plan->offsets[lane] = bases[lane] + shift;
        }
    } else {
        const uint64_t *bases = operand_at(warp, operand);
        span = span_for(warp, in, bases[first] + in->offset, writes);
        uint64_t shift = in->offset - span.start;
        FOR_LANES (lane) {
            uint64_t offset = bases[lane] + shift;
            plan->offsets[lane] = offset;
            beyond |= offset >> 32 & -(uint32_t)((mask & lane_bit[lane]) != 0);
        }
    }
    uint32_t leading = plan->offsets[first];
    if (mask != ALL_LANES) {
        FOR_LANES (lane) {
            plan->offsets[lane] = mask & lane_bit[lane] ? plan->offsets[lane] : leading;
        }
    }
    // One reduction finds everything, as a flag each: the stray bits of an alignment are below 16.
    enum {
        OUTSIDE = 16,
        DIFFERENT = 32,
        GAPPED = 64
    };
    uint32_t last = LEAST(span.bytes - bytes, INT32_MAX);
    uint32_t found = 0;
    for (int half = 0; half < LANES; half += HALF_WARP) {
        const uint32_t *offsets = plan->offsets + half;
#pragma GCC unroll 2
        for (uint32_t i = 0; i < HALF_WARP; i++) {
            found |= (offsets[i] & (bytes - 1)) | (offsets[i] > last ? OUTSIDE : 0) |
                     (offsets[i] != offsets[0] ? DIFFERENT : 0) |
                     (offsets[i] != offsets[0] + i * element_bytes ? GAPPED : 0);
        }
    }
    if (beyond || found % DIFFERENT || span.bytes < bytes || (span.start & (bytes - 1))) {
        return false;
    }
    if (span.lane_stride) {
        FOR_LANES (lane) {
            plan->offsets[lane] += lane * span.lane_stride;
        }
    }
    plan->base = span.host;
    plan->consecutive = !(found & GAPPED) && !span.lane_stride;
    plan->uniform = !(found & DIFFERENT) && !span.lane_stride;
    return true;
}
