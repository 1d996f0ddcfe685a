// One thread for each element of C, which visits only the kept elements of its row.
#include <cuda_fp16.h>
#include <stdint.h>

__global__ void multiply(const half* values, const uint8_t* positions, const half* B, half* C, int M,
                         int N, int K) {
    int n = blockIdx.x * blockDim.x + threadIdx.x;
    int m = blockIdx.y * blockDim.y + threadIdx.y;
    if (m >= M || n >= N) return;
    values += m * (K / 2);
    positions += m * (K / 8);
    float sum = 0;
    for (int j = 0; j < K / 2; j++) {
        int place = (positions[j / 4] >> (2 * (j % 4))) & 3;
        sum += __half2float(values[j]) * __half2float(B[(4 * (j / 2) + place) * N + n]);
    }
    C[m * N + n] = __float2half(sum);
}

extern "C" void solve(const half* values, const uint8_t* positions, const half* B, half* C, int M,
                      int N, int K) {
    multiply<<<dim3((N + 31) / 32, (M + 7) / 8), dim3(32, 8)>>>(values, positions, B, C, M, N, K);
}
