// disturber kernels|uploads SECONDS: uses the GPU for that long, from the next line of its input.
#include <chrono>
#include <cstdio>
#include <cstdlib>

__global__ void busy(float* out) {
    float x = threadIdx.x;
    for (int i = 0; i < 100000; i++) x = x * 1.0001f + 1;
    out[threadIdx.x] = x;
}

int main(int, char** words) {
    size_t bytes = 64 << 20;
    float *host, *device;
    cudaMallocHost(&host, bytes);
    cudaMalloc(&device, bytes);
    puts("ready");
    fflush(stdout);
    if (getchar() == EOF) return 0;
    auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(atof(words[2]));
    while (std::chrono::steady_clock::now() < end) {
        if (*words[1] == 'k') busy<<<1024, 256>>>(device);
        else cudaMemcpyAsync(device, host, bytes, cudaMemcpyHostToDevice);
        if (cudaDeviceSynchronize()) return 1;
    }
}
