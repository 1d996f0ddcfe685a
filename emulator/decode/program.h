// A kernel and the functions that it can call, decoded into the form that the machine runs.
#pragma once

#include "emulator/ptx/module.h"

#define LANES 32
#define ALL_LANES UINT32_MAX

// A program counter fits in this many bits.
#define PC_BITS 22
#define MAX_INSTRUCTIONS ((1U << PC_BITS) - 1)
// As on a GPU, a block's own shared memory starts after a part that the system reserves.
#define RESERVED_SHARED_BYTES 1024
#define MAX_SHARED_BYTES (227 * KIB)
#define MAX_LOCAL_BYTES (512 * KIB)

struct warp;
struct instruction;

// Performs an instruction for the lanes in `mask`, which is never empty. It does not return from a
// fault.
typedef void handler(struct warp *warp, const struct instruction *in, uint32_t mask);

// An operand is a byte offset in the warp's registers or, with this bit set, in the program's
// constants. There lie 32 lanes of 8 bytes, or of 4 for any narrower type, or a predicate's one
// word with a bit for each lane.
#define OPERAND_CONSTANT 1U
#define INLINE_OPERANDS 6

enum flow {
    FLOW_NEXT,
    FLOW_BRANCH, // to `mode`
    FLOW_JUMP,   // a call or return: the handler sets each lane's position
    FLOW_EXIT,
    FLOW_BARRIER,    // see machine/barrier.c
    FLOW_COLLECTIVE, // see machine/collective.c
};

// What ld, st and atom do at their address, for the analyser.
enum {
    ACCESS_LOAD = 1,
    ACCESS_STORE = 2,
    ACCESS_STRONG = 4, // atomic, volatile or ordered
};

struct instruction {
    handler *run;
    union {
        int64_t offset; // added to an address
        handler *inner; // for a handler that wraps another
        const void *detail;
    };
    uint32_t operands[INLINE_OPERANDS]; // results first
    uint32_t all_operands;              // where the whole list starts in the program's operands
    uint32_t mode;                      // the handler's own
    uint32_t guard;                     // a predicate operand, if `guarded`
    uint8_t flow;
    bool guarded;
    bool guard_negated;
    bool plain;          // no guard and no flow
    uint8_t space;       // of an access to memory
    uint8_t bytes;       // of one element that is accessed or offered
    uint8_t count;       // of such elements
    bool narrow_address; // the address operand has 32 bits
    uint8_t access;
};

// Where an instruction came from.
struct origin {
    struct slice opcode;
    int line; // in the submitted file, or 0
    uint8_t operand_count;
    uint8_t result_count;
};

enum register_class {
    REGISTER_WIDE,
    REGISTER_NARROW,
    REGISTER_PREDICATE,
    REGISTER_CLASSES,
};

static inline uint32_t register_bytes(enum register_class class)
{
    return class == REGISTER_WIDE ? 8 * LANES : class == REGISTER_NARROW ? 4 * LANES : 4;
}

// A function as a part of a program. Each has registers of its own; its frame in local memory holds
// its parameters, its variables and the arguments of its calls.
struct routine {
    const struct emulator_kernel *function;
    uint32_t entry;
    uint32_t frame_bytes;
    uint32_t frame_alignment;
    uint32_t register_start[REGISTER_CLASSES];
    uint32_t register_count[REGISTER_CLASSES];
};

// The arguments, and then any result, as places in the caller's frame.
struct call_site {
    uint32_t first; // in the program's arguments
    uint32_t count;
    bool has_result;
};

struct program {
    char *failure; // why the kernel cannot run at all, or NULL
    LIST(struct instruction) code;
    LIST(struct origin) origins; // one for each instruction
    LIST(uint32_t) operands;
    LIST(struct routine) routines; // the kernel first
    uint32_t *routine_of;          // for each of the module's functions, 1 + its routine, or 0
    LIST(struct call_site) call_sites;
    LIST(struct emulator_parameter) arguments;
    char *constants;
    uint32_t register_bytes; // for a warp
    uint32_t local_bytes;    // for a thread
    uint32_t shared_bytes;   // static
    uint32_t dynamic_shared_start;
    bool uses_reserved_shared;
};

// Decodes the kernel when first asked. The kernel owns the result.
const struct program *program_of(struct emulator_kernel *kernel);
void program_free(struct program *program);
