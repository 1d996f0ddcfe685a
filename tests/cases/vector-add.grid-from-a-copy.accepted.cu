// A kernel works out the next one's grid, which a rehearsal cannot know.
__global__ void plan(int* blocks, int N) {
    *blocks = (N + 255) / 256;
}
__global__ void add(const float* A, const float* B, float* C, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) C[i] = A[i] + B[i];
}
extern "C" void solve(const float* A, const float* B, float* C, int N) {
    int blocks = 0, *planned;
    cudaMalloc(&planned, sizeof(int));
    plan<<<1, 1>>>(planned, N);
    cudaMemcpy(&blocks, planned, sizeof(int), cudaMemcpyDeviceToHost);
    add<<<blocks, 256>>>(A, B, C, N);
}
