// Reads one past a __device__ table, after a harmless read past the end of A.
__device__ float ones[4] = {1, 1, 1, 1};
__global__ void add(const float* A, const float* B, float* C, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float a = *(volatile const float*)&A[i];
    if (i < N) C[i] = a * ones[i % 5] + B[i]; // <- the cause
}
extern "C" void solve(const float* A, const float* B, float* C, int N) {
    add<<<(N + 255) / 256, 256>>>(A, B, C, N);
}
// Cause: out_of_bounds
// Cause says: element 4 of ones, which has 4 elements
