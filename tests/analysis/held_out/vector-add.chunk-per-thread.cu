// Each thread adds a run of 32 neighbours, so a warp's accesses are far apart.
__global__ void add(const float* A, const float* B, float* C, int N) {
    int first = 32 * (blockIdx.x * blockDim.x + threadIdx.x);
    for (int i = first; i < min(first + 32, N); i++) C[i] = A[i] + B[i];
}

extern "C" void solve(const float* A, const float* B, float* C, int N) {
    add<<<(N - 1) / (32 * 256) + 1, 256>>>(A, B, C, N);
}
