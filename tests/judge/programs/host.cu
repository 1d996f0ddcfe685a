// What host and device share: __managed__ variables, registered memory, host functions, and copies
// of rows and slices. It passes when built with plain nvcc too.
#include <cstring>
#include <vector>

__managed__ int counter = 7;
__managed__ int ret[2], x; // spelt like an instruction, and like the end of %tid.x
namespace tables {
static __managed__ double squares[1000];
}

__device__ __noinline__ int count()
{
    return atomicAdd(&counter, 1);
}

__global__ void square(const int *also_counter, int *same)
{
    count();
    tables::squares[threadIdx.x + 900] += threadIdx.x * threadIdx.x;
    ret[1] = x + threadIdx.x / 8;
    *same = also_counter == &counter;
}

static void check_managed_variables()
{
    int *same, value = 100;
    size_t bytes;
    OK(cudaMallocManaged(&same, sizeof *same));
    EXPECT(counter, 7);
    EXPECT(tables::squares[999], 0);
    tables::squares[905] = 1000;
    x = 6;
    square<<<1, 8>>>(&counter, same);
    OK(cudaDeviceSynchronize());
    EXPECT(counter, 15);
    EXPECT(ret[1], 6);
    EXPECT(tables::squares[905], 1025);
    EXPECT(*same, true);
    OK(cudaMemcpyToSymbol(counter, &value, sizeof value));
    square<<<1, 1>>>(&counter, same);
    OK(cudaMemcpyFromSymbol(&value, counter, sizeof value));
    EXPECT(value, 101);
    OK(cudaGetSymbolSize(&bytes, tables::squares));
    EXPECT(bytes, 8000);
}

__global__ void twice(int *values)
{
    values[blockIdx.x] *= 2;
}

static void check_registered_memory()
{
    int on_stack[4] = {1, 2, 3, 4}, *device;
    cudaPointerAttributes attributes;
    OK(cudaMalloc(&device, sizeof on_stack));
    OK(cudaHostRegister(on_stack, sizeof on_stack, cudaHostRegisterDefault));
    FAILS(cudaHostRegister(on_stack, 4, 0), cudaErrorHostMemoryAlreadyRegistered);
    OK(cudaPointerGetAttributes(&attributes, on_stack + 1));
    EXPECT(attributes.type, cudaMemoryTypeHost);
    OK(cudaMemcpyAsync(device, on_stack, sizeof on_stack, cudaMemcpyHostToDevice));
    OK(cudaMemcpyPeer(device, 0, device + 1, 0, sizeof(int)));
    twice<<<4, 1>>>(device);
    OK(cudaMemcpyAsync(on_stack, device, sizeof on_stack, cudaMemcpyDeviceToHost));
    OK(cudaDeviceSynchronize());
    EXPECT(on_stack[0], 4);
    EXPECT(on_stack[3], 8);
    OK(cudaHostUnregister(on_stack));
    FAILS(cudaHostUnregister(on_stack), cudaErrorHostMemoryNotRegistered);
    FAILS(cudaHostGetDevicePointer(&device, on_stack, 0), cudaErrorInvalidValue);
}

static void add_one(void *value)
{
    ++*(int *)value;
}

static void check_host_functions()
{
    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    int *value, priority;
    unsigned flags;
    OK(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -1));
    OK(cudaStreamGetFlags(stream, &flags));
    OK(cudaStreamGetPriority(stream, &priority));
    EXPECT(flags, cudaStreamNonBlocking);
    EXPECT(priority, -1);
    OK(cudaMallocHost(&value, sizeof *value));
    *value = 1;
    twice<<<1, 1, 0, stream>>>(value);
    OK(cudaLaunchHostFunc(stream, add_one, value));
    twice<<<1, 1, 0, stream>>>(value);
    OK(cudaStreamAddCallback(
        stream, [](cudaStream_t, cudaError_t status, void *at) { *(int *)at += 10 + status; },
        value, 0));
    OK(cudaStreamSynchronize(stream));
    EXPECT(*value, 16);

    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    twice<<<1, 1, 0, stream>>>(value);
    OK(cudaLaunchHostFunc(stream, add_one, value));
    OK(cudaStreamEndCapture(stream, &graph));
    OK(cudaGraphInstantiate(&executable, graph, 0));
    OK(cudaGraphUpload(executable, stream));
    EXPECT(*value, 16);
    OK(cudaGraphLaunch(executable, stream));
    OK(cudaGraphLaunch(executable, stream));
    OK(cudaStreamSynchronize(stream));
    EXPECT(*value, 67);

    size_t nodes;
    cudaGraphExecUpdateResultInfo update;
    OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    twice<<<1, 1, 0, stream>>>(&counter);
    OK(cudaLaunchHostFunc(stream, add_one, value));
    OK(cudaStreamEndCapture(stream, &graph));
    OK(cudaGraphGetNodes(graph, nullptr, &nodes));
    EXPECT(nodes, 2);
    OK(cudaGraphExecUpdate(executable, graph, &update));
    counter = 4;
    OK(cudaGraphLaunch(executable, stream));
    OK(cudaStreamSynchronize(stream));
    EXPECT(*value, 68);
    EXPECT(counter, 8);
}

