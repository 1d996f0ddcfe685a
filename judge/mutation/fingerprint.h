// Tells whether two sources compiled to the same program, whatever their line information says.
#pragma once

#include "judge/languages/cuda/compiler.h"

struct fingerprint {
    unsigned char hash[16];
};

// Of a compilation that is done: its host library, and its cubin or PTX.
struct fingerprint fingerprint_of(const struct compilation *compilation);
