// The addresses that runner, executor and referee agree on. They lie clear of where Linux,
// AddressSanitizer and the CUDA driver put things.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/attributes.h"

// Device memory. The runner reserves all of it with no access.
#define DEVICE_BASE 0x200000000000ULL
#define DEVICE_BYTES (64 * GIB)

// A round's arguments: the only memory that referee and executor share.
#define STAGING_BASE DEVICE_BASE
#define STAGING_MAX_BYTES (16 * GIB)
// What cudaMalloc hands out.
#define SCRATCH_BASE (DEVICE_BASE + 17 * GIB)
// The judge's own: the buffer that clears L2, the referee's work space, the emulator's variables.
#define FLUSH_BASE (DEVICE_BASE + 25 * GIB)
#define FLUSH_L2_MULTIPLE 4ULL
#define WORKSPACE_BASE (DEVICE_BASE + 27 * GIB)
#define VARIABLES_BASE (DEVICE_BASE + 28 * GIB)
// The referee's copy of the inputs, and the right answer. No executor maps it.
#define PRIVATE_BASE (DEVICE_BASE + 32 * GIB)
#define PRIVATE_MAX_BYTES (32 * GIB)

// Managed and pinned memory: host memory that runner, executor and device see at one address.
#define HOST_SHARED_BASE (DEVICE_BASE + DEVICE_BYTES + GIB)
#define HOST_SHARED_BYTES (1 * GIB)
// Device code finds a __managed__ variable there through a pointer, whose name ends so.
#define MANAGED_POINTER_SUFFIX "$managed"

// Device memory is mapped in multiples of this.
#define DEVICE_PAGE_BYTES (2 * MIB)
// What a texture needs.
#define BUFFER_ALIGNMENT 512
// On each side of an argument.
#define ARGUMENT_MARGIN_BYTES (64 * KIB)

// What fresh memory holds: a NaN as half, bfloat16, float or double.
#define POISON_WORD 0xFFF5FFF5U

// The poison of the nth round or block. A NaN spoils whatever is computed from it, so it gets every
// other turn. fmaxf and fminf drop it, so the rest get numbers far from zero in every format.
static inline uint32_t poison_of_turn(uint64_t turn)
{
    static const uint32_t words[] = {POISON_WORD, 0x7B757B75U, POISON_WORD, 0xFB75FB75U};
    return words[turn % ARRAY_COUNT(words)];
}

static inline bool address_is_device(uint64_t address)
{
    return address - DEVICE_BASE < DEVICE_BYTES;
}

static inline bool address_is_host_shared(uint64_t address)
{
    return address - HOST_SHARED_BASE < HOST_SHARED_BYTES;
}

static inline uint64_t round_up(uint64_t value, uint64_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}
