// The cuBLAS routines that a package's baseline may call, as plain data. Types, operations and the
// way of computing are the library's own enumerations, whose headers a build need not have.
#pragma once

#include <stdint.h>

enum blas_routine {
    BLAS_GEMM, // cublasGemmEx, or with a batch cublasGemmStridedBatchedEx
    BLAS_GEAM, // cublasSgeam
};

struct blas_matrix {
    uint64_t address;
    int64_t batch_stride;
    int32_t leading;
    int32_t type;
    int32_t operation;
};

// Its factors are floats, so the computation must be one of the 32-bit float kinds.
struct blas_call {
    uint32_t routine;
    int32_t m, n, k;
    int32_t batch; // 0 for none
    int32_t computation;
    float alpha, beta;
    struct blas_matrix a, b, c;
};
