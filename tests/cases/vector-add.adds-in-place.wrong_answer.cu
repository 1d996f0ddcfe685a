// Uses an input as room to work in.
// Says: A[0] was changed
__global__ void add(float* A, const float* B, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) A[i] += B[i]; // <- the cause
}
extern "C" void solve(const float* A, const float* B, float* C, int N) {
    add<<<(N + 255) / 256, 256>>>((float*)A, B, N);
    cudaMemcpy(C, A, N * sizeof(float), cudaMemcpyDeviceToDevice);
}
// Cause: input_changed
