// The meter's parts, and what the analyser's watch tells them.
#pragma once

#include "emulator/analysis/watch.h"
#include "emulator/meter.h"

#define LINE_SECTORS 4
#define SECTOR_HISTORIES (1U << 16)
#define ATOMIC_QUEUES 4096

// In cycles, from an instruction's issue to the use of its result.
#define ARITHMETIC_LATENCY 4
#define L1_LATENCY 24
#define MISS_LATENCY 450

// When a sector last came into each cache, by that cache's count of arrivals.
struct sector_history {
    uint64_t sector;
    uint32_t l1_arrival;
    uint32_t l2_arrival : 31;
    uint32_t dirty : 1;
};

// What an instruction takes each time that a warp runs it.
struct price {
    uint8_t slots;
    uint8_t special;
    uint8_t doubles;
    uint8_t passes;
    uint16_t tensor;
    uint8_t latency;   // where it is not that of an access to memory
    bool may_overtake; // a load that the compiler can move above a store
    bool aggregated;   // an atomic that the compiler makes once for lanes with the same address
};

struct meter {
    struct meter_settings settings;
    struct workload *workload;
    uint64_t operations; // launches and transfers

    // Of the launch that is running:
    struct workload_step *step;
    struct price *prices; // for each instruction
    uint32_t *clock_of;   // for each of the program's operands, its place among a warp's clocks
    uint32_t clock_count;
    uint32_t l1_sectors; // a block's share
    uint32_t atomic_queues[ATOMIC_QUEUES];

    uint32_t l1_arrivals;
    uint32_t l2_arrivals;
    struct sector_history histories[SECTOR_HISTORIES];
};

// A warp's progress in cycles since its block began.
struct warp_clock {
    uint64_t floor;  // nothing more can be issued before this
    uint64_t latest; // issue
    uint64_t stored; // the latest issue of a store to global memory
    uint64_t start;  // of the instruction that is running
    uint32_t slots;  // since the last branch
    uint32_t barriers;
    bool waiting;
    uint64_t ready[]; // for each register
};

struct block_clock {
    uint64_t arrivals[2]; // the latest at barriers, even and odd
    uint64_t end;
    uint32_t l1_start; // the count of arrivals when it began
};

// meter.c
// Records the launch as a step. The rest is for METER_WORK, between this and meter_end_launch.
void meter_begin_launch(struct meter *meter, const struct grid *grid);
// An instruction was run so many `times`, apart from those merged into another.
void meter_add_instruction(struct meter *meter, size_t pc, uint64_t times, uint64_t wavefronts);
void meter_end_launch(struct meter *meter);

// prices.c
struct price price_of(const struct instruction *in, const struct origin *origin);

// clocks.c
void clocks_begin_launch(struct meter *meter, const struct program *program);
size_t clocks_block_bytes(const struct grid *grid);
void clocks_start_block(struct block *block, void *memory);
void clocks_see_instruction(struct warp *warp, const struct instruction *in);
// The results of the instruction that is running take at least this long.
void clocks_delay(struct warp *warp, const struct instruction *in, uint32_t latency);
uint64_t clocks_now(const struct warp *warp);

// caches.c
// With those of its lanes that are in each space. The watch counts plain shared wavefronts itself.
void caches_see_request(struct warp *warp, const struct instruction *in,
                        const struct request *request, uint32_t global, uint32_t shared);
// A load or store in local or constant memory.
void caches_see_private(struct warp *warp, const struct instruction *in, uint32_t lanes);
void caches_see_rows(struct warp *warp, const struct instruction *in, struct rows rows);

// instructions/matrix.c: the work of an mma or wmma.mma, as COUNT_TENSOR has it; else 0.
uint32_t matrix_work(const struct instruction *in);

static inline struct meter *meter_of(const struct warp *warp)
{
    return warp->grid->launch->meter;
}
