// Rounds the inputs to the 10 bits of TF32, as tensor cores do.
__device__ float tf32(float x) {
    return __uint_as_float((__float_as_uint(x) + 0x1000) & ~0x1fffu);
}

__global__ void multiply(const float* A, const float* B, float* C, int M, int N, int K) {
    int k = blockIdx.x * blockDim.x + threadIdx.x;
    int m = blockIdx.y * blockDim.y + threadIdx.y;
    if (m >= M || k >= K) return;
    float sum = 0;
    for (int n = 0; n < N; n++) sum += tf32(A[m * N + n]) * tf32(B[n * K + k]);
    C[m * K + k] = sum;
}

extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
    multiply<<<dim3((K + 15) / 16, (M + 15) / 16), dim3(16, 16)>>>(A, B, C, M, N, K);
}
