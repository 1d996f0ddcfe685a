// What the machine tells the analyser and the meter while a launch is watched. Such a launch runs
// on one host thread, so that its findings never vary.
#pragma once

#include "emulator/machine/machine.h"

#define SECTOR_BYTES 32
#define BANKS 32
#define PIECE_BYTES 16 // of a row, as ldmatrix takes it

// A warp's accesses in one instruction, at generic addresses that may not have been checked yet.
struct request {
    uint32_t lanes;
    uint32_t bytes; // for each lane
    bool reads;
    bool writes;
    bool strong; // atomic, volatile or ordered: threads may talk through it
    bool paired; // neighbouring lanes may share a pass, as in a plain load
    uint64_t addresses[LANES];
    const uint32_t (*values)[4]; // what each lane stores, where that is known
};

struct rows {
    uint64_t address; // generic
    uint64_t stride;  // in bytes
    uint32_t count;
    uint32_t bytes; // of each
    bool writes;
};

// watch.c
struct watch *watch_begin(const struct grid *grid);
// Adds the launch's counts to its analysis and its meter, and frees the watch.
void watch_end(struct watch *watch);
// Comes before each instruction. `mask` is those of `lanes` that its guard lets through.
void watch_instruction(struct warp *warp, const struct instruction *in, uint32_t lanes,
                       uint32_t mask);
// For the instructions that have no `access`: each of `lanes` moves `bytes` at its address.
void watch_transfer(struct warp *warp, const struct instruction *in, uint32_t lanes,
                    const uint64_t *addresses, uint32_t bytes, bool writes);
// The same for rows of any length that one lane asks for, which the lines' counts leave out.
void watch_rows(struct warp *warp, const struct instruction *in, unsigned lane, struct rows rows);
// Adds the request's `lanes`, which are in shared memory, to its line's wavefronts and nothing
// else.
void watch_wavefronts(struct warp *warp, const struct instruction *in,
                      const struct request *request, uint32_t lanes);

// traffic.c. Each takes the request's `lanes` that are in its space, with up to 16 bytes each.
struct traffic traffic_in_sectors(const struct request *request, uint32_t lanes);
struct traffic traffic_in_wavefronts(const struct request *request, uint32_t lanes);

// merging.c
#define MERGED_MAX_BYTES 16

// The accesses to shared memory that go on from where one ends, and that ptxas could join to it.
struct followers {
    uint32_t count;
    uint32_t pcs[MERGED_MAX_BYTES - 1];
};

// Fills in an item for each instruction.
void merging_find(const struct program *program, struct followers *followers);

// hazards.c
size_t hazards_block_bytes(const struct grid *grid);
void hazards_start_block(struct block *block, void *memory);
void hazards_see_request(struct warp *warp, const struct instruction *in,
                         const struct request *request, uint32_t shared_lanes);
// `lanes` may include some that were named and have exited.
void hazards_see_meeting(struct warp *warp, uint32_t lanes);
void hazards_see_arrival(struct warp *warp, uint32_t barrier);
void hazards_see_opening(struct block *block, uint32_t barrier);
// A warp that `acquires` comes after all that the block's warps did before they `release`d.
void hazards_see_signal(struct warp *warp, bool acquires, bool releases);

// The operand that holds the address of an instruction that has an `access`.
static inline uint32_t access_base(const struct instruction *in)
{
    return in->operands[!(in->access & ACCESS_LOAD) ? 0
                        : in->access & ACCESS_STORE ? 1
                                                    : in->count];
}

static inline int watch_line(const struct warp *warp, const struct instruction *in)
{
    const struct program *program = warp->grid->program;
    return program->origins.items[in - program->code.items].line;
}
