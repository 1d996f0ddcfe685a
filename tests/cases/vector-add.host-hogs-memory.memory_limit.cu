// Takes host memory without end, and never looks at what malloc returns.
// Says: host code needs more than its limit
#include <cstdlib>
extern "C" void solve(const float* A, const float* B, float* C, int N) {
    for (;;) *(volatile char*)malloc(64 << 20) = 1;
}
