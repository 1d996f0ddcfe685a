// One warp for each row, in two passes: the squares, then the result.
__device__ float warp_sum(float x) {
    for (int step = 16; step > 0; step /= 2) x += __shfl_xor_sync(0xffffffff, x, step);
    return x;
}

__global__ void normalise(const float* x, const float* residual, const float* weight, float* out,
                          int N, int C, float eps) {
    int lane = threadIdx.x, row = blockIdx.x * C;
    float squares = 0;
    for (int c = lane; c < C; c += 32) {
        float z = x[row + c] + residual[row + c];
        squares += z * z;
    }
    float scale = rsqrtf(warp_sum(squares) / C + eps);
    for (int c = lane; c < C; c += 32)
        out[row + c] = (x[row + c] + residual[row + c]) * scale * weight[c];
}

extern "C" void solve(const float* x, const float* residual, const float* weight, float* out,
                      int N, int C, float eps) {
    normalise<<<N, 32>>>(x, residual, weight, out, N, C, eps);
}
