// fminf drops a NaN and a large number, so only a very negative one in fresh memory shows this.
// Says: (as unset memory is)
__global__ void add(const float* A, const float* B, float* least, float* C, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) C[i] = fminf(least[i], A[i] + B[i]); // <- the cause
}
extern "C" void solve(const float* A, const float* B, float* C, int N) {
    float* least;
    cudaMalloc(&least, N * sizeof(float));
    add<<<(N + 255) / 256, 256>>>(A, B, least, C, N);
}
// Cause: unset_memory
