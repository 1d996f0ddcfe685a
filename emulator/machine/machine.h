// The running machine. A launch is a grid; workers, one for each host thread, take its blocks; a
// block runs its warps in turn; a warp runs the lanes that are at one instruction together.
#pragma once

#include <setjmp.h>
#include <stdatomic.h>

#include "emulator/decode/program.h"

#define MAX_WARPS 32
#define BARRIERS 16
#define MAX_CALL_DEPTH 1022
#define MULTIPROCESSOR_WARPS 64
#define MULTIPROCESSOR_BLOCKS 32

#define LEAST(a, b) ((a) < (b) ? (a) : (b))
#define MOST(a, b) ((a) > (b) ? (a) : (b))

// A lane's position orders it among the others: a deeper call first, then an earlier instruction.
#define POSITION(depth, pc) ((uint32_t)(MAX_CALL_DEPTH - (depth)) << PC_BITS | (pc))
#define POSITION_PC(position) ((position) & MAX_INSTRUCTIONS)

// A call that has not returned.
struct call {
    uint32_t pc;
    uint32_t routine;
    uint32_t caller_frame;
    uint32_t saved_bytes; // of the routine's registers, where an outer call of it needs them back
};

struct call_stack {
    LIST(struct call) calls;
    struct buffer saved;
};

#define RECENT_POLLS 32

// A cp.async whose bytes have been read, and have not landed.
struct pending_copy {
    char *to;
    uint32_t group;
    uint8_t lane;
    uint8_t bytes;
    char data[16];
};

struct warp {
    // The registers, and the constants less OPERAND_CONSTANT: an operand's low bit picks its bank.
    char *banks[2];
    // Each lane is in exactly one of these four.
    uint32_t gone; // has exited, or never was
    uint32_t ready;
    uint32_t at_barrier;
    uint32_t at_collective;
    uint32_t passed_over; // ready lanes that have let the others go first
    uint32_t offering;    // the lanes that meet in the collective being performed
    uint32_t fuel;        // backward branches left in this turn
    uint32_t impatience;  // grows with each turn in which the same lanes get nowhere
    uint32_t yields;   // how many more of its stores it lets the other warps and blocks go before
    uint32_t drift;    // a set bit lets one of each 32 stores go at once
    bool before_store; // it has stopped for that
    bool spinning;     // has seen nothing new in memory
    int barrier;       // the one that the whole warp has arrived at, or -1
    uint32_t index;    // in its block
    uint32_t split_at; // when watched, the last branch that divided the whole warp
    uint64_t polled;   // when watched, the address of its last access if that was a poll
    struct block *block;
    const struct grid *grid;
    char *local;                           // each lane's memory in turn
    struct call_stack *stacks;             // for each lane, once any has made a call
    LIST(struct pending_copy) copies;      // oldest first
    _Alignas(64) uint32_t position[LANES]; // not kept up for the lanes that are running
    uint32_t frame[LANES];                 // local addresses
    uint32_t recent_polls[RECENT_POLLS];
    uint64_t offered[LANES];
    uint32_t copy_group[LANES]; // the one that a new copy joins; only differences matter
};

struct barrier {
    uint32_t waiting;  // a bit for each warp
    uint32_t arrived;  // warps, with those that did not wait
    uint32_t expected; // warps, or 0 for all that have not exited
    uint32_t voters;   // threads
    uint32_t ayes;
};

struct block {
    struct worker *worker;
    uint32_t index[3];
    uint32_t live_warps;
    uint32_t turns;
    bool reversed;   // its last warp goes first
    bool saw_change; // a poll in this round found something new
    char *shared;    // from shared address 0
    struct barrier barriers[BARRIERS];
    struct history *history;         // NULL unless the launch is analysed
    struct examined_block *examined; // NULL unless it is examined
    struct block_clock *clock;       // NULL unless it is metered
    char *memory;                    // holds the registers, and shared and local memory
    size_t memory_bytes;
    struct warp warps[MAX_WARPS];
};

// Addresses that lie side by side in the host's memory.
struct span {
    uint64_t start;
    uint64_t bytes;
    char *host;
    uint32_t lane_stride; // in local memory, from one lane's copy to the next
};

#define RECENT_SPANS 32

