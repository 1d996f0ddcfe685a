// Prints the GB/s of copying 1 GiB within the device, reads and writes together, at the best of 10.
#include <algorithm>
#include <cstdio>

int main()
{
    const size_t bytes = size_t(1) << 30;
    char *from, *to;
    cudaEvent_t start, end;
    cudaMalloc(&from, bytes);
    cudaMalloc(&to, bytes);
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    float best_ms = 1e9;
    for (int i = 0; i < 10; i++) {
        float ms = 0;
        cudaEventRecord(start);
        cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice);
        cudaEventRecord(end);
        cudaEventSynchronize(end);
        cudaEventElapsedTime(&ms, start, end);
        best_ms = std::min(best_ms, ms);
    }
    if (cudaError_t error = cudaGetLastError()) {
        fprintf(stderr, "%s\n", cudaGetErrorString(error));
        return 1;
    }
    printf("%.0f\n", 2.0 * bytes / best_ms / 1e6);
}
