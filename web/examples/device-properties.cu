// Prints the limits that a launch must keep to on this device.
#include <cstdio>

int main()
{
    cudaDeviceProp device;
    cudaError_t status = cudaGetDeviceProperties(&device, 0);
    if (status != cudaSuccess) {
        printf("No device: %s\n", cudaGetErrorString(status));
        return 1;
    }
    printf("%s\n", device.name);
    printf("  Compute capability       %d.%d\n", device.major, device.minor);
    printf("  Multiprocessors          %d\n", device.multiProcessorCount);
    printf("  Threads in a warp        %d\n", device.warpSize);
    printf("  Threads in a block       %d\n", device.maxThreadsPerBlock);
    printf("  Threads on one SM        %d\n", device.maxThreadsPerMultiProcessor);
    printf("  Registers for a block    %d\n", device.regsPerBlock);
    printf("  Shared memory per block  %zu KiB\n", device.sharedMemPerBlock >> 10);
    printf("  L2 cache                 %d KiB\n", device.l2CacheSize >> 10);
    printf("  Global memory            %zu MiB\n", device.totalGlobalMem >> 20);
    return 0;
}
