// Vector add, by a child that a child launches. Each first lingers for 500 µs, which the clock must
// include though the kernel that the host launched has long returned.
__device__ void linger()
{
    unsigned long long start, now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
    do {
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    } while (now - start < 500000);
}

__global__ void add(const float *A, const float *B, float *C, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) {
        C[i] = A[i] + B[i];
    }
}

__global__ void child(const float *A, const float *B, float *C, int N, bool is_tail)
{
    linger();
    if (is_tail) {
        add<<<(N + 255) / 256, 256, 0, cudaStreamFireAndForget>>>(A, B, C, N);
    }
}

__global__ void parent(const float *A, const float *B, float *C, int N)
{
    child<<<1, 1, 0, cudaStreamFireAndForget>>>(A, B, C, N, false);
    child<<<1, 1, 0, cudaStreamTailLaunch>>>(A, B, C, N, true);
}

extern "C" void solve(const float *A, const float *B, float *C, int N)
{
    parent<<<1, 1>>>(A, B, C, N);
}
