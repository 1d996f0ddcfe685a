// An array that is indexed at run time cannot live in registers.
namespace {
template <int EACH>
__global__ void add(const float* A, const float* B, float* C, int N) {
    int first = blockIdx.x * 256 * EACH + threadIdx.x;
    int count = min(EACH, (N - first + 255) / 256);
    float held[EACH];
    for (int i = 0; i < count; i++) held[i] = A[first + i * 256];
    __syncthreads();
#pragma unroll 1
    for (int i = 0; i < count; i++) C[first + i * 256] = held[i] + B[first + i * 256];
}
}

extern "C" void solve(const float* A, const float* B, float* C, int N) {
    add<128><<<(N - 1) / (256 * 128) + 1, 256>>>(A, B, C, N);
}
