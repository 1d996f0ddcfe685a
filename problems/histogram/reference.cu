#include "reference.cuh"

// Both ends fall in a bin, so that skipping either shows.
void prepare(int *input, int N, int num_bins, Random random)
{
    each(1, [=] __device__(long) {
        input[0] = random.below(0, num_bins);
        input[N - 1] = random.below(1, num_bins);
    });
}

void reference(const int *input, Real *histogram, int N, int num_bins)
{
    // Several copies, so that the atomics do not all queue for the same few addresses.
    int copies = N / 65536 + 1;
    int *counts = scratch<int>(copies * num_bins);
    each(N, [=] __device__(long i) {
        int bin = input[i];
        if (bin >= 0 && bin < num_bins) atomicAdd(&counts[i % copies * num_bins + bin], 1);
    });
    each(num_bins, [=] __device__(long bin) {
        for (int copy = 0; copy < copies; copy++) histogram[bin] += counts[copy * num_bins + bin];
    });
}
