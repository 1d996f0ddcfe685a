// What the emulator finds out about one call of solve, over all its launches and copies, for naming
// the cause of a failure. The structs are plain data, so that they can cross a box's wall.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Further suspects are dropped.
#define EXAMINATION_MAX_SUSPECTS 24
#define TRIAL_MAX_FILLS 8

enum suspect_kind {
    SUSPECT_READ_WRITE_RACE,  // `first` reads what `second` writes
    SUSPECT_WRITE_WRITE_RACE, // of different values
    SUSPECT_EARLY_READ,   // `first` reads where the asynchronous copy of `second` has yet to land
    SUSPECT_UNSET_READ,   // of global or shared memory; this and the next have no `second`
    SUSPECT_OUTSIDE_READ, // in a margin
    SUSPECT_KINDS,
};

enum actor_kind {
    ACTOR_NOBODY,
    ACTOR_THREAD,
    ACTOR_HOST, // a copy or a fill
};

struct actor {
    uint32_t kind;
    int line;
    uint32_t thread[3];
    uint32_t block[3];
    uint32_t block_size[3];
    uint32_t grid_size[3];
    char kernel[64];
};

// All of one kind between two lines. The rest is that of the widest or else the first occurrence.
struct suspect {
    uint32_t kind;
    uint32_t reach;  // of a race: 0 within a warp, 1 between warps, 2 between blocks
    uint32_t atomic; // one side of a race is an atomic or a volatile access
    uint32_t shared; // it is in shared memory, and has no `place`
    struct actor first;
    struct actor second;
    char place[192]; // "C[5]", or "A[5], but A has 5 elements"
};

enum rounding_class {
    ROUNDING_NONE,
    ROUNDING_NARROW, // results in half, bfloat16 or TF32
    ROUNDING_FLOAT,
    ROUNDING_CLASSES,
};

struct examination {
    uint32_t suspect_count;
    uint32_t incomplete; // there was too much memory to follow, so "nobody" proves nothing
    int rounding_lines[ROUNDING_CLASSES]; // the line that rounds most often in each, or 0
    int infinity_line; // where arithmetic first gave a float that is +infinity, or 0
    int nan_line;
    struct suspect suspects[EXAMINATION_MAX_SUSPECTS];
    // About the element that was asked for.
    struct actor writer;    // the last
    struct actor neighbour; // the same for the nearest element that a thread wrote
    // About its array: the first and the last element that nothing read, or else its length.
    uint64_t unread[2];
    struct actor readers[2]; // of the element nearest to each that a thread read
};

// How an examined call differs from an ordinary one. A zeroed trial changes nothing.
struct trial {
    // The reads of each of these suspects see its word, repeated.
    struct trial_fill {
        uint32_t kind;
        int line;
        uint32_t word;
    } fills[TRIAL_MAX_FILLS];
    uint32_t fill_count;
    uint32_t rounding;      // inexact results of this class move by a unit in the last place
    uint32_t rounding_seed; // up or down, as this draws
    uint64_t instructions;  // of warps, after which a loop is a fault; 0 for no limit
    uint32_t repair;        // what %envreg31 holds, by which a schema chooses among its edits
};

struct element_query {
    uint64_t array_address;
    uint64_t elements;
    uint64_t index;
    uint32_t element_bytes;
};

struct examiner;

struct examiner *examiner_new(const struct trial *trial);
// Takes NULL.
void examiner_free(struct examiner *examiner);
// A copy or a fill by the host. Either address is 0 where it is not in device memory.
void examiner_see_copy(struct examiner *examiner, uint64_t to, uint64_t from, size_t bytes);
// Valid until the examiner is used again.
const struct examination *examiner_conclude(struct examiner *examiner, struct element_query query);
