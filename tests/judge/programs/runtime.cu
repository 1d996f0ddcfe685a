// Checks the CUDA runtime's answers and error codes. It passes when built with plain nvcc and run on
// a GPU, so it holds the relay to the real runtime.
#include <cstring>
#include <vector>

struct Odd {
    char tag;
    double scale;
    short offsets[3];
};

__constant__ int table[4];
__device__ int counter = 5;

__global__ void store(int *out, char small, Odd odd)
{
    out[threadIdx.x] = small + odd.tag + odd.scale * odd.offsets[2] + table[threadIdx.x % 4];
    atomicAdd(&counter, 1);
}

__global__ void __launch_bounds__(64) bounded()
{
}

__global__ void roomy(int *out, int last)
{
    extern __shared__ int room[];
    room[last] = 9;
    __syncthreads();
    *out = room[last];
}

__global__ void stray(int *out)
{
    *out = 1;
}

static void check_device()
{
    int value = -1;
    cudaDeviceProp properties;
    OK(cudaGetDeviceCount(&value));
    EXPECT(value >= 1, true);
    OK(cudaSetDevice(0));
    OK(cudaGetDevice(&value));
    EXPECT(value, 0);
    FAILS(cudaSetDevice(99), cudaErrorInvalidDevice);
    OK(cudaGetDeviceProperties(&properties, 0));
    OK(cudaDeviceGetAttribute(&value, cudaDevAttrMultiProcessorCount, 0));
    EXPECT(properties.multiProcessorCount, value);
    EXPECT(properties.warpSize, 32);
    EXPECT(properties.maxGridSize[1], 65535);
    EXPECT(properties.sharedMemPerBlock, 48 << 10);
    EXPECT(strlen(properties.name) > 0 && properties.totalGlobalMem > 0, true);
    EXPECT(strcmp(cudaGetErrorName(cudaErrorInvalidValue), "cudaErrorInvalidValue"), 0);
    EXPECT(strcmp(cudaGetErrorString(cudaErrorMemoryAllocation), "out of memory"), 0);
}

static void check_memory()
{
    // Larger than the relay's messages and than its transfer buffer.
    std::vector<int> sent(3000001), back(sent.size());
    for (size_t i = 0; i < sent.size(); i++) {
        sent[i] = i * 7;
    }
    size_t bytes = sent.size() * sizeof(int);
    int *a, *b, *pinned;
    OK(cudaMalloc(&a, bytes));
    OK(cudaMalloc(&b, bytes));
    OK(cudaMallocHost(&pinned, 16));
    EXPECT((size_t)a % 256, 0);
    OK(cudaMemcpy(a, sent.data(), bytes, cudaMemcpyHostToDevice));
    OK(cudaMemcpyAsync(b, a, bytes, cudaMemcpyDeviceToDevice));
    OK(cudaMemcpy(back.data(), b, bytes, cudaMemcpyDefault));
    EXPECT(back == sent, true);
    OK(cudaMemset((char *)b + 1, 0xAB, 2));
    OK(cudaMemsetAsync(b + 1, 1, 4));
    OK(cudaMemcpyAsync(pinned, b, 16, cudaMemcpyDeviceToHost));
    OK(cudaStreamSynchronize(0));
    EXPECT(pinned[0], 0xABAB00);
    EXPECT(pinned[1], 0x01010101);
    OK(cudaMemcpy2D(back.data(), 8, a, 40, 8, 3, cudaMemcpyDeviceToHost));
    EXPECT(back[5], 21 * 7);

    FAILS(cudaMemcpy(a, sent.data(), 4, (cudaMemcpyKind)77), cudaErrorInvalidMemcpyDirection);
    FAILS(cudaMemcpy(nullptr, a, 4, cudaMemcpyDeviceToDevice), cudaErrorInvalidValue);
    FAILS(cudaMemset(a, 0, 2 * bytes), cudaErrorInvalidValue);
    FAILS(cudaMalloc(&pinned, 1ull << 50), cudaErrorMemoryAllocation);
    FAILS(cudaFree(a + 1), cudaErrorInvalidValue);
    OK(cudaFree(a));
    FAILS(cudaFree(a), cudaErrorInvalidValue);
    OK(cudaFree(nullptr));
}

