// One edit mends the example, but the second slip remains, so no repair may be offered.
// Cause: wrong_value
// New line: none
__global__ void add(const float *A, const float *B, float *C, int N) {
    int i = threadIdx.x;
    if (i < N) C[i] = A[i] - B[i];
}

void solve(const float *A, const float *B, float *C, int N) {
    add<<<(N + 255) / 256, 256>>>(A, B, C, N);
}
