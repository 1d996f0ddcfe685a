// Vector add, and then STEPS launches that each wait for a value read back from the one before.
// With NATIVE it is a whole program, which prints the microseconds of each call of solve.
#include <chrono>
#include <cstdio>

__global__ void add(const float *A, const float *B, float *C, int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) {
        C[i] = A[i] + B[i];
    }
}

__global__ void step(int *value, int last)
{
    *value = last + 1;
}

static int *value, *pinned;

extern "C" void solve(const float *A, const float *B, float *C, int N)
{
    if (!value) {
        cudaMalloc(&value, sizeof *value);
        cudaMallocHost(&pinned, PINNED * sizeof *pinned);
    }
    add<<<(N + 255) / 256, 256>>>(A, B, C, N);
    int pageable, *last = PINNED ? pinned : &pageable;
    for (*last = 0; *last < STEPS;) {
        step<<<1, 1>>>(value, *last);
        cudaMemcpy(last, value, sizeof *last, cudaMemcpyDeviceToHost);
    }
}

#ifdef NATIVE
int main()
{
    const int N = 25000000;
    float *arrays;
    cudaMalloc(&arrays, 3 * N * sizeof(float));
    for (int i = 0; i < 101; i++) {
        auto start = std::chrono::steady_clock::now();
        solve(arrays, arrays + N, arrays + 2 * N, N);
        std::chrono::duration<double, std::micro> spent = std::chrono::steady_clock::now() - start;
        printf("%f\n", spent.count());
    }
    return cudaGetLastError();
}
#endif
