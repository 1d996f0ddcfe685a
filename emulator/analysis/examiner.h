// The parts of the examiner, and what the machine tells it. An examined launch is analysed too.
#pragma once

#include "emulator/analysis/watch.h"

// One thread's access to a word of global memory.
struct mark {
    uint32_t stamp; // the examiner's, at the time
    uint32_t time;  // its warp's; see hazards.c
    uint32_t block;
    int line;
    uint16_t thread;
    uint8_t bytes; // a bit for each in the word; none for no access
    bool strong : 1;
    bool silent : 1; // it stored what was there already
    bool by_host : 1;
};

struct cell {
    struct mark write; // the last
    struct mark read;
    uint8_t value[4];
    uint8_t written; // bits, like a mark's
    uint8_t was_read;
    uint8_t known; // the bytes that `value` holds
};

struct shared_cell {
    int copy_line; // of an asynchronous copy that has yet to land, or 0
    uint8_t written;
};

struct examined_block {
    uint32_t acquired; // the stamp at its last strong read of global memory
    struct shared_cell cells[];
};

struct examined_launch {
    uint32_t first_stamp;
    struct actor shape; // with no line, thread or block
};

struct examiner {
    struct trial trial;
    struct examination found;
    uint32_t stamp; // grows with each launch, and each strong write to global memory
    LIST(struct examined_launch) launches;
    struct shadow_page *pages;
    size_t page_count;

    // trials.c
    uint64_t instructions;
    const struct instruction *loop;        // the outermost that has gone round since the limit
    uint8_t *rounding_formats;             // for each instruction of the launch
    uint64_t *roundings[ROUNDING_CLASSES]; // by line
    struct rounded {
        uint32_t *results;
        uint32_t lanes;
        int line;
        uint8_t format;
    } rounded; // by the last instruction
    uint64_t random;
};

static inline struct examiner *examiner_of(const struct warp *warp)
{
    return warp->grid->launch->examiner;
}

// shadow.c. NULL where the word has no cell, and none is to be made or there is no more room.
struct cell *shadow_cell(struct examiner *examiner, uint64_t address, bool makes);
void shadow_free(struct examiner *examiner);

// examiner.c
void examiner_begin_launch(struct examiner *examiner, const struct grid *grid);
size_t examiner_block_bytes(const struct grid *grid);
void examiner_see_request(struct warp *warp, const struct instruction *in,
                          const struct request *request);
// A read in a margin of `region`, which `place` describes. It has yet to happen.
void examiner_see_outside(struct warp *warp, const struct instruction *in, unsigned lane,
                          const struct emulator_region *region, struct span read,
                          const char *place);
// An asynchronous copy to shared memory has begun on that line, or with 0 has landed.
void examiner_see_pending(struct warp *warp, const char *to, size_t bytes, int line);

// trials.c
void trials_begin_launch(struct examiner *examiner, const struct program *program);
// Comes before each instruction.
void trials_see_instruction(struct warp *warp, const struct instruction *in, uint32_t mask);
// Gives the bytes what the trial wants the reads of that suspect to see, if anything.
void trials_fill(const struct examiner *examiner, enum suspect_kind kind, int line, char *memory,
                 size_t bytes);
void trials_conclude(struct examiner *examiner);
void trials_free(struct examiner *examiner);

// hazards.c
uint32_t hazards_time(const struct warp *warp);
// Whether what a thread of this block did at that time comes before what the lane does now.
bool hazards_precedes(const struct warp *warp, unsigned lane, uint32_t thread, uint32_t time);
