// An emulator with one module and a few named buffers, for tests. Any failure to set up aborts.
#pragma once

#include "emulator/emulator.h"

#define RIG_MAX_BUFFERS 6
#define RIG_MARGIN_BYTES 256
#define RIG_ARENA_BYTES (2 * MIB)

struct rig {
    struct emulator *emulator;
    struct emulator_module *module;
    void *arena;
    struct emulator_region regions[RIG_MAX_BUFFERS];
    size_t region_count;
    struct emulator_report report; // of the last launch
};

// An axis of 0 counts as 1. Each argument is cut to the size of its parameter.
struct rig_launch {
    const char *kernel;
    uint32_t grid[3];
    uint32_t block[3];
    uint64_t arguments[RIG_MAX_BUFFERS];
    size_t shared_bytes;
    bool cooperative;
    struct analysis *analysis;
    struct examiner *examiner;
};

// Of every launch. It starts as 0.
extern uint32_t rig_schedule;

struct rig rig_new(int threads);
void rig_free(struct rig *rig);
#define AUTO_RIG CLEANUP(rig_free)

// Each replaces the rig's module. `name` is that of a file of PTX built from kernels/.
MUST_USE bool rig_load_text(struct rig *rig, const char *ptx, struct error *err);
void rig_load(struct rig *rig, const char *name);
// The caller frees the text.
char *rig_read_ptx(const char *name);

// Zeroed memory that kernels may use, with margins.
void *rig_buffer(struct rig *rig, const char *name, size_t bytes);
enum emulator_fault rig_run(struct rig *rig, struct rig_launch wanted);

#define ADDRESS(pointer) ((uint64_t)(uintptr_t)(pointer))