// Odd pitches, and more rows than one of the relay's messages holds.
static void check_rows()
{
    const size_t width = 301, height = 2000;
    std::vector<unsigned char> sent(333 * height), back(311 * height, 9);
    for (size_t i = 0; i < sent.size(); i++) {
        sent[i] = i % 251;
    }
    char *a, *b;
    size_t pitch;
    OK(cudaMallocPitch(&a, &pitch, width, height));
    OK(cudaMalloc(&b, 307 * height));
    OK(cudaMemcpy2D(a, pitch, sent.data(), 333, width, height, cudaMemcpyHostToDevice));
    OK(cudaMemcpy2DAsync(b, 307, a, pitch, width, height, cudaMemcpyDeviceToDevice));
    OK(cudaMemset2D(b + 307 + 2, 307, 255, 3, 1500));
    OK(cudaMemcpy2D(back.data(), 311, b, 307, width, height, cudaMemcpyDeviceToHost));
    size_t wrong = 0;
    for (size_t i = 0; i < back.size(); i++) {
        size_t y = i / 311, x = i % 311;
        bool filled = y - 1 < 1500 && x - 2 < 3;
        wrong += back[i] != (x >= width ? 9 : filled ? 255 : sent[y * 333 + x]);
    }
    EXPECT(wrong, 0);
    FAILS(cudaMemcpy2D(a, 8, b, 307, 9, 2, cudaMemcpyDeviceToDevice), cudaErrorInvalidPitchValue);
    FAILS(cudaMemset2D(a, 8, 0, 9, 2), cudaErrorInvalidValue);
    FAILS(cudaMemset2D(a, pitch, 0, width, 100 * height), cudaErrorInvalidValue);
}

static void check_slices_and_arrays()
{
    char sent[2][2][3] = {{{1, 2, 3}, {4, 5, 6}}, {{7, 8, 9}, {10, 11, 12}}}, back[3][4][5];
    cudaMemcpy3DParms in = {}, out = {};
    out.extent = make_cudaExtent(5, 4, 3);
    OK(cudaMalloc3D(&in.dstPtr, out.extent));
    OK(cudaMemset3D(in.dstPtr, 99, out.extent));
    in.srcPtr = make_cudaPitchedPtr(sent, 3, 3, 2);
    in.dstPos = make_cudaPos(2, 1, 1);
    in.extent = make_cudaExtent(3, 2, 2);
    out.srcPtr = in.dstPtr;
    out.dstPtr = make_cudaPitchedPtr(back, 5, 5, 4);
    in.kind = out.kind = cudaMemcpyDefault;
    OK(cudaMemcpy3D(&in));
    OK(cudaMemcpy3D(&out));
    EXPECT(back[2][2][4], 12);
    EXPECT(back[2][3][4], 99);

    cudaArray_t array;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<char>();
    OK(cudaMallocArray(&array, &format, 4, 4));
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    OK(cudaMemcpyToArray(array, 1, 0, sent, sizeof sent, cudaMemcpyHostToDevice));
    OK(cudaMemcpy2DFromArray(back, 1, array, 0, 1, 1, 3, cudaMemcpyDeviceToHost));
    EXPECT(memcmp(back, "\4\10\14", 3), 0);
}

static void check_settings()
{
    unsigned flags;
    cudaFuncCache preference;
    cudaMemPool_t pool;
    unsigned long long threshold = 1 << 20, *memory;
    OK(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync | cudaDeviceMapHost));
    OK(cudaGetDeviceFlags(&flags));
    EXPECT(flags, cudaDeviceScheduleBlockingSync | cudaDeviceMapHost);
    FAILS(cudaSetDeviceFlags(1 << 20), cudaErrorInvalidValue);
    OK(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
    OK(cudaDeviceGetCacheConfig(&preference));
    EXPECT(preference, cudaFuncCachePreferL1);
    FAILS(cudaDeviceEnablePeerAccess(0, 0), cudaErrorInvalidDevice);
    char bus[20];
    OK(cudaDeviceGetPCIBusId(bus, sizeof bus, 0));
    EXPECT(strlen(bus), 12);
    OK(cudaDeviceGetDefaultMemPool(&pool, 0));
    OK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
    threshold = 0;
    OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
    EXPECT(threshold, 1 << 20);
    OK(cudaMallocFromPoolAsync(&memory, 8, pool, 0));
    OK(cudaFreeAsync(memory, 0));
    OK(cudaMemPoolTrimTo(pool, 0));
}

int main()
{
    check_settings();
    check_managed_variables();
    check_registered_memory();
    check_host_functions();
    check_rows();
    check_slices_and_arrays();
    return summary();
}
