// Five steps on three streams, each waiting for the last in another way. The slow first thread
// makes any missing order show on a GPU.
__global__ void step(const float* x, float scale, const float* y, float* out, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i == 0) __nanosleep(200000);
    if (i < N) out[i] = scale * x[i] + (y ? y[i] : 0);
}
extern "C" void solve(const float* A, const float* B, float* C, int N) {
    int blocks = (N + 255) / 256;
    cudaStream_t one, two;
    cudaEvent_t done;
    float* t;
    cudaStreamCreateWithFlags(&one, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&two, cudaStreamNonBlocking);
    cudaEventCreate(&done);
    cudaMalloc(&t, N * sizeof(float));
    step<<<blocks, 256, 0, one>>>(A, 2, nullptr, t, N);
    cudaStreamSynchronize(one);
    step<<<blocks, 256, 0, two>>>(t, 2, nullptr, C, N);
    cudaEventRecord(done, two);
    cudaStreamWaitEvent(one, done);
    step<<<blocks, 256, 0, one>>>(C, 2, nullptr, t, N);
    cudaDeviceSynchronize();
    step<<<blocks, 256>>>(t, 2, nullptr, C, N);
    cudaEventRecord(done);
    cudaEventSynchronize(done);
    step<<<blocks, 256, 0, two>>>(C, 0.0625f, B, C, N);
    cudaStreamDestroy(one);
    cudaStreamDestroy(two);
    cudaEventDestroy(done);
    cudaFree(t);
}
