// Harmless differences in the parameters, macros with common names, and a main that uses what the
// judge does not serve.
#define warpSize 32
#define name "add"
#define value 1
__global__ void add(const float* A, const float* B, float* C, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) C[i] = A[i] + B[i];
}
extern "C" void solve(float* __restrict__ a, const float* const b, float* c, const size_t n) {
    add<<<(n + 255) / 256, 256>>>(a, b, c, n);
}
int main() { return cudaDeviceEnablePeerAccess(1, 0); }
