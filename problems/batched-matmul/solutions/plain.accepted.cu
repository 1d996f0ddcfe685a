// One thread for each element of C, with the batch along the grid's third dimension.
__global__ void multiply(const float* A, const float* B, float* C, int M, int N, int K) {
    int n = blockIdx.x * blockDim.x + threadIdx.x;
    int m = blockIdx.y * blockDim.y + threadIdx.y;
    if (m >= M || n >= N) return;
    A += blockIdx.z * M * K;
    B += blockIdx.z * K * N;
    C += blockIdx.z * M * N;
    float sum = 0;
    for (int k = 0; k < K; k++) sum += A[m * K + k] * B[k * N + n];
    C[m * N + n] = sum;
}

extern "C" void solve(const float* A, const float* B, float* C, int BATCH, int M, int N, int K) {
    multiply<<<dim3((N + 15) / 16, (M + 15) / 16, BATCH), dim3(16, 16)>>>(A, B, C, M, N, K);
}
