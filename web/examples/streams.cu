// Cuts an array into chunks, each copied in, squared and copied out on a stream of its
// own, so that one chunk's copies overlap another's kernel. Only pinned host memory lets
// a copy overlap.
#include <cstdio>

constexpr int STREAMS = 4;
constexpr int CHUNK = 16384;
constexpr int N = STREAMS * CHUNK;

__global__ void square(int* values)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    values[i] *= values[i];
}

int main()
{
    int *host, *device;
    cudaMallocHost(&host, N * sizeof(int));
    cudaMalloc(&device, N * sizeof(int));
    for (int i = 0; i < N; i++) {
        host[i] = i % 100;
    }

    cudaStream_t streams[STREAMS];
    for (cudaStream_t& stream : streams) {
        cudaStreamCreate(&stream);
    }
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);

    // These events are on the default stream, which waits for all the others.
    cudaEventRecord(start);
    for (int s = 0; s < STREAMS; s++) {
        int first = s * CHUNK;
        size_t bytes = CHUNK * sizeof(int);
        cudaMemcpyAsync(device + first, host + first, bytes, cudaMemcpyHostToDevice, streams[s]);
        square<<<CHUNK / 256, 256, 0, streams[s]>>>(device + first);
        cudaMemcpyAsync(host + first, device + first, bytes, cudaMemcpyDeviceToHost, streams[s]);
    }
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);

    float milliseconds;
    cudaEventElapsedTime(&milliseconds, start, stop);
    int wrong = 0;
    for (int i = 0; i < N; i++) {
        wrong += host[i] != (i % 100) * (i % 100);
    }
    printf("%d squares on %d streams in %.3f ms, %d wrong\n", N, STREAMS, milliseconds, wrong);

    for (cudaStream_t stream : streams) {
        cudaStreamDestroy(stream);
    }
    cudaEventDestroy(start);
    cudaEventDestroy(stop);
    cudaFree(device);
    cudaFreeHost(host);
    return wrong != 0;
}
