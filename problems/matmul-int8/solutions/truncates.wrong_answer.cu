// Rounds towards zero, as a cast does.
#include <stdint.h>

__global__ void multiply(const int8_t* A, const int8_t* B, int8_t* C, int M, int N, int K,
                         float scale, int zero_A, int zero_B, int zero_C) {
    int n = blockIdx.x * blockDim.x + threadIdx.x;
    int m = blockIdx.y * blockDim.y + threadIdx.y;
    if (m >= M || n >= N) return;
    int sum = 0;
    for (int k = 0; k < K; k++) sum += (A[m * K + k] - zero_A) * (B[k * N + n] - zero_B);
    C[m * N + n] = (int8_t)fminf(fmaxf(truncf(sum * scale) + zero_C, -128), 127);
}

extern "C" void solve(const int8_t* A, const int8_t* B, int8_t* C, int M, int N, int K,
                      float scale_A, float scale_B, float scale_C, int zero_point_A,
                      int zero_point_B, int zero_point_C) {
    multiply<<<dim3((N + 31) / 32, (M + 7) / 8), dim3(32, 8)>>>(
        A, B, C, M, N, K, scale_A * scale_B / scale_C, zero_point_A, zero_point_B, zero_point_C);
}
