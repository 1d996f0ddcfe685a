// CUB's first pass only says how much scratch memory it needs.
#include <cub/device/device_select.cuh>

struct Positive {
    __device__ bool operator()(float value) const { return value > 0; }
};

extern "C" void solve(const float* A, int N, float* out) {
    int* kept;
    cudaMalloc(&kept, sizeof(int));
    void* scratch = nullptr;
    size_t bytes = 0;
    for (int pass = 0; pass < 2; pass++) {
        if (pass) cudaMalloc(&scratch, bytes);
        cub::DeviceSelect::If(scratch, bytes, A, out, kept, N, Positive{});
    }
}
