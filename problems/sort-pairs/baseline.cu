// CUB's first pass only says how much scratch memory it needs.
#include <cub/device/device_radix_sort.cuh>

extern "C" void solve(const unsigned int* keys, const int* values, unsigned int* sorted_keys,
                      int* sorted_values, int N) {
    void* scratch = nullptr;
    size_t bytes = 0;
    for (int pass = 0; pass < 2; pass++) {
        if (pass) cudaMalloc(&scratch, bytes);
        cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, sorted_keys, values, sorted_values,
                                        N);
    }
}
