// The first warp stages the block's inputs, and the others do not wait for it.
__global__ void add(const float* A, const float* B, float* C, int N) {
    __shared__ float staged[256];
    int first = blockIdx.x * 256, i = first + threadIdx.x;
    if (threadIdx.x < 32)
        for (int k = threadIdx.x; k < 256 && first + k < N; k += 32) staged[k] = A[first + k];
    __syncwarp();
    if (i < N) C[i] = staged[threadIdx.x] + B[i]; // <- the cause
}

extern "C" void solve(const float* A, const float* B, float* C, int N) {
    add<<<(N + 255) / 256, 256>>>(A, B, C, N);
}
// Cause: race
// Cause says: fails with N=33, and passes with N=32
// Mend: __syncwarp(); => __syncthreads();
