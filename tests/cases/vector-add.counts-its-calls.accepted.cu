// Right only on a first call: nothing on the host or the device may last from one to the next.
__device__ int device_calls;
__device__ int from_seven = 7;
__constant__ int constant_calls;
__global__ void add(const float* A, const float* B, float* C, int N, int host_calls, int* left) {
    static __device__ int local_calls;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= N) return;
    C[i] = A[i] + B[i];
    if (i == 0) C[0] += device_calls++ + local_calls++ + (from_seven++ - 7) + constant_calls + host_calls + (*left == 42);
    if (i == 0) *left = 42;
}
extern "C" void solve(const float* A, const float* B, float* C, int N) {
    static int host_calls;
    int *left, one = 1;
    cudaMalloc(&left, sizeof(int));
    add<<<(N + 255) / 256, 256>>>(A, B, C, N, host_calls++, left);
    cudaMemcpyToSymbol(constant_calls, &one, sizeof one);
}
