// CUB's first pass only says how much scratch memory it needs.
#include <cub/device/device_radix_sort.cuh>

extern "C" void solve(const unsigned int* input, unsigned int* output, int N) {
    void* scratch = nullptr;
    size_t bytes = 0;
    for (int pass = 0; pass < 2; pass++) {
        if (pass) cudaMalloc(&scratch, bytes);
        cub::DeviceRadixSort::SortKeys(scratch, bytes, input, output, N);
    }
}
