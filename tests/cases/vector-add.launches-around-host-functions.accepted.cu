// A host function sees the work before it, and the work after it sees what it did.
__global__ void announce(int *count, int N)
{
    *count = N - 1;
}

__global__ void add(const float *A, const float *B, float *C, const int *count)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x, N = *count; i < N;
         i += gridDim.x * blockDim.x) {
        C[i] = A[i] + B[i];
    }
}

extern "C" void solve(const float *A, const float *B, float *C, int N)
{
    int *count;
    cudaStream_t stream;
    cudaMallocHost(&count, sizeof *count);
    cudaStreamCreate(&stream);
    announce<<<1, 1, 0, stream>>>(count, N);
    cudaLaunchHostFunc(stream, [](void *at) { ++*(int *)at; }, count);
    add<<<64, 256, 0, stream>>>(A, B, C, count);
}
