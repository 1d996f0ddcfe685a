// What the emulator measures in the launches that ask for it. Plain data with no pointers, so that
// it can leave the executor's box. A zeroed one is empty, and each launch adds to it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Lines past this many count only in the total, and further hazards are dropped.
#define ANALYSIS_MAX_LINES 2048
#define ANALYSIS_MAX_HAZARDS 16

enum traffic_kind {
    TRAFFIC_GLOBAL_LOADS, // in sectors of 32 bytes
    TRAFFIC_GLOBAL_STORES,
    TRAFFIC_SHARED, // in wavefronts: the passes that the 32 banks need
    TRAFFIC_KINDS,
};

struct traffic {
    uint64_t actual;
    uint64_t ideal; // for the same bytes side by side, or with no bank conflicts
};

// Instructions and branches count once for each warp that runs them.
struct line_counts {
    int line; // in the submitted file
    struct traffic traffic[TRAFFIC_KINDS];
    uint64_t chance_conflicts; // atomics' excess wavefronts that random addresses would also take
    uint64_t instructions;
    uint64_t branches;
    uint64_t divergent_branches;
    uint64_t idle_lanes; // summed over the instructions that ran while its branches split a warp
};

enum hazard_kind {
    HAZARD_READ_WRITE_RACE,   // `first` reads what `second` writes
    HAZARD_WRITE_WRITE_RACE,  // of different values
    HAZARD_DIVERGENT_BARRIER, // `second` waits at another barrier, or has gone past this one
    HAZARD_UNINITIALISED,     // has no `second`
    HAZARD_KINDS,
};

struct hazard_party {
    int line;
    uint32_t thread[3];
};

// All of one kind between two lines. The threads are those of the first occurrence.
struct hazard {
    uint32_t kind;
    uint32_t between_warps; // for a race, 0 where each occurrence was within a warp
    struct hazard_party first;
    struct hazard_party second;
    uint32_t block[3];
    uint64_t count;
};

struct analysis {
    struct line_counts total; // with code that has no line in the submitted file
    uint32_t line_count;
    uint32_t hazard_count;
    struct line_counts lines[ANALYSIS_MAX_LINES]; // by line
    struct hazard hazards[ANALYSIS_MAX_HAZARDS];
};
