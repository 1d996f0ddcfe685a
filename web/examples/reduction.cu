// Sums an array. Each block halves its values in shared memory until one is left, and
// adds that one to the total.
#include <cassert>
#include <cstdio>
#include <vector>

constexpr int THREADS = 256;

__global__ void sum(const int* values, int* total, int n)
{
    assert(blockDim.x == THREADS);
    __shared__ int partial[THREADS];
    int t = threadIdx.x;
    int i = blockIdx.x * THREADS + t;
    partial[t] = i < n ? values[i] : 0;

    for (int stride = THREADS / 2; stride > 0; stride /= 2) {
        // Each step reads what other threads wrote in the one before.
        __syncthreads();
        if (t < stride) {
            partial[t] += partial[t + stride];
        }
    }
    if (t == 0) {
        atomicAdd(total, partial[0]);
    }
}

int main()
{
    const int n = 50000;
    std::vector<int> host(n);
    int expected = 0;
    for (int i = 0; i < n; i++) {
        host[i] = i % 7;
        expected += host[i];
    }

    int *values, *total;
    cudaMalloc(&values, n * sizeof(int));
    cudaMalloc(&total, sizeof(int));
    cudaMemcpy(values, host.data(), n * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemset(total, 0, sizeof(int));

    sum<<<(n + THREADS - 1) / THREADS, THREADS>>>(values, total, n);

    int got = 0;
    cudaMemcpy(&got, total, sizeof(int), cudaMemcpyDeviceToHost);
    printf("The device found %d, the host %d\n", got, expected);
    cudaDeviceReset();
    return got != expected;
}
