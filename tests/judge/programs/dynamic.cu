// Dynamic parallelism: recursion, a stream made on the device, fire-and-forget and tail launches.
// It passes when built with plain nvcc -rdc=true too.
__managed__ int leaves;
__device__ int order;

static __global__ void branch(int depth)
{
    if (depth == 0) {
        atomicAdd(&leaves, 1);
    } else {
        branch<<<1, 2, 0, cudaStreamFireAndForget>>>(depth - 1);
    }
}

__global__ void append(int digit)
{
    order = order * 10 + digit;
}

__global__ void report(int *out)
{
    out[0] = leaves;
    out[1] = order;
}

__global__ void parent(int *out)
{
    cudaStream_t stream;
    report<<<1, 1, 0, cudaStreamTailLaunch>>>(out);
    branch<<<1, 1>>>(12);
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    append<<<1, 1, 0, stream>>>(1);
    append<<<1, 1, 0, stream>>>(2);
    cudaStreamDestroy(stream);
    out[2] = cudaGetLastError();
}

int main()
{
    int *out, back[3];
    size_t pending;
    OK(cudaDeviceSetLimit(cudaLimitDevRuntimePendingLaunchCount, 8192));
    OK(cudaDeviceGetLimit(&pending, cudaLimitDevRuntimePendingLaunchCount));
    EXPECT(pending, 8192);
    OK(cudaMalloc(&out, sizeof back));
    parent<<<1, 1>>>(out);
    OK(cudaMemcpy(back, out, sizeof back, cudaMemcpyDeviceToHost));
    EXPECT(back[0], 4096);
    EXPECT(back[1], 12);
    EXPECT(back[2], cudaSuccess);
    return summary();
}