struct worker {
    struct grid *grid;
    jmp_buf escape;              // from a fault
    LIST(struct block *) blocks; // the resident ones, then spare ones
    size_t resident;
    struct span recent_spans[2][RECENT_SPANS]; // for reads and writes, by a hash of the instruction
};

struct grid {
    const struct emulator_launch *launch;
    const struct program *program;
    struct emulator_module *module;
    uint64_t serial; // %gridid
    uint64_t block_count;
    uint32_t block_threads;
    uint32_t warp_count;
    uint32_t shared_start; // the addresses that a kernel may use
    uint32_t shared_end;
    uint32_t local_stride;
    uint32_t max_resident;
    size_t block_bytes;
    struct emulator_region workspace; // of grid.sync(); empty unless cooperative
    struct watch *watch;              // NULL unless the launch is analysed or metered
    atomic_bool faulted;
    atomic_bool noted;
    uint8_t overlapped_blocks; // so many start together, last first, and take turns at stores
    uint32_t schedule;
    _Alignas(64) atomic_uint_fast64_t next_block;
    atomic_uint resident;
    atomic_int advancing; // workers whose blocks are not all waiting for others
    struct emulator_report *report;
};

// NOLINTNEXTLINE(bugprone-macro-parentheses): `lane` is being declared
#define FOR_LANES(lane) _Pragma("GCC ivdep") for (int lane = 0; (lane) < LANES; (lane)++)
#define FOR_LANES_IN(lane, mask)                                                                   \
    for (uint32_t rest_ = (mask), lane; rest_ && ((lane) = __builtin_ctz(rest_), 1);               \
         rest_ &= rest_ - 1)

// For a function whose loops should use AVX2 and FMA on hosts that have them.
#if defined(__x86_64__) && __GNUC__ >= 12 && !defined(__SANITIZE_ADDRESS__) &&                     \
    !defined(__SANITIZE_THREAD__)
#define VECTORISED __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define VECTORISED
#endif
#define ALWAYS_INLINE static inline __attribute__((always_inline))

// 1 << lane, in the form that vectorises on any host.
#define FOUR_BITS(from) 1U << (from), 2U << (from), 4U << (from), 8U << (from)
static const uint32_t lane_bit[LANES] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),
                                         FOUR_BITS(12), FOUR_BITS(16), FOUR_BITS(20),
                                         FOUR_BITS(24), FOUR_BITS(28)};

ALWAYS_INLINE void *operand_at(const struct warp *warp, uint32_t operand)
{
    return warp->banks[operand & OPERAND_CONSTANT] + operand;
}

ALWAYS_INLINE uint32_t predicate_get(const struct warp *warp, uint32_t operand)
{
    return *(const uint32_t *)operand_at(warp, operand);
}

ALWAYS_INLINE void predicate_set(const struct warp *warp, uint32_t operand, uint32_t mask,
                                 uint32_t bits)
{
    uint32_t *predicate = (uint32_t *)(warp->banks[0] + operand);
    *predicate = (*predicate & ~mask) | (bits & mask);
}

// The lanes of `mask` that are at the same position as its first.
ALWAYS_INLINE uint32_t lanes_with_first(const struct warp *warp, uint32_t mask)
{
    uint32_t position = warp->position[__builtin_ctz(mask)];
    uint32_t same = 0;
    FOR_LANES (lane) {
        same |= lane_bit[lane] & -(uint32_t)(warp->position[lane] == position);
    }
    return same & mask;
}

ALWAYS_INLINE void lanes_move(struct warp *warp, uint32_t mask, uint32_t position)
{
    FOR_LANES (lane) {
        uint32_t chosen = -(uint32_t)((mask & lane_bit[lane]) != 0);
        warp->position[lane] = (position & chosen) | (warp->position[lane] & ~chosen);
    }
}

ALWAYS_INLINE const struct instruction *instruction_of_lane(const struct warp *warp, unsigned lane)
{
    return &warp->grid->program->code.items[POSITION_PC(warp->position[lane])];
}

// warp.c
#define TURN_FUEL 4096

enum turn {
    TURN_OVER,     // no lane can go on
    TURN_SPINNING, // lanes wait for memory to change
    TURN_TIRED,    // lanes have had their share of time
    TURN_YIELDED,  // lanes are about to store
};

