// CUB's first pass only says how much scratch memory it needs.
#include <cub/device/device_reduce.cuh>
#include <thrust/iterator/transform_iterator.h>

struct Equals {
    int wanted;
    __device__ int operator()(int value) const { return value == wanted; }
};

extern "C" void solve(const int* input, int* output, int N, int K) {
    auto matches = thrust::make_transform_iterator(input, Equals{K});
    void* scratch = nullptr;
    size_t bytes = 0;
    for (int pass = 0; pass < 2; pass++) {
        if (pass) cudaMalloc(&scratch, bytes);
        cub::DeviceReduce::Sum(scratch, bytes, matches, output, N);
    }
}
