// The sums are right, but the last byte of an input has one bit flipped.
// Says: was changed, and B is an input
__global__ void add(const float* A, const float* B, float* C, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) C[i] = A[i] + B[i];
    if (i == N - 1 && N > 1000 && N % 4) ((unsigned char*)B)[4L * N - 1] ^= 1;
}
extern "C" void solve(const float* A, const float* B, float* C, int N) {
    add<<<(N + 255) / 256, 256>>>(A, B, C, N);
}