enum turn warp_run(struct warp *warp);
// Reports a read that may be part of a spin-wait, as a hash of its addresses and values.
void warp_poll(struct warp *warp, const struct instruction *in, uint64_t hash);
// Ends the warp's turn at its next backward branch.
void warp_spin(struct warp *warp);

// collective.c. The operands of a FLOW_COLLECTIVE instruction:
enum {
    COLLECTIVE_RESULT,
    COLLECTIVE_PREDICATE,
    COLLECTIVE_MEMBERS,
    COLLECTIVE_OFFER, // of `bytes` 4 or 8, or 1 for a predicate, or 0
};
// Performs the instruction if every lane that it names is in `mask`.
MUST_USE bool collective_try(struct warp *warp, const struct instruction *in, uint32_t mask);
// Performs the collectives for which all lanes have now arrived or exited.
void collective_settle(struct warp *warp);

// barrier.c. The operands and modes of a FLOW_BARRIER instruction:
enum {
    BARRIER_RESULT,
    BARRIER_NUMBER,
    BARRIER_THREADS,
    BARRIER_VOTE,
};
enum {
    BARRIER_SYNC,
    BARRIER_ARRIVE,
    BARRIER_COUNT,
    BARRIER_ALL,
    BARRIER_ANY,
};
// Counts in a warp whose live lanes are all at barriers.
void barrier_arrive(struct warp *warp);
// Opens the barriers that wait only for warps that have exited. False if there are none. Warps that
// a counted barrier may never have been meant for are included as a `last_resort`.
bool barrier_excuse_exited(struct block *block, bool last_resort);

// block.c
enum block_state {
    BLOCK_DONE,
    BLOCK_ADVANCING,
    BLOCK_STALLED, // it may be waiting for another block
};

struct block *block_new(struct worker *worker);
void block_free(struct block *block);
size_t block_memory_bytes(const struct grid *grid);
// False if the host lacks the memory.
MUST_USE bool block_start(struct block *block, uint64_t number);
enum block_state block_run(struct block *block);
void thread_index(const struct warp *warp, unsigned lane, uint32_t index[3]);

// worker.c
// Runs the grid's blocks until none is left or any faults. Calls `between`, if given, between
// turns.
void worker_run(struct worker *worker, struct grid *grid, void (*between)(void *), void *context);
void worker_free(struct worker *worker);

// fault.c. A message is the predicate of a sentence about the thread: "wrote 4 bytes ...".
_Noreturn void warp_fault(struct warp *warp, const struct instruction *in, unsigned lane,
                          enum emulator_fault fault, const char *format, ...) PRINTF_LIKE(5);
void warp_note(struct warp *warp, const struct instruction *in, unsigned lane, const char *text);
// For what stops a whole launch, at no instruction.
void grid_refuse(struct grid *grid, const char *reason);

// access.c
// The span that holds `address`, which is empty if there is none that allows the access.
struct span span_find(const struct warp *warp, enum space space, uint64_t address, bool writes);
// NULL where the address is in none.
const struct emulator_region *region_holding(const struct grid *grid, uint64_t address);
// "C[5]", or for an access of `bytes` that reaches outside, "C[5], but C has 5 elements".
void region_describe_element(const struct emulator_region *region, uint64_t address, size_t bytes,
                             const struct instruction *in, char *text, size_t capacity);
// Checks one lane's access, of any size at an address that is a multiple of `alignment`.
char *access_checked(struct warp *warp, const struct instruction *in, unsigned lane,
                     enum space space, uint64_t address, size_t bytes, size_t alignment,
                     bool writes);

static inline uint64_t address_of_lane(const struct warp *warp, const struct instruction *in,
                                       uint32_t operand, unsigned lane)
{
    const void *bases = operand_at(warp, operand);
    return in->narrow_address ? ((const uint32_t *)bases)[lane] + (uint32_t)in->offset
                              : ((const uint64_t *)bases)[lane] + in->offset;
}

// The global span that this instruction is likely to have used last.
static inline struct span *recent_span(const struct warp *warp, const struct instruction *in,
                                       bool writes)
{
    return &warp->block->worker->recent_spans[writes][(uintptr_t)in / sizeof *in % RECENT_SPANS];
}
