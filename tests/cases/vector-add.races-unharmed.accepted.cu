// Warps overwrite each other's place in shared memory, and only the sign of a zero depends on it.
__global__ void add(const float* A, const float* B, float* C, int N) {
    __shared__ int last;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    last = threadIdx.x; // <- the cause
    __syncthreads();
    if (i < N) C[i] = A[i] + B[i] + (last % 2 ? 0.0f : -0.0f);
}
extern "C" void solve(const float* A, const float* B, float* C, int N) {
    add<<<(N + 255) / 256, 256>>>(A, B, C, N);
}
// Cause: race
