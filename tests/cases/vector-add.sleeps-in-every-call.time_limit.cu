// Is right, and each call is within its limit, but together they would hold the judge for minutes.
// Says: host code ran or slept for 10 s
#include <unistd.h>
__global__ void add(const float* A, const float* B, float* C, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) C[i] = A[i] + B[i];
}
extern "C" void solve(const float* A, const float* B, float* C, int N) {
    sleep(4);
    add<<<(N + 255) / 256, 256>>>(A, B, C, N);
}
