// Has no loop, so it adds only one block's worth.
__global__ void total(const float* input, float* output, int N) {
    if (threadIdx.x < N) atomicAdd(output, input[threadIdx.x]); // <- the cause
}
extern "C" void solve(const float* input, float* output, int N) {
    cudaMemset(output, 0, sizeof(float));
    total<<<1, 256>>>(input, output, N);
}
// Cause: not_read
// Cause says: depends on input[256], which nothing reads
