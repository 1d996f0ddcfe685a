#include "reference.cuh"

void reference(const float *input, Real *output, int N)
{
    scan(output, N, elements(input));
}
