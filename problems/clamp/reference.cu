#include "reference.cuh"

void reference(const float *input, Real *output, float lo, float hi, int N)
{
    each(N, [=] __device__(long i) { output[i] = smaller(larger(input[i], lo), hi); });
}
