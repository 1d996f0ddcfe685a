// CUB's first pass only says how much scratch memory it needs.
#include <cub/device/device_reduce.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

struct Product {
    const float *a, *b;
    __device__ float operator()(int i) const { return a[i] * b[i]; }
};

extern "C" void solve(const float* A, const float* B, float* result, int N) {
    auto terms = thrust::make_transform_iterator(thrust::counting_iterator<int>(0), Product{A, B});
    void* scratch = nullptr;
    size_t bytes = 0;
    for (int pass = 0; pass < 2; pass++) {
        if (pass) cudaMalloc(&scratch, bytes);
        cub::DeviceReduce::Sum(scratch, bytes, terms, result, N);
    }
}
