#include "reference.cuh"

void reference(const float *input, Real *output, int width, int height)
{
    each((long)width * height, [=] __device__(long i) {
        const float *rgb = input + 3 * i;
        output[i] = 0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2];
    });
}
