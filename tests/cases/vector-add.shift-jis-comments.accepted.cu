// A Shift JIS comment whose last byte is that of a backslash, after a server has made it UTF-8.
__global__ void add(const float* A, const float* B, float* C, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    // ï¿½\
    if (i < N) C[i] = A[i] + B[i];
}
// •\
extern "C" void solve(const float* A, const float* B, float* C, int N) {
    add<<<(N + 255) / 256, 256>>>(A, B, C, N);
}
