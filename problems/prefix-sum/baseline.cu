// CUB's first pass only says how much scratch memory it needs.
#include <cub/device/device_scan.cuh>

extern "C" void solve(const float* input, float* output, int N) {
    void* scratch = nullptr;
    size_t bytes = 0;
    for (int pass = 0; pass < 2; pass++) {
        if (pass) cudaMalloc(&scratch, bytes);
        cub::DeviceScan::InclusiveSum(scratch, bytes, input, output, N);
    }
}
