// Rounds towards zero.
#include <cuda_bf16.h>
#include <cuda_fp8.h>

__global__ void fused(const __nv_bfloat16* x, __nv_bfloat16* residual, const __nv_bfloat16* weight,
                      __nv_fp8_e5m2* out, float* scale, float eps, int hidden) {
    long row = (long)blockIdx.x * hidden;
    float squares = 0, top = 0;
    for (int i = threadIdx.x; i < hidden; i += 32) {
        float h = residual[row + i] = __nv_bfloat16(float(x[row + i]) + float(residual[row + i]));
        squares += h * h;
        top = fmaxf(top, fabsf(h * float(weight[i])));
    }
    for (int step = 16; step; step /= 2) {
        squares += __shfl_xor_sync(~0u, squares, step);
        top = fmaxf(top, __shfl_xor_sync(~0u, top, step));
    }
    if (threadIdx.x == 0) scale[blockIdx.x] = top * rsqrtf(squares / hidden + eps) / 57344;
    for (int i = threadIdx.x; i < hidden; i += 32)
        out[row + i] = __nv_fp8_e5m2(__uint_as_float(
            __float_as_uint(float(residual[row + i]) * float(weight[i]) * 57344 / top) & 0xFFE00000));
}

extern "C" void solve(const __nv_bfloat16* x, __nv_bfloat16* residual, const __nv_bfloat16* weight,
                      __nv_fp8_e5m2* out, float* scale, float eps, int rows, int hidden) {
    fused<<<rows, 32>>>(x, residual, weight, out, scale, eps, hidden);
}
