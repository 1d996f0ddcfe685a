// A probe is a few PTX statements, or the name of a kernel in kernels/recorded.cu. It runs on fixed
// operands, the same on a GPU and on the emulator, and yields a word for each thread.
//
// Statements read registers named for an operand and its kind (a_f32, b_i64, c_count; see probe.c).
// They may use the word at [cell] in global memory and at [slot] in shared memory, and t16, t32 and
// t64. They write d16, d32, d64, df64, p or q, which start as zero. Any NaN in df64 counts as one.
#pragma once

#include <stdint.h>

#include "base/buffer.h"

#define PROBE_BLOCKS 8
#define PROBE_BLOCK_THREADS 256
#define PROBE_THREADS (PROBE_BLOCKS * PROBE_BLOCK_THREADS)
#define PROBE_KINDS 10
#define PROBE_OPERANDS 3
// Of a probe that need not be exact, this many results are kept.
#define PROBE_SAMPLES 48

// The first half of the threads take every pair of a kind's edge values; the rest take random ones.
struct probe_inputs {
    uint64_t words[PROBE_KINDS][PROBE_OPERANDS][PROBE_THREADS];
};

struct probe_outputs {
    uint64_t words[PROBE_THREADS];
};

void probe_fill(struct probe_inputs *inputs);
bool probe_is_kernel(const char *probe);
// A module whose kernel, "probe", takes pointers to the inputs and the outputs.
void probe_write_module(const char *statements, struct buffer *ptx);
uint64_t probe_hash(const struct probe_outputs *outputs);
int probe_sampled_thread(int sample);
// Writes the outputs to the folder that WARPJUDGE_PROBE_DUMP names, if it is set, in a file that is
// named for the probe.
void probe_dump(const char *probe, const struct probe_outputs *outputs);
