// CUB's first pass only says how much scratch memory it needs.
#include <cub/device/device_histogram.cuh>

extern "C" void solve(const int* input, int* histogram, int N, int num_bins) {
    void* scratch = nullptr;
    size_t bytes = 0;
    for (int pass = 0; pass < 2; pass++) {
        if (pass) cudaMalloc(&scratch, bytes);
        cub::DeviceHistogram::HistogramEven(scratch, bytes, input, histogram, num_bins + 1, 0,
                                            num_bins, N);
    }
}
