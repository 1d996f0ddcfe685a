// Prints from every thread of a large grid.
#include <cstdio>
__global__ void chatter() { printf("thread %d of block %d has something to say\n", threadIdx.x, blockIdx.x); }
extern "C" void solve(const float* A, const float* B, float* C, int N) {
    chatter<<<64, 256>>>();
}
