// Fails an assert in a kernel.
// Says: ssert
#include <cassert>
__global__ void check(int N) { assert(N < 0); }
extern "C" void solve(const float* A, const float* B, float* C, int N) {
    check<<<1, 1>>>(N);
}
