// One thread for each element, with the matrices taken as flat arrays.
__global__ void copy(const float* A, float* B, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) B[i] = A[i];
}

extern "C" void solve(const float* A, float* B, int N) {
    copy<<<(N * N + 255) / 256, 256>>>(A, B, N * N);
}
