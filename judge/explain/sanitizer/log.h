// Reads what compute-sanitizer printed, which may hold anything.
#pragma once

#include <stdint.h>

#include "protocol/result.h"

#define LOG_MAX_FINDINGS 32

// One side of a finding.
struct party {
    int line; // in the submission, or 0
    bool writes;
    bool has_thread;
    long thread[3];
};

enum finding_kind {
    FINDING_OUT_OF_BOUNDS,
    FINDING_MISALIGNED,
    FINDING_RACE,
    FINDING_OTHER, // `heading` says what
};

// All the reports of one kind, on the same lines. The details are those of the least stray.
struct finding {
    enum finding_kind kind;
    char heading[160];
    char space[16]; // "global", "shared" or "local"
    long bytes;
    uint64_t address;
    uint64_t nearest_address; // of the nearest allocation, or 0
    uint64_t nearest_bytes;
    struct party first;
    struct party second; // of a race
    long block[3];
    bool warning; // a race within a warp
    double count;
};

struct sanitizer_log {
    struct finding findings[LOG_MAX_FINDINGS];
    size_t count;
    char trouble[320]; // the tool's first complaint about its own work
};

// Adds to the log. A hazard, which only a second run prints, just gives a race its threads.
void sanitizer_log_read(struct sanitizer_log *log, const char *text);

// An argument's array, so that an address can be named.
struct named_array {
    const char *name;
    uint64_t address;
    uint64_t elements;
    size_t element_bytes;
};

// In findings.c. `arrays` ends with a NULL name.
MUST_USE struct result_finding finding_describe(const struct finding *finding,
                                                const struct named_array *arrays);
