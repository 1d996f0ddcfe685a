// Adds two vectors in managed memory, which host and device reach through the same
// pointer. The first argument, if there is one, is their length.
#include <cstdio>
#include <cstdlib>

__global__ void add(const float* a, const float* b, float* sum, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        sum[i] = a[i] + b[i];
    }
}

int main(int argc, char** argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 100000;
    float* a;
    if (n < 1 || cudaMallocManaged(&a, 3 * sizeof(float) * n) != cudaSuccess) {
        printf("Cannot make vectors of length %d\n", n);
        return 1;
    }
    float* b = a + n;
    float* sum = b + n;
    for (int i = 0; i < n; i++) {
        a[i] = i % 1000;
        b[i] = 2 * a[i];
    }

    int threads = 256;
    add<<<(n + threads - 1) / threads, threads>>>(a, b, sum, n);
    // The host must wait for the kernel before it reads what the kernel writes.
    cudaDeviceSynchronize();

    int wrong = 0;
    for (int i = 0; i < n; i++) {
        wrong += sum[i] != a[i] + b[i];
    }
    printf("%d sums, %d wrong\n", n, wrong);
    cudaFree(a);
    return wrong != 0;
}
