// CUB's first pass only says how much scratch memory it needs.
#include <cub/device/device_merge.cuh>

extern "C" void solve(const float* A, const float* B, float* C, int M, int N) {
    void* scratch = nullptr;
    size_t bytes = 0;
    for (int pass = 0; pass < 2; pass++) {
        if (pass) cudaMalloc(&scratch, bytes);
        cub::DeviceMerge::MergeKeys(scratch, bytes, A, M, B, N, C);
    }
}
