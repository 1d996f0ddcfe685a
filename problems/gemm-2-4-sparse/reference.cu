#include <cuda_fp16.h>

#include "reference.cuh"

// One of the six rising pairs of places, as four bits.
__device__ static int code(long choice) { return 0xEDC984 >> 4 * choice & 15; }

void prepare(half *, uint8_t *positions, half *, int M, int, int K, Random random)
{
    each((long)M * K / 8, [=] __device__(long i) {
        positions[i] = code(random.below(2 * i, 6)) | code(random.below(2 * i + 1, 6)) << 4;
    });
}

void reference(const half *values, const uint8_t *positions, const half *B, Real *C, int M, int N,
               int K)
{
    each(M, N, [=] __device__(long m, long n) {
        const half *kept = values + m * (K / 2);
        Real total = 0;
        for (int byte = 0; byte < K / 8; byte++) {
            int places = positions[m * (K / 8) + byte];
            for (int j = 0; j < 4; j++) {
                int k = 8 * byte + 4 * (j / 2) + (places >> 2 * j & 3);
                total += product(kept[4 * byte + j], B[k * N + n]);
            }
        }
        C[m * N + n] = narrowed(total, K);
    });
}
