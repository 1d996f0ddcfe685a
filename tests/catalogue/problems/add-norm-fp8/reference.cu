#include <cuda_bf16.h>
#include "reference.cuh"

void reference(const __nv_bfloat16 *x, const __nv_bfloat16 *residual, Real *residual_out,
               const __nv_bfloat16 *weight, Real *out, Real *scale, float eps, int rows, int hidden)
{
    each((long)rows * hidden, [=] __device__(long i) {
        residual_out[i] = __nv_bfloat16(float(x[i]) + float(residual[i]));
    });
    rms_norm(out, rows, hidden, elements(residual_out, hidden), eps);
    each(rows, hidden, [=] __device__(long r, long i) { out[r * hidden + i] *= weight[i]; });
    const Real *top = max_rows(rows, hidden, [=] __device__(long r, long i) { return abs(out[r * hidden + i]); });
    each(rows, [=] __device__(long r) { scale[r] = top[r] / 57344; });
    each(rows, hidden, [=] __device__(long r, long i) { out[r * hidden + i] /= scale[r]; });
}
