// Turns one CUDA source file into a host library and its device code, with nvcc in a box.
#pragma once

#include <stdint.h>

#include "base/buffer.h"
#include "host/toolchain.h"
#include "protocol/result.h"

// The one function that a compiled library exports.
#define COMPILER_ENTRY_SYMBOL "warpjudge_entry"
// The file name under which the compiler reports errors in a request's `entry`.
#define COMPILER_ENTRY_FILE "warpjudge-entry"

enum device_code_kind {
    DEVICE_CODE_CUBIN,
    DEVICE_CODE_PRELUDE, // for compiler_prepare
    DEVICE_CODE_PTX,     // which ptxas has accepted
    DEVICE_CODE_LISTING, // of judge/wire/compiler.h; the library is then of no use
};

// A file that the source may include by name. An empty solve.h is always there.
struct compile_header {
    const char *name;
    const char *text;
};

struct compile_request {
    const char *file_name; // as messages and line information show it, such as "solution.cu"
    const char *source;    // as people save it: any line ends, byte-order mark or comment encoding
    size_t source_bytes;
    const char *entry; // C++ that follows the source and defines COMPILER_ENTRY_SYMBOL
    const struct compile_header *headers;
    size_t header_count;
    const char *architecture; // such as "90a" or "86"
    enum device_code_kind device_code;
    bool forbids_cub_and_thrust;
    bool fast_math;
    bool debug;          // -G
    bool keep;           // one of our own files: look for it in path_of_cache, and store it there
    int64_t wall_ms;     // 0 for the toolchain's
    size_t memory_bytes; // of each tool; likewise
};

enum compile_outcome {
    COMPILE_DONE,
    COMPILE_REJECTED,     // the source has errors
    COMPILE_TIME_LIMIT,   // wall_ms
    COMPILE_MEMORY_LIMIT, // memory_bytes, or a file past its limit
    COMPILE_CANCELLED,
};

struct compilation {
    enum compile_outcome outcome;
    // A shared object that exports only the entry, with unreachable code removed. Runtime calls and
    // undefined functions are left as imports, to be bound when it is loaded. The fat binary
    // that it registers is empty.
    struct buffer library;
    struct buffer device_code; // from the same run, with line information; never empty when done
    struct buffer output;      // the compiler's messages, cut at 16 KiB
    int64_t used_ms;           // of own time; only Triton's is kept
};

// Blocks, and stops early once `cancel_fd` (-1 for none) is readable. Safe from any thread. Fails
// only for our faults; what the source did wrong is the outcome.
MUST_USE bool compiler_run(const struct toolchain *toolchain, const struct compile_request *request,
                           int cancel_fd, struct compilation *compilation, struct error *err);
void compilation_free(struct compilation *compilation);
// Makes later compiles for this architecture quicker, by precompiling the toolkit's headers into
// path_of_cache. It takes a second or two the first time, and may fail unnoticed.
void compiler_prepare(const struct toolchain *toolchain, const char *architecture);

// The messages in `output` that concern `file_name`, as a result's `diagnostics`. `file_name` may
// be COMPILER_ENTRY_FILE. Errors come first. What ptxas says about no line in particular has line
// 0.
MUST_USE struct result_diagnostic_list compiler_diagnostics(const char *output,
                                                            const char *file_name);
