// The sort goes to and fro between two buffers, and may end in either. CUB's first pass only says
// how much scratch memory it needs.
#include <cub/device/device_radix_sort.cuh>

extern "C" void solve(float* data, int N) {
    float* other;
    cudaMalloc(&other, N * sizeof(float));
    cub::DoubleBuffer<float> keys(data, other);
    void* scratch = nullptr;
    size_t bytes = 0;
    for (int pass = 0; pass < 2; pass++) {
        if (pass) cudaMalloc(&scratch, bytes);
        cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, N);
    }
    if (keys.Current() != data) cudaMemcpyAsync(data, other, N * sizeof(float), cudaMemcpyDefault);
}
