// The example's 1 becomes the next float, which seven digits do not tell from 1.
// Says: is 1.0000001, expected 1
__global__ void copy(const float* A, float* B, long count) {
    long i = (long)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) B[i] = i ? A[i] : nextafterf(A[i], INFINITY); // <- the cause
}
extern "C" void solve(const float* A, float* B, int N) {
    copy<<<((long)N * N + 255) / 256, 256>>>(A, B, (long)N * N);
}
// Cause: wrong_value
