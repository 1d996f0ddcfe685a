#include "reference.cuh"

// Each state walks through time on its own, and adds its share to the outputs.
void reference(const float *u, const float *delta, const float *A, const float *B, const float *C,
               const float *skip, Real *y, int batch, int seq_len, int d_model, int d_state)
{
    each((long)batch * seq_len, d_model, [=] __device__(long step, long d) {
        y[step * d_model + d] = product(skip[d], u[step * d_model + d]);
    });
    each(batch, d_state, d_model, [=] __device__(long b, long n, long d) {
        Real h = 0;
        for (long step = b * seq_len; step < (b + 1) * seq_len; step++) {
            long i = step * d_model + d, j = step * d_state + n;
            double size = delta[i];
            h = product(h, exp(size * A[d * d_state + n])) + product(size * B[j], u[i]);
            Real share = product(h, C[j]);
            atomicAdd(&y[i].value, share.value);
            atomicAdd(&y[i].magnitude, share.magnitude);
        }
    });
}
