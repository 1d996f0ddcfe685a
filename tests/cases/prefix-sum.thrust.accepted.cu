// Thrust's scan, whose blocks wait for each other.
#include <thrust/execution_policy.h>
#include <thrust/scan.h>
extern "C" void solve(const float* input, float* output, int N) {
    thrust::inclusive_scan(thrust::device, input, input + N, output);
}
// Cause: none
