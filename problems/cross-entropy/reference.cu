#include "reference.cuh"

// The last sample is badly wrong about the last class, so that the end of each array matters.
void prepare(float *logits, int *true_labels, int N, int C, Random random)
{
    each(1, [=] __device__(long) {
        logits[(long)N * C - 1] = random.uniform(0, -70, -60);
        true_labels[N - 1] = C - 1;
    });
}

void reference(const float *logits, const int *true_labels, Real *loss, int N, int C)
{
    const Real *weights =
        sum_rows(N, C, [=] __device__(long j, long k) { return exp((double)logits[j * C + k]); });
    const Real *total = sum_of(N, [=] __device__(long j) {
        return log(weights[j].value) - logits[j * C + true_labels[j]];
    });
    each(1, [=] __device__(long) { *loss = *total / N; });
}