static void check_kernels()
{
    int *out, values[4] = {100, 200, 300, 400}, value = 0;
    OK(cudaMallocManaged(&out, 8 * sizeof(int)));
    OK(cudaMemcpyToSymbol(table, values, sizeof values));
    store<<<1, 8>>>(out, 1, Odd{2, 0.5, {0, 0, 8}});
    OK(cudaPeekAtLastError());
    OK(cudaDeviceSynchronize());
    EXPECT(out[6], 307);
    OK(cudaMemcpyFromSymbol(&value, counter, sizeof value));
    EXPECT(value, 13);
    FAILS(cudaMemcpyToSymbol(table, values, sizeof values, 4), cudaErrorInvalidValue);
    FAILS(cudaMemcpyToSymbol(values, values, 4), cudaErrorInvalidSymbol);

    cudaFuncAttributes attributes;
    OK(cudaFuncGetAttributes(&attributes, bounded));
    EXPECT(attributes.maxThreadsPerBlock, 64);
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&value, stray, 1024, 0));
    EXPECT(value == 1 || value == 2, true);

    // CUDA 13 calls a bad launch an invalid value; earlier ones, an invalid configuration.
    cudaError_t bad_shape =
        CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;
    stray<<<1, 2048>>>(out);
    EXPECT(cudaPeekAtLastError(), bad_shape);
    EXPECT(cudaGetLastError(), bad_shape);
    OK(cudaGetLastError());
    stray<<<0, 1>>>(out);
    EXPECT(cudaGetLastError(), bad_shape);
    stray<<<dim3(1, 65536), 1>>>(out);
    EXPECT(cudaGetLastError(), bad_shape);
    bounded<<<1, 128>>>();
    EXPECT(cudaGetLastError(), cudaErrorInvalidValue);
    roomy<<<1, 1, 60 << 10>>>(out, 15000);
    EXPECT(cudaGetLastError(), cudaErrorInvalidValue);
    OK(cudaFuncSetAttribute(roomy, cudaFuncAttributeMaxDynamicSharedMemorySize, 60 << 10));
    roomy<<<1, 1, 60 << 10>>>(out, 15000);
    OK(cudaDeviceSynchronize());
    EXPECT(out[0], 9);
    FAILS(cudaFuncSetAttribute(roomy, cudaFuncAttributeMaxDynamicSharedMemorySize, 1 << 20),
          cudaErrorInvalidValue);
}

