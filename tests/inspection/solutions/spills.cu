// Two blocks of 1024 leave 32 registers a thread, and each thread holds 96 values at once.
constexpr int EACH = 96;

__global__ void __launch_bounds__(1024, 2) add(const float* A, const float* B, float* C, int N) {
    int first = blockIdx.x * 1024 * EACH + threadIdx.x;
    float held[EACH];
#pragma unroll
    for (int i = 0; i < EACH; i++) held[i] = first + i * 1024 < N ? A[first + i * 1024] : 0;
    __syncthreads();
#pragma unroll
    for (int i = 0; i < EACH; i++)
        if (first + i * 1024 < N) C[first + i * 1024] = held[i] + B[first + i * 1024];
}

extern "C" void solve(const float* A, const float* B, float* C, int N) {
    add<<<(N - 1) / (1024 * EACH) + 1, 1024>>>(A, B, C, N);
}
