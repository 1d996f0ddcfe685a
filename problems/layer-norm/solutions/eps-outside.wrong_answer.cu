// Adds eps to the deviation, not to the variance.
__device__ float warp_sum(float x) {
    for (int step = 16; step > 0; step /= 2) x += __shfl_xor_sync(0xffffffff, x, step);
    return x;
}

__global__ void normalise(const float* input, const float* weight, const float* bias,
                          float* output, int N, int C, float eps) {
    int lane = threadIdx.x, row = blockIdx.x * C;
    float sum = 0, squares = 0;
    for (int i = lane; i < C; i += 32) sum += input[row + i];
    float mean = warp_sum(sum) / C;
    for (int i = lane; i < C; i += 32) {
        float deviation = input[row + i] - mean;
        squares += deviation * deviation;
    }
    float scale = 1 / (sqrtf(warp_sum(squares) / C) + eps);
    for (int i = lane; i < C; i += 32)
        output[row + i] = (input[row + i] - mean) * scale * weight[i] + bias[i];
}

extern "C" void solve(const float* input, const float* weight, const float* bias, float* output,
                      int N, int C, float eps) {
    normalise<<<N, 32>>>(input, weight, bias, output, N, C, eps);
}
