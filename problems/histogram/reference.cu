#include "reference.cuh"

void reference(const int *input, Real *histogram, int N, int num_bins)
{
    // Several copies, so that the atomics do not all queue for the same few addresses.
    int copies = N / 65536 + 1;
    int *counts = scratch<int>(copies * num_bins);
    each(N, [=] __device__(long i) { atomicAdd(&counts[i % copies * num_bins + input[i]], 1); });
    each(num_bins, [=] __device__(long bin) {
        for (int copy = 0; copy < copies; copy++) histogram[bin] += counts[copy * num_bins + bin];
    });
}
