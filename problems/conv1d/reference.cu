#include "reference.cuh"

void reference(const float *input, const float *kernel, Real *output, int input_size,
               int kernel_size)
{
    each(input_size - kernel_size + 1, [=] __device__(long i) {
        Real total = 0;
        for (int j = 0; j < kernel_size; j++) total += product(input[i + j], kernel[j]);
        output[i] = total;
    });
}
