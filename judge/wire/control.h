// The messages between the judge and an executor or referee. Each request gets any number of
// events, then CONTROL_DONE or CONTROL_FAILED.
#pragma once

#include "checker/kernels.h"
#include "emulator/examination.h"
#include "emulator/meter.h"
#include "judge/wire/device_info.h"
#include "judge/wire/launch.h"
#include "judge/wire/peaks.h"
#include "protocol/verdict.h"

enum control_call {
    CONTROL_DESCRIBE,     // reply: `device`
    CONTROL_LOAD_SUPPORT, // with the judge's own device code
    CONTROL_LOAD,         // with the device code whose host half the runner has
    CONTROL_ROUND,        // `round`: serves the relay until solve returns; reply: `time_ns`

    // The executor's.
    CONTROL_ATTACH,      // `reserve.staging_bytes`, with the referee's descriptor
    CONTROL_ANALYSIS,    // the reply's descriptor holds the struct analysis of the analysed rounds
    CONTROL_EXAMINATION, // `query`; the same for the struct examination of the last round
    CONTROL_METER,       // `meter`, for later rounds; the reply's descriptor shows its workload
    CONTROL_TRACE,       // the reply's descriptor holds the struct trace of the last traced round
    CONTROL_SEPARATE,    // `round`: moves its regions (see separate.h); reply: `addresses`
    CONTROL_OPEN_BLAS,   // serves cuBLAS from now on; reply: `version`, or a verdict
    CONTROL_ANSWER,      // during a round, to CONTROL_QUESTION; with pieces: its text, and modules

    // The referee's.
    CONTROL_RESERVE, // `reserve`, in place of the last; the reply has the staging descriptor
    CONTROL_GENERATE,
    CONTROL_UPLOAD,   // `array`, with its values as doubles
    CONTROL_DOWNLOAD, // `array`, of up to DOWNLOAD_MAX_ELEMENTS; reply: `values`
    CONTROL_COPY,     // `block`
    CONTROL_FILL,     // `block`
    CONTROL_COMPARE,
    CONTROL_FIND_CHANGE, // `block`; reply: `comparison.first_wrong`, which counts bytes
    CONTROL_FORGE,
    CONTROL_PEAKS,  // with the device code of peaks.cu; reply: `peaks`
    CONTROL_CANARY, // `passes`, while memory is reserved; reply: `canary`

    CONTROL_CALL_COUNT,
};

#define ROUND_MAX_REGIONS 64

struct round_setup {
    bool timed;
    bool analysed;
    bool examined; // and analysed, by itself
    bool traced;
    bool tolerant;      // a failed call is an error code for the program, not a verdict
    uint32_t poison;    // what new allocations hold, or 0 for POISON_WORD
    uint32_t schedule;  // as in struct emulator_launch
    struct trial trial; // if it is examined
    uint32_t region_count;
    struct region regions[ROUND_MAX_REGIONS];
};

struct control_request {
    enum control_call call;
    union {
        struct round_setup round;
        struct {
            uint64_t staging_bytes;
            uint64_t private_bytes;
        } reserve;
        struct {
            uint64_t to;
            uint64_t from;
            uint64_t bytes;
            uint32_t word;
        } block;
        struct meter_settings meter;
        struct element_query query;
        struct array array;
        struct generate_task generate;
        struct compare_task compare;
        struct forge_task forge;
        uint32_t passes;
    };
};

enum control_outcome {
    CONTROL_DONE,
    CONTROL_FAILED, // `message`: our fault

    // Events.
    CONTROL_VERDICT,       // `verdict`, `message`, `line`, `fault`: the submission has failed
    CONTROL_NOTE,          // `message`
    CONTROL_OUT_OF_MEMORY, // `message`: an allocation was refused, which the code may survive
    CONTROL_QUESTION, // with the runner's words in a descriptor; the executor waits for the answer
    CONTROL_CLOCK_STARTS, // these two let the judge time a round from outside
    CONTROL_CLOCK_STOPPED,
};

struct canary_reading {
    uint32_t passes;   // through a buffer larger than L2
    int64_t device_ns; // of all passes, by the device's clock
    int64_t wall_ns;   // by the host's
};

#define DOWNLOAD_MAX_ELEMENTS 128

struct control_reply {
    enum control_outcome outcome;
    enum verdict verdict;
    int line;
    uint32_t fault; // an enum emulator_fault
    char message[768];
    union {
        struct device_info device;
        int64_t time_ns;
        int version[3];
        uint64_t addresses[ROUND_MAX_REGIONS];
        struct comparison comparison;
        double values[DOWNLOAD_MAX_ELEMENTS];
        struct peaks peaks;
        struct canary_reading canary;
    };
};
