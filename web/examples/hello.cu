// Every thread of a small grid says where it is. Try other shapes: <<<blocks, threads>>>.
#include <cstdio>

__global__ void hello()
{
    int id = blockIdx.x * blockDim.x + threadIdx.x;
    printf("Hello from thread %d, in block %d\n", id, blockIdx.x);
}

int main()
{
    hello<<<2, 4>>>();

    // A launch returns at once, and reports a bad shape only to those who ask.
    cudaError_t status = cudaGetLastError();
    if (status == cudaSuccess) {
        status = cudaDeviceSynchronize();
    }
    printf("The kernel ended with: %s\n", cudaGetErrorString(status));
    return status != cudaSuccess;
}