static void check_streams()
{
    cudaStream_t stream;
    cudaEvent_t start, end, untimed;
    float elapsed_ms = -1;
    OK(cudaStreamCreate(&stream));
    OK(cudaEventCreate(&start));
    OK(cudaEventCreate(&end));
    OK(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
    OK(cudaEventQuery(start));
    FAILS(cudaEventElapsedTime(&elapsed_ms, start, end), cudaErrorInvalidResourceHandle);
    OK(cudaEventRecord(start, stream));
    bounded<<<1, 1, 0, stream>>>();
    OK(cudaEventRecord(end, stream));
    OK(cudaEventRecord(untimed, stream));
    OK(cudaStreamWaitEvent(0, end));
    OK(cudaEventSynchronize(untimed));
    OK(cudaEventElapsedTime(&elapsed_ms, start, end));
    EXPECT(elapsed_ms > 0, true);
    FAILS(cudaEventElapsedTime(&elapsed_ms, start, untimed), cudaErrorInvalidResourceHandle);
    OK(cudaStreamSynchronize(stream));
    OK(cudaStreamQuery(stream));
    OK(cudaEventDestroy(start));
    OK(cudaStreamDestroy(stream));
}

__global__ void scale_and_add(int *value, int scale, const int *other)
{
    *value = *value * scale + (other ? *other : 1);
}

static void check_graphs()
{
    cudaStream_t origin, branch;
    cudaEvent_t fork, join;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamCaptureStatus capture;
    int *values, least, greatest;
    OK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
    EXPECT(greatest < least, true);
    OK(cudaStreamCreate(&origin));
    OK(cudaStreamCreateWithPriority(&branch, cudaStreamNonBlocking, greatest));
    OK(cudaEventCreate(&fork));
    OK(cudaEventCreate(&join));
    OK(cudaMallocManaged(&values, 2 * sizeof(int)));
    values[0] = values[1] = 0;

    FAILS(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal), cudaErrorStreamCaptureUnsupported);
    OK(cudaStreamBeginCapture(origin, cudaStreamCaptureModeGlobal));
    OK(cudaEventRecord(fork, origin));
    OK(cudaStreamWaitEvent(branch, fork));
    OK(cudaStreamIsCapturing(branch, &capture));
    EXPECT(capture, cudaStreamCaptureStatusActive);
    scale_and_add<<<1, 1, 0, branch>>>(values + 1, 1, nullptr);
    OK(cudaEventRecord(join, branch));
    OK(cudaStreamWaitEvent(origin, join));
    scale_and_add<<<1, 1, 0, origin>>>(values, 10, values + 1);
    OK(cudaStreamEndCapture(origin, &graph));
    OK(cudaGraphInstantiate(&executable, graph, 0));
    OK(cudaGraphDestroy(graph));
    OK(cudaStreamDestroy(branch));
    OK(cudaDeviceSynchronize());
    EXPECT(values[1], 0);
    for (int i = 0; i < 3; i++) {
        OK(cudaGraphLaunch(executable, 0));
    }
    OK(cudaDeviceSynchronize());
    EXPECT(values[0], 123);
    OK(cudaGraphExecDestroy(executable));
}

__global__ void use_the_heap(int *out, size_t bytes)
{
    void *large = malloc(bytes);
    *out = large != nullptr;
    free(large);
}

static void check_limits()
{
    size_t bytes;
    int *out, version;
    cudaPointerAttributes attributes;
    OK(cudaRuntimeGetVersion(&version));
    EXPECT(version / 1000, CUDART_VERSION / 1000);
    OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20));
    OK(cudaDeviceGetLimit(&bytes, cudaLimitMallocHeapSize));
    EXPECT(bytes, 64 << 20);
    OK(cudaMallocAsync(&out, sizeof(int), 0));
    cudaDeviceProp device;
    OK(cudaGetDeviceProperties(&device, 0));
    // The emulator's heap does not grow, and a note says so.
    use_the_heap<<<1, 1>>>(out, strcmp(device.name, "emulator") == 0 ? 4 << 20 : 20 << 20);
    OK(cudaMemcpy(&version, out, sizeof version, cudaMemcpyDeviceToHost));
    EXPECT(version, 1);
    OK(cudaPointerGetAttributes(&attributes, out));
    EXPECT(attributes.type, cudaMemoryTypeDevice);
    OK(cudaPointerGetAttributes(&attributes, &version));
    EXPECT(attributes.type, cudaMemoryTypeUnregistered);
    OK(cudaFreeAsync(out, 0));
}

// A fault in a kernel is sticky.
static void check_fault()
{
    void *memory;
    stray<<<1, 1>>>(nullptr);
    EXPECT(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
    EXPECT(cudaMalloc(&memory, 4), cudaErrorIllegalAddress);
}

int main(int argc, char **argv)
{
    check_limits();
    check_device();
    check_memory();
    check_kernels();
    check_streams();
    check_graphs();
    if (argc > 1 && strcmp(argv[1], "fault") == 0) {
        check_fault();
    }
    return summary();
}
