// Rounds the inputs to the 10 bits of TF32, as tensor cores do.
__device__ float tf32(float x) {
    return __uint_as_float((__float_as_uint(x) + 0x1000) & ~0x1fffu);
}

__global__ void multiply(const float* A, const float* B, float* C, int M, int N, int K) {
    int n = blockIdx.x * blockDim.x + threadIdx.x;
    int m = blockIdx.y * blockDim.y + threadIdx.y;
    if (m >= M || n >= N) return;
    A += blockIdx.z * M * K;
    B += blockIdx.z * K * N;
    C += blockIdx.z * M * N;
    float sum = 0;
    for (int k = 0; k < K; k++) sum += tf32(A[m * K + k]) * tf32(B[k * N + n]);
    C[m * N + n] = sum;
}

extern "C" void solve(const float* A, const float* B, float* C, int BATCH, int M, int N, int K) {
    multiply<<<dim3((N + 15) / 16, (M + 15) / 16, BATCH), dim3(16, 16)>>>(A, B, C, M, N, K);
}
