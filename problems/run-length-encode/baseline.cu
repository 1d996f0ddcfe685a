// CUB's first pass only says how much scratch memory it needs.
#include <cub/device/device_run_length_encode.cuh>

extern "C" void solve(const int* input, int* values, int* lengths, int* count, int N) {
    void* scratch = nullptr;
    size_t bytes = 0;
    for (int pass = 0; pass < 2; pass++) {
        if (pass) cudaMalloc(&scratch, bytes);
        cub::DeviceRunLengthEncode::Encode(scratch, bytes, input, values, lengths, count, N);
    }
}
