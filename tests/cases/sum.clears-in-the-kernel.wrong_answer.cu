// One thread clears the total while others add to it, which a barrier mends for one block only.
__global__ void total(const float* input, float* output, int N) {
    int i = blockIdx.x * 256 + threadIdx.x;
    float part = i < N ? input[i] : 0;
    for (int step = 16; step; step /= 2) part += __shfl_down_sync(~0u, part, step);
    if (i == 0) *output = 0;
    __syncwarp();
    if (i % 32 == 0) atomicAdd(output, part); // <- the cause
}
extern "C" void solve(const float* input, float* output, int N) {
    total<<<(N + 255) / 256, 256>>>(input, output, N);
}
// Cause: race
// Next says: before the launch
