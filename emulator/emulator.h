// A PTX interpreter that runs a warp at a time, with blocks spread over threads. It presents itself
// as a GPU of compute capability 9.0. The PTX is hostile: no input may make it touch memory outside
// the regions that it is given. One thread at a time may call these functions.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"
#include "emulator/analysis.h"
#include "emulator/examination.h"
#include "emulator/meter.h"
#include "emulator/texture.h"

// What a cooperative launch may count on being resident: this many multiprocessors, each with a
// real one's limits of 2,048 threads, 32 blocks and 228 KiB of shared memory.
#define EMULATOR_MULTIPROCESSORS 4

struct emulator;
struct emulator_module;
struct emulator_kernel;

// `threads` of 0 takes every core that the process may use.
MUST_USE bool emulator_new(int threads, struct emulator **emulator, struct error *err);
void emulator_free(struct emulator *emulator);

// A global address is the host address of the same bytes. The module's __device__ and __constant__
// variables, and the heap of device malloc, go in `arena`, which is zeroed and outlives the module.
// An unknown instruction does not fail the load; it ends a launch that reaches it. Fails with
// ERROR_UNSUPPORTED on PTX that cannot be read, and ERROR_TOO_LARGE if the variables do not fit.
MUST_USE bool emulator_module_load(const char *ptx, size_t ptx_bytes, void *arena,
                                   size_t arena_bytes, struct emulator_module **module,
                                   struct error *err);
// Gives every variable its first value again, and empties the heap.
void emulator_module_reset(struct emulator_module *module);
void emulator_module_free(struct emulator_module *module);

// Names are those of the PTX: mangled. False or NULL where there is none.
MUST_USE bool emulator_variable_find(const struct emulator_module *module, const char *name,
                                     uint64_t *address, size_t *bytes);
struct emulator_kernel *emulator_kernel_find(struct emulator_module *module, const char *name);

struct emulator_parameter {
    uint32_t offset;
    uint32_t bytes;
};

struct emulator_kernel_info {
    const struct emulator_parameter *parameters; // owned by the module
    size_t parameter_count;
    size_t static_shared_bytes;
    size_t local_bytes;
    int max_threads; // 1024, or less by __launch_bounds__
};

struct emulator_kernel_info emulator_kernel_describe(const struct emulator_kernel *kernel);

// Global memory that a launch may read and write, besides its module's own. `margin_bytes` on each
// side are mapped too: a read there succeeds and is noted, and a write there is a fault.
struct emulator_region {
    uint64_t address;
    size_t bytes;
    size_t margin_bytes;
    const char *name;       // as a message shows it: "C", or "the 400 bytes from cudaMalloc"
    uint32_t element_bytes; // 0 where its type is not known
    bool read_only;         // these two only spare or guide an examiner
    bool unset;             // it holds nothing until it is written
};

// The caller has checked the dimensions against the device's limits.
struct emulator_launch {
    struct emulator_kernel *kernel;
    uint32_t grid[3];
    uint32_t block[3];
    size_t dynamic_shared_bytes;
    const void *parameters;                // laid out as emulator_kernel_describe says
    const struct emulator_region *regions; // sorted by address; margins do not overlap
    size_t region_count;
    const struct emulator_texture *textures; // the one with handle 1 comes first
    size_t texture_count;
    bool cooperative; // all blocks are resident, and grid.sync() works
    // With 0, warps and blocks start in the order of their numbers. Any other picks an order that a
    // GPU may have too, and that brings out races. A watched launch heeds it only if it is
    // examined.
    uint32_t schedule;
    struct analysis *analysis; // gains what the launch does, at a cost in speed; may be NULL
    struct meter *meter;       // the same
    struct examiner *examiner; // the same; it needs `analysis`
};

enum emulator_fault {
    EMULATOR_NO_FAULT,
    EMULATOR_ILLEGAL_ADDRESS,
    EMULATOR_MISALIGNED_ADDRESS,
    EMULATOR_ASSERT,
    EMULATOR_TRAP,     // also a stack overflow
    EMULATOR_DEADLOCK, // threads wait at barriers that can never complete
    EMULATOR_ENDLESS,  // a loop has outlasted a trial's limit
    EMULATOR_UNSUPPORTED,
};

// `message` is whole sentences for the person who wrote the kernel. It names the access, the buffer
// and how far outside it was, the kernel, the source line, the block and the thread.
struct emulator_report {
    enum emulator_fault fault;
    int line; // in the submitted file, also where the instruction was inlined from a header; or 0
    char message[512];
    char note[512]; // the first read of a margin, or empty
};

// Runs the grid to its end or its first fault. Device printf goes to standard output. There is no
// time limit: the judge kills the process.
void emulator_launch(struct emulator *emulator, const struct emulator_launch *launch,
                     struct emulator_report *report);
